"""`recall forget`."""

from argparse import Namespace

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import LOCAL
from recall_memory.base.text import counted, one_line
from recall_memory.base.turn import Turn
from recall_memory.cli import erasing, sync
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser, nonblank
from recall_memory.history import forget, selection
from recall_memory.history.erasure import Erasure
from recall_memory.history.selection import Criteria, Selection

EXAMPLES = """\
  recall forget --match "acme merger"     preview the turns that hold this text
  recall forget --ref k3f9x2ab --yes      erase one turn
  recall forget --before 2026-01-01 --yes"""
_PREVIEWED = 20
_GONE = "They are gone from the log, digests, backups, summaries and index, and stay gone."
_OTHER_FORMS = (
    "Search also finds words apart and in other forms. To erase such a hit, give its ref to --ref."
)
_OUT_OF_REACH = (
    "Out of Recall's reach: the harness's own transcripts, git history, and teammates' files "
    "in team/, whose turns are only hidden."
)


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--session", type=nonblank, metavar="ID", help="a whole session")
    parser.add_argument("--ref", type=nonblank, nargs="+", action="extend", help="these turns")
    parser.add_argument(
        "--match", type=nonblank, nargs="+", metavar="TEXT", help="turns with this text"
    )
    parser.add_argument("--before", type=nonblank, metavar="DATE", help="YYYY-MM-DD, local time")
    parser.add_argument("--yes", action="store_true", help="erase, rather than preview")


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    criteria = _criteria(project, args)
    chosen = erasing.select(project, criteria)
    turns, lines = chosen.turns, chosen.lines
    amount = counted(len(turns), "turn")
    if lines:
        amount += f" and {counted(len(lines), 'other line')}"
    if not turns and not lines:
        if args.yes and project.store.exists(LOCAL):  # What was deleted by hand may linger there.
            erasing.erase(project, Erasure(by_text=True))
        out.line("Nothing matches, so nothing was erased.")
        if criteria.text:
            out.line(_OTHER_FORMS)
    elif args.yes:
        erasing.erase(project, forget.plan(chosen))
        listed = [(turn.ref, clock.readable(turn.time)) for turn in turns]
        _list(out, f"Erased {amount}:", listed + [(line.file, "") for line in lines])
        out.line(_GONE)
        out.line(_OUT_OF_REACH)
        sync.after_forget(project, out)
    else:
        listed = [(turn.ref, _preview(turn)) for turn in turns]
        listed += [(line.file, one_line(line.text, 70)) for line in lines]
        _list(out, f"This would erase {amount}:", listed)
        out.line(_OUT_OF_REACH)
        out.line("Nothing has changed yet. Add --yes to erase.")
    name_unread(chosen, out)
    return 0


def name_unread(chosen: Selection, out: Console) -> None:
    for cause in chosen.unread:
        out.line(f"Left as it is, and may hold the text: {cause.rstrip('.')}.")


def _criteria(project: Project, args: Namespace) -> Criteria:
    before = clock.normal(args.before or "")
    if args.before and not before:
        raise RecallError(f"{args.before!r} is not a date. Write it as 2026-01-31.")
    session = args.session or ""
    criteria = Criteria(
        session=session and (selection.whole_session_id(project, session) or session),
        refs=tuple(ref.strip("[]").lower()[:8] for ref in args.ref or ()),
        text=" ".join(args.match or ()),
        before=min(before, clock.now()),
    )
    if criteria == Criteria():
        raise RecallError("Say what to forget, with --session, --ref, --match or --before.")
    return criteria


def _list(out: Console, heading: str, listed: list[tuple[str, str]]) -> None:
    out.line(heading)
    for name, preview in listed[:_PREVIEWED]:
        out.line("  ", (name, "bold"), f"  {preview}".rstrip())
    if len(listed) > _PREVIEWED:
        out.line(f"  and {len(listed) - _PREVIEWED:,} more")


def _preview(turn: Turn) -> str:
    text = turn.events[0].text if turn.events else ""
    return f"{clock.readable(turn.time)}  {one_line(text, 70)}"
