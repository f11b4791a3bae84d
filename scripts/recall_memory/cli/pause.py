"""`recall pause`."""

from argparse import Namespace

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import counted
from recall_memory.cli import erasing
from recall_memory.cli.console import Console
from recall_memory.cli.forget import name_unread
from recall_memory.cli.parser import Parser
from recall_memory.history import capture, forget, selection
from recall_memory.history.exclusions import Exclusions
from recall_memory.memory.checkpoint import Spare

EXAMPLES = """\
  recall pause                  nothing in this project is captured until `recall unpause`
  recall pause --session ID     nothing of that session is kept, its past turns included"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--session",
        nargs="?",
        const="",
        metavar="ID",
        help="in a slash command, no ID means this one",
    )


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    if args.session is None:
        capture.begin_pause(project)
        out.line(
            f"Paused. What happens until {out.command('unpause')} is never logged or searched."
        )
        return 0
    criteria = selection.Criteria(session=named_session(project, args.session, out))
    spare = Spare(project.store)
    Exclusions(project.store).add_session(criteria.session)  # At once, whatever happens next.
    chosen = erasing.select(project, criteria)
    erasing.erase(project, forget.plan(chosen), spare)
    erased = counted(len(chosen.turns), "turn")
    out.line(f"Nothing of that session is kept: {erased} erased. Others go on.")
    name_unread(chosen, out)
    return 0


def named_session(project: Project, given: str, out: Console) -> str:
    if not (given.strip() or out.session):
        raise RecallError("--session needs an id. `recall sessions` lists them.")
    session = given.strip() or out.session
    known = selection.whole_session_id(project, session)
    if not known and given:
        out.notice(f"No session here has the id {session!r} yet. `recall sessions` lists them.")
    return known or session
