"""What a `forget` is to erase. It is saved first, so that one that is cut short can be finished."""

import json
from contextlib import suppress
from typing import Any, NamedTuple, Optional

from recall_memory.base.errors import RecallError
from recall_memory.base.seal import sealed
from recall_memory.base.store import LOCAL, STATE_FILE, Store

PENDING = f"{LOCAL}/purge-pending"
_PENDING_OUTSIDE = "purge-pending"


class Erasure(NamedTuple):
    """Ids, times and keyed hashes, never text."""

    refs: frozenset[str] = frozenset()
    sessions: frozenset[str] = frozenset()  # Their summaries and titles may retell what is erased.
    lines: frozenset[str] = frozenset()  # The `line_mark` of each line that belongs to no turn.
    whole_sessions: frozenset[str] = frozenset()
    before: str = ""
    by_text: bool = False  # Then words may linger in what was derived from turns that are gone.

    def joined(self, other: "Erasure") -> "Erasure":
        return Erasure(
            refs=self.refs | other.refs,
            sessions=self.sessions | other.sessions,
            lines=self.lines | other.lines,
            whole_sessions=self.whole_sessions | other.whole_sessions,
            before=max(self.before, other.before),
            by_text=self.by_text or other.by_text,
        )

    def erases_line(self, file: str, line: str) -> bool:
        return bool(self.lines) and line_mark(file, line) in self.lines


def line_mark(file: str, line: str) -> str:
    return sealed(f"{file}\n{line.strip()}", create=True)


def save(store: Store, erasure: Erasure) -> None:
    """Add it to any that is unfinished, in both places or in whichever can be written."""
    fields = erasure.joined(pending(store) or Erasure())._asdict().items()
    state = {name: sorted(v) if isinstance(v, frozenset) else v for name, v in fields}
    try:
        store.outside.write(_PENDING_OUTSIDE, json.dumps(state))
    except (OSError, RecallError):
        store.save(PENDING, state)
    else:
        with suppress(OSError):
            store.save(PENDING, state)


def pending(store: Store) -> Optional[Erasure]:
    inside, outside = store.load(PENDING), _outside(store)
    return _parsed(inside).joined(_parsed(outside)) if inside or outside else None


def mark_finished(store: Store) -> None:
    store.remove(PENDING)
    with suppress(OSError):
        store.outside.remove(_PENDING_OUTSIDE)


def _parsed(state: dict[str, Any]) -> Erasure:
    fields: dict[str, Any] = {
        name: frozenset(value) if isinstance(value, list) else value
        for name, value in state.items()
        if name in Erasure._fields
    }
    return Erasure(**fields)


def _outside(store: Store) -> dict[str, Any]:
    try:
        return dict(json.loads(store.outside.read(_PENDING_OUTSIDE, STATE_FILE) or "{}"))
    except (OSError, ValueError):
        return {}
