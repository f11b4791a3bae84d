"""`recall note`."""

from argparse import SUPPRESS, Namespace

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import NOTES
from recall_memory.cli import caller
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.history import notes

EXAMPLES = '  recall note "Deploys go through staging first"'
_EVERYWHERE = ("--global", "--personal")


def add_arguments(parser: Parser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="edit notes.md to remove it")
    parser.add_argument(*_EVERYWHERE, dest="everywhere", action="store_true", help=SUPPRESS)


def run(args: Namespace, out: Console) -> int:
    project, (first, _, rest) = Project(args.cwd), " ".join(args.text).strip().partition(" ")
    if args.everywhere or first in _EVERYWHERE:
        command = out.command("memory add --personal TEXT")
        raise RecallError(f"A note stays in one project. For all of yours, use {command}.")
    by_agent = caller.is_agent(project, out)
    line = notes.pin(project, f"{first} {rest}", by_user=not by_agent)
    out.line(f"Pinned in {NOTES}: {line}")
    if by_agent:
        out.line("It is given as reference. Only a note that the user pins themselves binds.")
    elif line not in notes.proved(project):
        out.line(f"It is given as reference, and does not bind. {out.command('doctor')} says why.")
    return 0
