"""What `recall doctor` looks at. No finding holds conversation text."""

import platform
import sys
from collections.abc import Callable, Iterator

from recall_memory import __version__
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.cli.checks import (
    binding,
    coverage,
    formats,
    health,
    machines,
    reminders,
    surroundings,
)
from recall_memory.cli.checks.finding import OK, PROBLEM, Command, Finding
from recall_memory.history import trace

# In the order of the report. One that raises is reported as a problem, under its own name.
CHECKS: list[Callable[[Project, Command], Iterator[Finding]]] = [
    health.settings,
    coverage.pause,
    coverage.forget,
    health.store,
    surroundings.state,
    surroundings.repository,
    coverage.log,
    coverage.transcripts,
    formats.formats,
    health.additions,
    binding.rules,
    binding.pinned_notes,
    binding.corrections_file,
    machines.other_home,
    machines.sync,
    health.index,
    reminders.reminders,
    health.errors,
]


def examine(folder: str, command: Command) -> list[Finding]:
    python = f"Python {platform.python_version()} on {sys.platform}, {sys.executable}"
    findings = [Finding("interpreter", OK, f"Recall {__version__}, {python}")]
    try:
        project = Project(folder)
    except RecallError as error:
        return [*findings, Finding("settings", PROBLEM, "cannot be used", str(error))]
    for check in CHECKS:
        try:
            for finding in check(project, command):
                findings.append(finding)
        except Exception as error:  # The report is needed most when something is broken.
            cause = trace.describe(error)
            findings.append(Finding(check.__name__, PROBLEM, "cannot be used", cause))
    return findings
