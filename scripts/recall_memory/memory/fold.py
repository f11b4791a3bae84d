"""The fold from turns to memory. Each turn is folded in once, in order of time."""

from collections.abc import Iterable, Sequence

from recall_memory.base.turn import SYNCED, Turn
from recall_memory.history.corrections import Correction
from recall_memory.memory import (
    corrected,
    decisions,
    deliveries,
    failures,
    findings,
    followups,
    lessons,
    overturned,
    routines,
    rules,
    tasks,
)
from recall_memory.memory.state import Memory

_EXTRACTORS = (
    rules,
    decisions,
    failures,
    tasks,
    deliveries,
    followups,
    findings,
    overturned,
    routines,
    lessons,
)


def fold_in(memory: Memory, turn: Turn) -> None:
    """Let one turn open items and end others. The result depends on these two arguments alone."""
    if turn.undone or not turn.events:
        return
    memory.outlines.add(turn)
    # Its commands name the paths of the machine that ran them, and ids must agree on all.
    as_run = turn._replace(folder=dict(turn.extra).get(SYNCED, turn.folder))
    for extractor in _EXTRACTORS:
        extractor.fold_in(memory, as_run)
    memory.last_ref = turn.ref


def folded(turns: Iterable[Turn], corrections: Sequence[Correction] = ()) -> Memory:
    memory = Memory()
    for turn in sorted(turns, key=lambda turn: turn.time):
        corrected.apply_until(memory, corrections, turn.time)
        fold_in(memory, turn)
    corrected.apply_until(memory, corrections, corrected.END_OF_TIME)
    return memory
