"""How a turn hangs together with earlier ones. Both records are short strings, for a cursor."""

from recall_memory.base.seal import fingerprint
from recall_memory.base.turn import Turn

_REWIND_DEPTH = 100
_BACKGROUND_TASKS = 30


def followed(lineage: str, ref: str, parent_id: str) -> tuple[str, list[str]]:
    """`lineage`, "parent:ref " for each recent turn, with this turn; and the refs that it undoes.

    A second prompt under one parent is a rewind, which undoes the first and all since.
    """
    parent = _short(parent_id) if parent_id else "-"
    earlier, _, _ = lineage.partition(f"{parent}:{ref} ")  # The turn may have been read before.
    earlier, _, undone = earlier.partition(f"{parent}:") if parent_id else (earlier, "", "")
    refs = [step.rpartition(":")[2] for step in undone.split()]
    return _newest(f"{earlier}{parent}:{ref} ", _REWIND_DEPTH), refs


def launched(tasks: str, call_id: str, turn: Turn) -> str:
    """`tasks`, with one more that `turn` sent to the background."""
    return _newest(f"{tasks}{_short(call_id)}={turn.ref}@{turn.time} ", _BACKGROUND_TASKS)


def launcher(tasks: str, call_id: str) -> str:
    """The `cause` of a turn that reports on this call, or ""."""
    return tasks.partition(f"{_short(call_id)}=")[2].partition(" ")[0]


def _short(identifier: str) -> str:
    return fingerprint(identifier)[:8]


def _newest(steps: str, limit: int) -> str:
    return steps.partition(" ")[2] if steps.count(" ") > limit else steps
