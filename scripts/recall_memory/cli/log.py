"""`recall log`."""

from argparse import Namespace

from recall_memory.base.fence import fence
from recall_memory.base.project import Project
from recall_memory.base.turn import Turn
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser, positive
from recall_memory.history import format
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--limit", type=positive, default=5, metavar="N", help="turns (default: 5)")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print an array of turns")
    form.add_argument("--fenced", action="store_true", help="mark it as data, for a model")


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    gate = Gate(project)
    turns = [gate.cleaned(turn) for turn in Log(project.store, read_only=True).latest(args.limit)]
    text = "\n\n".join(format.readable(turn) for turn in turns)
    if args.json:
        out.json([_as_json(turn) for turn in turns])
    elif turns:
        out.line(fence(text) if args.fenced else text)
    else:
        out.line(f"The log is empty. {out.command('import')} takes in earlier sessions.")
    return 0


def _as_json(turn: Turn) -> dict[str, object]:
    names = ("ref", "time", "session", "harness", "branch", "by", "author", "undone")
    events = [
        {name: getattr(event, name) for name in ("kind", "text", "detail", "status")}
        for event in turn.events
    ]
    return {**{name: getattr(turn, name) for name in names}, "events": events}
