"""`recall note`."""

from argparse import Namespace

from recall_memory.base.project import Project
from recall_memory.base.store import NOTES
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.history import notes

EXAMPLES = '  recall note "Deploys go through staging first"'


def add_arguments(parser: Parser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="edit notes.md to remove it")


def run(args: Namespace, out: Console) -> int:
    out.line(f"Pinned in {NOTES}: {notes.pin(Project(args.cwd), ' '.join(args.text))}")
    return 0
