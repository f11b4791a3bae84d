"""The fold from turns to memory. Each turn is folded in once, in order of time."""

from collections.abc import Iterable, Sequence

from recall_memory.base.turn import Turn
from recall_memory.history.corrections import Correction
from recall_memory.memory import corrected
from recall_memory.memory.state import Memory


def fold_in(memory: Memory, turn: Turn) -> None:
    """Let one turn open items and end others. The result depends on these two arguments alone."""
    from recall_memory.memory import extractors  # The usual start has no turn to fold in.

    if turn.events and not turn.undone:
        extractors.show(memory, turn)
        memory.last_ref = turn.ref


def folded(turns: Iterable[Turn], corrections: Sequence[Correction] = ()) -> Memory:
    memory = Memory()
    for turn in sorted(turns, key=lambda turn: turn.time):
        corrected.apply_until(memory, corrections, turn.time)
        fold_in(memory, turn)
    corrected.apply_until(memory, corrections, corrected.END_OF_TIME)
    return memory
