"""`recall unpause`."""

from argparse import Namespace

from recall_memory.base import clock
from recall_memory.base.project import Project
from recall_memory.cli import pause
from recall_memory.cli.console import Console
from recall_memory.history import capture
from recall_memory.history.exclusions import Exclusions

add_arguments = pause.add_arguments


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    exclusions = Exclusions(project.store)
    session = "" if args.session is None else pause.named_session(project, args.session, out)
    if session and exclusions.has_opted_out(session):
        exclusions.add_session(session, until=clock.now())
        capture.catch_up(project)
    elif not session and exclusions.paused_since:
        capture.end_pause(project)
    else:
        out.line(f"{'That session' if session else 'The project'} was not paused.")
        session = session or out.session
        if exclusions.is_off(session):
            other = "unpause" if exclusions.paused_since else "unpause --session"
            out.line(f"Another pause holds, though: {out.command(other)} ends it.")
        return 0
    out.line("The pause is over. What happened during it stays out.")
    if not project.config.capture_history:
        out.line("capture_history is false, so no log is written.")
    return 0
