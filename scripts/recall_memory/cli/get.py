"""`recall get`."""

from argparse import Namespace

from recall_memory.cli import searching
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.search import present

EXAMPLES = """\
  recall get k3x9a0qe          a whole turn
  recall get k3x9a0qe.51f0c    one record of it"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument("ref", help="from a search, the digest or the log")
    searching.add_common(parser)


def run(args: Namespace, out: Console) -> int:
    searcher = searching.searcher(args, out)
    messages = searcher.get(args.ref)
    searching.tell_notices(searcher, out)
    if args.json:
        out.json([{**present.message_fields(m), "text": m.record.text} for m in messages])
        return 0
    for message in messages:
        out.line((present.heading(message), "bold"))
        out.line(message.record.text)
        out.line()
    return 0
