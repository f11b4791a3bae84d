"""`recall sessions`."""

from argparse import Namespace

from recall_memory.base.fence import fence
from recall_memory.cli import searching
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.lookback import sessions

EXAMPLES = """\
  recall sessions --since 2w
  recall sessions --branch invoices
  recall sessions --file src/db.py"""


def add_arguments(parser: Parser) -> None:
    searching.add_common(parser)
    searching.add_filters(parser, limit=50)
    parser.add_argument("--branch", default="", metavar="NAME", help="any part of its name")
    parser.add_argument("--fenced", action="store_true", help="mark it as data, for a model")


def run(args: Namespace, out: Console) -> int:
    searcher = searching.searcher(args, out)
    filters = searching.filters(args)._replace(branch=args.branch)
    found = sessions.listed(searcher, filters, args.limit)
    searching.tell_notices(searcher, out)
    if args.json:
        out.json([session.as_json() for session in found])
        return 0
    is_global = searcher.scope == "global"
    if not found:
        out.line(f"No {'such ' if any(filters) else ''}sessions in the {searcher.scope} scope.")
    elif args.fenced:
        out.line(fence("\n".join(sessions.entry(s, with_folder=is_global) for s in found)))
    else:
        for session in found:
            about = sessions.about(session, with_folder=is_global)
            out.line((session.session, "bold"), "  ", (about, "dim"))
            out.line("\n".join(sessions.details(session)))
    return 0
