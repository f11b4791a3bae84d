"""`recall recap`."""

from argparse import Namespace

from recall_memory.base.errors import RecallError
from recall_memory.base.fence import fence
from recall_memory.cli import searching
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser, add_period
from recall_memory.language import days
from recall_memory.lookback import recap

EXAMPLES = """\
  recall recap                      today, and your last day of work before it
  recall recap thursday
  recall recap last week --scope global
  recall recap --since 2026-03-01 --until 2026-03-15"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument("when", nargs="*", help="a day, a week or a month, or an age such as 3d")
    add_period(parser)
    searching.add_common(parser, usual_scope="project")
    parser.add_argument("--fenced", action="store_true", help="mark it as data, for a model")


def run(args: Namespace, out: Console) -> int:
    if args.when and (args.since or args.until):
        raise RecallError("The period is given twice. Name a day, or use --since and --until.")
    period = days.named(" ".join(args.when)) if args.when else days.between(args.since, args.until)
    searcher = searching.searcher(args, out)
    if not any(period):
        period = recap.usual_period(searcher)
    found = recap.gathered(searcher, period)
    searching.tell_notices(searcher, out)
    if args.json:
        out.json([work._asdict() for work in found])
    elif found:
        text = recap.markdown(found, with_projects=searcher.scope == "global")
        out.line(fence(text) if args.fenced else text)
    else:
        out.line(f"No work is on record {period.readable()} in the {searcher.scope} scope.")
    return 0
