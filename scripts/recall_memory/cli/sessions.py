"""`recall sessions`."""

from argparse import Namespace

from recall_memory.cli import searching
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.search import present

EXAMPLES = """\
recall sessions --since 2w
recall sessions --file src/db.py"""


def add_arguments(parser: Parser) -> None:
    searching.add_common(parser)
    searching.add_filters(parser, limit=50)


def run(args: Namespace, out: Console) -> int:
    searcher = searching.searcher(args, out)
    sessions = searcher.sessions(searching.filters(args), args.limit)
    for notice in searcher.notices:
        out.notice(notice)
    if args.json:
        out.json([session._asdict() for session in sessions])
        return 0
    for session in sessions:
        out.line((session.session, "bold"), "  ", (present.about(session, searcher.scope), "dim"))
        out.line(f"  {session.title}")
    if not sessions:
        out.line(f"No sessions in the {searcher.scope} scope.")
    return 0
