"""`recall why`."""

from argparse import Namespace

from recall_memory.base.fence import fence
from recall_memory.cli import searching
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser, positive
from recall_memory.lookback import why

EXAMPLES = """\
  recall why src/db.py         the turns that changed it
  recall why src/db.py:42      the commit and the turn behind that line"""
_OF_THE_WHOLE = ("path", "line", "commit", "commit_ref", "confidence", "evidence")


def add_arguments(parser: Parser) -> None:
    parser.add_argument("path", metavar="PATH[:LINE]", help="a file or a folder of the project")
    parser.add_argument("--limit", type=positive, default=10, metavar="N", help="(default: 10)")
    parser.add_argument("--json", action="store_true", help="print a JSON array")
    parser.add_argument("--fenced", action="store_true", help="mark it as data, for a model")
    parser.set_defaults(scope="project")


def run(args: Namespace, out: Console) -> int:
    searcher = searching.searcher(args, out)
    found = why.explain(searcher, args.path, args.limit)
    searching.tell_notices(searcher, out)
    if args.json:
        shared = {name: getattr(found, name) for name in _OF_THE_WHOLE}
        out.json([{**change._asdict(), **shared} for change in found.changes])
    else:
        out.line(fence(why.text(found)) if args.fenced else why.text(found))
    return 0
