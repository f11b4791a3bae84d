"""What the commands that read the search index share."""

import time
from argparse import Namespace

from recall_memory import harness
from recall_memory.base.project import Project
from recall_memory.base.text import plain
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser, add_period, positive
from recall_memory.language import days
from recall_memory.search.filters import Filters
from recall_memory.search.refresh import Effort
from recall_memory.search.searcher import SCOPES, Searcher

_SECONDS_BETWEEN_BARS = 0.2


def add_common(parser: Parser, usual_scope: str = "") -> None:
    usual = usual_scope or "the search_scope setting"
    parser.add_argument("--scope", choices=SCOPES, default=usual_scope, help=f"default: {usual}")
    parser.add_argument("--json", action="store_true", help="print a JSON array")


def add_filters(parser: Parser, limit: int) -> None:
    parser.add_argument(
        "--limit", type=positive, default=limit, metavar="N", help=f"at most N (default: {limit})"
    )
    add_period(parser)
    parser.add_argument(
        "--file", default="", metavar="PATH", help="only turns that read or changed PATH"
    )


def filters(args: Namespace) -> Filters:
    return Filters(*days.between(args.since, args.until), file=args.file)


def tell_notices(searcher: Searcher, out: Console) -> None:
    for notice in filter(None, [*searcher.notices, searcher.warning]):
        out.notice(notice)


def searcher(args: Namespace, out: Console) -> Searcher:
    drawn = time.monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal drawn
        if time.monotonic() > drawn + _SECONDS_BETWEEN_BARS:
            drawn = time.monotonic()
            out.progress("Indexing", done, total)

    project = Project(args.cwd)
    session = out.session or plain(harness.running_session())
    effort = Effort(progress=progress, session=session)
    return Searcher(project, args.scope or project.config.search_scope, effort)
