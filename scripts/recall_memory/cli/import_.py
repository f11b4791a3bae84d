"""`recall import`."""

import os
from argparse import Namespace
from contextlib import suppress

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import counted
from recall_memory.cli.checks import formats
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.harness import jsonl
from recall_memory.harness.protocol import Source
from recall_memory.history import capture, loss, trace
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.revision import Revision
from recall_memory.memory import checkpoint


def add_arguments(parser: Parser) -> None:
    """It takes none."""


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    if not project.config.capture_history:
        raise RecallError("capture_history is false, so no log is kept. Search works without one.")
    if Exclusions(project.store).paused_since:
        raise RecallError(f"Capture is paused. Run {out.command('unpause')} first.")
    _look_again(project, out)
    # Oldest first, and subagents last, since their work joins turns that are logged by then.
    sources = list(harness.sources_of(project))[::-1]
    sources.sort(key=lambda source: source.subagent)
    revised = _revise(project, sources)
    new_turns = failures = 0
    for done, source in enumerate(sources):
        out.progress("Importing", done, len(sources))
        try:
            new_turns += capture.log_whole(project, source)
        except (OSError, RecallError) as error:
            failures += 1
            out.notice(f"Session {source.session} was not imported: {trace.describe(error)}")
    checkpoint.advance(project)  # Now, to spare the next hook.
    sessions = counted(len({s.session for s in sources if not s.subagent}), "session")
    out.line(f"Logged {counted(new_turns, 'new turn')} from {sessions}.")
    if revised:
        out.line(f"Revised {counted(revised, 'turn')} that had been logged wrongly or in part.")
    if compressed := formats.passed_over():
        out.line(f"{compressed}. {jsonl.COMPRESSED_REMEDY}")
    elif not failures and (lost := loss.write_off(project.store)):
        out.line(f"No transcript holds {loss.describe(lost)} that the log has lost.")
    return 1 if failures else 0


def _revise(project: Project, sources: list[Source]) -> int:
    revision = Revision(project)
    for source in sources:
        with suppress(OSError, RecallError):  # Logging it meets the same trouble, and names it.
            revision.compare(source)
    return revision.apply()


def _look_again(project: Project, out: Console) -> None:
    """A harness that cannot list its sessions must not keep the others' from being imported."""
    for name in harness.HARNESSES:
        try:
            if os.path.isdir(harness.reader(name).home()):
                harness.reader(name).look_again(project.folders())
            next(harness.sources_of(project, (name,)), None)
        except (OSError, RecallError) as error:
            out.notice(f"The sessions of {name} could not be listed: {trace.describe(error)}")
