"""`recall search`."""

from argparse import Namespace
from collections.abc import Iterator

from recall_memory.base.errors import RecallError
from recall_memory.cli import searching
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.search import present
from recall_memory.search.records import ROLES
from recall_memory.search.snippet import Snippet

EXAMPLES = """\
  recall search why did we drop redis
  recall search '"connection refused"' --role tool --since 3d
  recall search --regex 'ERR_[A-Z]+' --file src/api
  recall search -- --force-with-lease"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument("query", nargs="+", help='any text; "double quotes" ask for a phrase')
    searching.add_common(parser)
    searching.add_filters(parser, limit=10)
    parser.add_argument("--role", choices=ROLES, default="", help="only records of this role")
    parser.add_argument("--session", default="", metavar="ID", help="an id, or the start of one")
    parser.add_argument("--regex", action="store_true", help="the query is a regular expression")


def run(args: Namespace, out: Console) -> int:
    query = " ".join(args.query)
    if not query.strip():
        raise RecallError("The query is empty. Give some words to search for.")
    filters = searching.filters(args)._replace(role=args.role, session=args.session)
    searcher = searching.searcher(args, out)
    hits = searcher.search([query], filters, args.limit, regex=args.regex)
    searching.tell_notices(searcher, out)
    if args.json:
        out.json([present.hit_fields(hit) for hit in hits])
        return 0
    for hit in hits:
        where = present.hit_whereabouts(hit)
        who = present.speaker(hit.message)
        out.line((hit.message.ref, "bold"), f"  {who}  ", (where, "dim"))
        out.line("  ", *_highlighted(hit.snippet))
        for replacement in present.replacements(hit):
            out.line("  ", (replacement, "yellow"))
        out.line()
    if not hits:
        out.line(f"Nothing found in the {searcher.scope} scope.")
    return 0


def _highlighted(snippet: Snippet) -> Iterator[tuple[str, str]]:
    done = 0
    for start, end in snippet.marks:
        yield snippet.text[done:start], ""
        yield snippet.text[start:end], "match"
        done = end
    yield snippet.text[done:], ""
