"""Shows a turn to all that may open or end an item."""

from recall_memory.base.turn import SYNCED, Turn
from recall_memory.memory import (
    decisions,
    deliveries,
    documents,
    failures,
    findings,
    followups,
    learning,
    outlining,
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
    documents,
    learning,
)


def show(memory: Memory, turn: Turn) -> None:
    outlining.add(memory.outlines, turn)
    # Its commands name the paths of the machine that ran them, and ids must agree on all.
    as_run = turn._replace(folder=dict(turn.extra).get(SYNCED, turn.folder))
    for extractor in _EXTRACTORS:
        extractor.fold_in(memory, as_run)
