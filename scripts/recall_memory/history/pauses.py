"""Tells paused turns by their place in the transcript, for when the clock cannot be trusted."""

from __future__ import annotations

from recall_memory import harness
from recall_memory.base.store import INDEX
from recall_memory.base.turn import MARKS, Event, Kind, Turn
from recall_memory.harness.protocol import Cursor, Moment, Source
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.gate import without_branch
from recall_memory.history.log import Log


def first_look(exclusions: Exclusions, source: Source, cursor: Cursor, moment: str) -> Cursor:
    """Note the turn that a hook is about, and return where the rest of the pause begins.

    Turns before it may be older than the pause, so their times decide.
    """
    turns, cursor = _turns_after(source, cursor)
    if turns:
        is_unanswered = all(event.kind in (Kind.PROMPT, Kind.PASTED) for event in turns[-1].events)
        if moment == Moment.STOP or (moment == Moment.PROMPT and is_unanswered):
            _note(exclusions, turns[-1:])
    return cursor


def look_again(exclusions: Exclusions, source: Source, cursor: Cursor) -> Cursor:
    """Note the turns that came after an earlier look, and return where they end."""
    turns, cursor = _turns_after(source, cursor)
    if not exclusions.paused_since:  # It ended unseen, so the later of these came after it.
        began = max(exclusions.pauses, default="")
        turns = [turn for turn in turns[:1] if turn.time < began]
    _note(exclusions, turns)
    return cursor


def _turns_after(source: Source, cursor: Cursor) -> tuple[list[Turn], Cursor]:
    """Return the turns in the transcript's order, with nothing of their events but the kinds."""
    reader = harness.reader(source.harness)
    turns: dict[str, Turn] = {}
    for entry, after in reader.read(source, cursor) if reader.version(source) else ():
        cursor = after
        if events := tuple(Event(e.kind, e.id) for e in entry.events if e.kind not in MARKS):
            turn = turns.get(entry.ref) or entry._replace(events=())
            turns[entry.ref] = turn._replace(events=turn.events + events)
    return list(turns.values()), without_branch(cursor)


def _note(exclusions: Exclusions, turns: list[Turn]) -> None:
    """A turn whose start is logged began before the pause, and is cut at the pause's time."""
    store = exclusions.store
    logged = Log(store, read_only=True).holds([turn.ref for turn in turns])
    paused = [turn for turn in turns if turn.ref not in logged]
    may_be_indexed = any(turn.time < exclusions.cutoff(turn) for turn in paused)
    exclusions.add_paused_turns(turn.ref for turn in paused)
    if may_be_indexed:
        store.remove(INDEX)
