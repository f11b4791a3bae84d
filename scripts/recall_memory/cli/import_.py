"""`recall import`."""

import os
from argparse import Namespace

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import counted
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.history import capture, loss, trace
from recall_memory.history.exclusions import Exclusions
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
    sources = [source for source in harness.sources_of(project) if not source.subagent]
    new_turns = failures = 0
    for done, source in enumerate(reversed(sources)):
        out.progress("Importing", done, len(sources))
        try:
            new_turns += capture.log_whole(project, source)
        except (OSError, RecallError) as error:
            failures += 1
            out.notice(f"Session {source.session} was not imported: {trace.describe(error)}")
    checkpoint.advance(project)  # Now, to spare the next hook.
    sessions = counted(len({source.session for source in sources}), "session")
    out.line(f"Logged {counted(new_turns, 'new turn')} from {sessions}.")
    if not failures and (lost := loss.write_off(project.store)):
        out.line(f"No transcript holds {loss.describe(lost)} that the log has lost.")
    return 1 if failures else 0


def _look_again(project: Project, out: Console) -> None:
    """A harness that cannot list its sessions must not keep the others' from being imported."""
    for name in harness.HARNESSES:
        try:
            if os.path.isdir(harness.reader(name).home()):
                harness.reader(name).look_again(project.folders())
            next(harness.sources_of(project, (name,)), None)
        except (OSError, RecallError) as error:
            out.notice(f"The sessions of {name} could not be listed: {trace.describe(error)}")
