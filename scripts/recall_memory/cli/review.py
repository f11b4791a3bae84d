"""`recall review`: the two steps of /recall:review, for an agent that has only a shell."""

import json
import sys
from argparse import Namespace

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.fence import fence
from recall_memory.base.project import Project
from recall_memory.base.store import SMALL_FILE
from recall_memory.briefing import review
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.memory import proposals

EXAMPLES = """\
  recall review                         print the packet, for a model to read
  recall review --propose answer.json   check and record what it proposes
  recall memory accept                  say yes"""
_SEND = "Put them in one JSON list, for `recall review --propose FILE`."


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--propose", metavar="FILE", help="a JSON list of proposals; - is stdin")


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    if args.propose is None:
        text = review.packet(project)
        out.line(f"{fence(text)}\n{review.TASK} {_SEND}" if text else "Nothing to review yet.")
        return 0
    outcome = proposals.propose(project, _read(args.propose))
    out.line(review.report(outcome))
    if outcome.recorded:
        out.line(f"Nothing has changed yet. {out.command('memory accept')} says yes to these.")
    return 1 if outcome.refused else 0


def _read(name: str) -> object:
    with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
        data = file.read(SMALL_FILE + 1)
    files.require_within(name, len(data), SMALL_FILE)
    try:
        return json.loads(files.decode(data))
    except (ValueError, RecursionError) as error:
        raise RecallError(f"{name} is not JSON: {error}. Give a list of proposals.") from None
