"""How a turn hangs together with earlier ones. Its records are short strings, for a cursor."""

from recall_memory.base.turn import Turn
from recall_memory.harness.jsonl import text_at
from recall_memory.harness.protocol import Json
from recall_memory.harness.undoing import short

_REMEMBERED = 30
_ROOT = "root"


def parents(record: Json, asides: str) -> list[str]:
    """Return the record that this one follows, and the last message before any asides."""
    parent = text_at(record, "parentUuid")
    if not parent:
        return [_ROOT] if "parentUuid" in record else []
    last, _, message = asides.partition(" ")
    return [parent, message] if parent == last and message else [parent]


def with_aside(record: Json, asides: str) -> str:
    """Note a record that is no message, such as a hook's output or a local command."""
    return " ".join([text_at(record, "uuid"), *parents(record, asides)[-1:]])


def launched(tasks: str, call_id: str, turn: Turn) -> str:
    """Return `tasks` with one more that `turn` sent to the background."""
    return _newest(f"{tasks}{short(call_id)}={turn.ref}@{turn.time} ")


def launcher(tasks: str, call_id: str) -> str:
    """Return the `cause` of a turn that reports on this call, or ""."""
    return tasks.partition(f"{short(call_id)}=")[2].partition(" ")[0]


def noting(notes: str, text: str) -> str:
    return notes if has_noted(notes, text) else _newest(f"{notes}{short(text.strip())} ")


def has_noted(notes: str, text: str) -> bool:
    return bool(notes) and short(text.strip()) in notes


def _newest(steps: str) -> str:
    return steps.partition(" ")[2] if steps.count(" ") > _REMEMBERED else steps
