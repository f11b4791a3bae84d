"""`recall log`."""

from argparse import Namespace

from recall_memory.base.errors import RecallError
from recall_memory.base.fence import fence
from recall_memory.base.project import Project
from recall_memory.base.text import one_line
from recall_memory.base.turn import Turn
from recall_memory.cli import first_steps
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser, add_period, nonblank, positive
from recall_memory.history import format
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.language import days

EXAMPLES = """\
  recall log --session 3f9a
  recall log --since yesterday"""
_USUAL_TURNS = 5


def add_arguments(parser: Parser) -> None:
    limit = f"the last N turns (default: {_USUAL_TURNS}, or all of a session or a period)"
    parser.add_argument("--limit", type=positive, metavar="N", help=limit)
    parser.add_argument("--session", type=nonblank, metavar="ID", help="an id, or the start of one")
    add_period(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print an array of turns")
    form.add_argument("--fenced", action="store_true", help="mark it as data, for a model")


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    gate = Gate(project)
    log, period = Log(project.store, read_only=True), days.between(args.since, args.until)
    refs = [ref for ref, began in log.timeline().items() if period.holds(began)]
    if args.session:
        its_own = _refs_of(log, args.session, out)
        refs = [ref for ref in refs if ref in its_own]
    is_narrowed = args.session or any(period)
    count = args.limit or (len(refs) if is_narrowed else _USUAL_TURNS)
    turns = [gate.cleaned(turn) for turn in log.turns(refs[-count:])]
    text = "\n\n".join(format.readable(turn) for turn in turns)
    if args.json:
        out.json([_as_json(turn) for turn in turns])
    elif turns:
        out.line(fence(text) if args.fenced else text)
    elif is_narrowed:
        out.line(f"No such turns are logged {period.readable()}".strip() + ".")
    else:
        out.line(f"The log is empty. {first_steps.advice(project, out)}")
    return 0


def _refs_of(log: Log, start: str, out: Console) -> set[str]:
    sessions = [session for session in log.session_ids() if session.startswith(start)]
    name = one_line(start, 60)
    if not sessions:
        raise RecallError(
            f'No logged session starts with "{name}". {out.command("sessions")} lists them, '
            f"and {out.command('import')} logs earlier ones."
        )
    if len(sessions) > 1 and start not in sessions:
        raise RecallError(f'{len(sessions)} sessions start with "{name}". Give more of it.')
    session = start if start in sessions else sessions[0]
    return {row.ref for row in log.rows() if row.session == session}


def _as_json(turn: Turn) -> dict[str, object]:
    names = ("ref", "time", "session", "harness", "branch", "by", "author", "undone")
    events = [
        {name: getattr(event, name) for name in ("kind", "text", "detail", "status")}
        for event in turn.events
    ]
    return {**{name: getattr(turn, name) for name in names}, "events": events}
