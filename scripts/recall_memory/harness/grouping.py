"""The part of grouping a stream of records into turns that is the same for every harness."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from recall_memory.base import clock, files
from recall_memory.base.turn import CAUSE, FORMERLY, Event, Turn
from recall_memory.harness.protocol import Cursor, Json, Source

HEAD_FIELDS = Turn._fields.index("events")
Read = Callable[[Source, Cursor], Iterator[tuple[Turn, Cursor]]]
_ENTRY_BYTES = 2_000_000  # Of transcript. Bounds the memory that one long turn takes.


class Grouping(ABC):
    """Takes records in order. Its state between two reads is the cursor."""

    OWN_FIELDS: tuple[str, ...]  # The attributes that a harness adds to the cursor.

    def __init__(self, source: Source, cursor: Cursor) -> None:
        self.source = source
        self.offset: int = cursor.get("offset", 0)
        self.head: list[Any] = cursor.get("head", [])  # The open turn's fields, up to its events.
        self.own: bool = cursor.get("own", False)  # The open turn is one of Recall's commands.
        self.place = self.offset  # Where the record that is being taken starts.
        self.events: list[Event] = []
        self.finished: list[tuple[Turn, Cursor]] = []

    def entries(self, records: Iterable[tuple[Json, int]]) -> Iterator[tuple[Turn, Cursor]]:
        flushed = self.offset
        for record, offset in records:
            if self._take(record):
                self.offset = offset
            self.place = offset
            if offset - flushed > _ENTRY_BYTES:
                self._flush()
            if self.finished:
                yield from self.finished
                self.finished, flushed = [], offset
        self._finish()
        self._flush()
        yield from self.finished

    @abstractmethod
    def _take(self, record: Json) -> bool:
        """Take in a record, and tell whether a later read may start after it."""

    @abstractmethod
    def _finish(self) -> None:
        """Add what is known only once the last record so far has been taken."""

    def _undo(self, refs: Iterable[str], mark: Event, like: Turn) -> None:
        for ref in refs:
            self.finished.append((like._replace(ref=ref, events=(mark,)), self._cursor()))

    def _cursor(self) -> Cursor:
        return {name: getattr(self, name) for name in ("offset", "head", "own", *self.OWN_FIELDS)}

    def _flush(self) -> None:
        """Move `events` to `finished`, as an entry with its cursor."""
        cursor = self._cursor()
        nothing = Turn("", "", self.source.session, self.source.harness)
        self.finished.append((entry_for(cursor, *self.events) if self.head else nothing, cursor))
        self.events = []


def entry_for(cursor: Cursor, *events: Event) -> Turn:
    """Return an entry of the turn that is open at `cursor`."""
    extra = tuple((name, cursor[name]) for name in (CAUSE, FORMERLY) if cursor.get(name))
    return Turn(*cursor["head"])._replace(events=events, extra=extra)


def head_at(read: Read, source: Source, time: str) -> list[Any]:
    """Return the head of the turn that was open at `time`. A subagent's work is filed under it."""
    version, time = files.version(source.path), clock.normal(time)
    heads = _heads(read, source, version) if version else []
    return next((head for head in reversed(heads) if Turn(*head).time <= time), [])


@lru_cache  # A session can have hundreds of subagents.
def _heads(read: Read, source: Source, version: str) -> list[list[Any]]:
    return [cursor["head"] for _, cursor in read(source, {}) if cursor["head"]]
