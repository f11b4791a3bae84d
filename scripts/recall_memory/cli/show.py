"""`recall show`."""

from argparse import Namespace

from recall_memory.base.fence import fence
from recall_memory.base.project import Project
from recall_memory.briefing import saved
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--fenced", action="store_true", help="mark it as data, for a model")


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    text = saved.current(project).text
    if text:
        out.line(fence(text) if args.fenced else text)
    else:
        out.line(f"No digest yet. {out.command('import')} takes in earlier sessions.")
    return 0
