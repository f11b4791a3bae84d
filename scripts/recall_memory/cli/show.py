"""`recall show`."""

from argparse import Namespace

from recall_memory.base.fence import fence
from recall_memory.base.project import Project
from recall_memory.briefing import saved
from recall_memory.cli import first_steps
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser, nonblank


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--fenced", action="store_true", help="mark it as data, for a model")
    parser.add_argument(
        "--session", type=nonblank, metavar="ID", help="that session's digest, and how to resume it"
    )
    parser.set_defaults(scope="project")


def run(args: Namespace, out: Console) -> int:
    text = _of_session(args, out) if args.session else saved.current(Project(args.cwd)).text
    if text:
        out.line(fence(text) if args.fenced else text)
    else:
        out.line(f"No digest yet. {first_steps.advice(Project(args.cwd), out)}")
    return 0


def _of_session(args: Namespace, out: Console) -> str:
    from recall_memory.cli import searching  # The usual digest needs no SQLite.
    from recall_memory.lookback import pickup

    searcher = searching.searcher(args, out)
    text = pickup.described(searcher, args.session)
    searching.tell_notices(searcher, out)
    return text
