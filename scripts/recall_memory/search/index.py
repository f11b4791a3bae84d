"""The index's tables, and reading them.

FTS5 holds only which passages have a term. A passage's number leads to its turn through arrays
that load in one read, so that ranking needs no query for each match.
"""

import json
import sqlite3
import zlib
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.search import records
from recall_memory.search.records import Record

FORMAT = 8  # Raise it with any change to the tables, the terms or the passages.
_SETTINGS = """
PRAGMA page_size=2048; PRAGMA cache_size=256; PRAGMA temp_store=MEMORY;
PRAGMA synchronous=OFF; PRAGMA secure_delete=ON
"""
_FULL_TEXT = """
CREATE VIRTUAL TABLE words USING fts5(terms, content='', detail=none, columnsize=0, tokenize=ascii)
"""
_TABLES = """
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);
CREATE TABLE state(name TEXT PRIMARY KEY, value);
CREATE TABLE sources(id INTEGER PRIMARY KEY, harness, session, path, folder, version, cursor);
CREATE TABLE turns(id INTEGER PRIMARY KEY, ref TEXT UNIQUE, time TEXT, session TEXT, harness,
    branch, folder, author, undone DEFAULT 0, awaits_log DEFAULT 0);
CREATE TABLE files(turn INTEGER, path TEXT, PRIMARY KEY(turn, path)) WITHOUT ROWID;
CREATE TABLE changes(turn INTEGER, path TEXT, by_commit, PRIMARY KEY(turn, path, by_commit))
    WITHOUT ROWID;
CREATE TABLE results(turn INTEGER, kind TEXT, text TEXT, status, UNIQUE(turn, kind, text));
CREATE TABLE holds(turn INTEGER, source INTEGER, whole, PRIMARY KEY(turn, source)) WITHOUT ROWID;
CREATE TABLE blocks(first INTEGER PRIMARY KEY, turn INTEGER, logged, text);
CREATE INDEX turns_awaiting_log ON turns(time) WHERE awaits_log;
CREATE INDEX turns_of_session ON turns(session);
CREATE INDEX blocks_of_turn ON blocks(turn, logged);
"""
LENGTH_STEPS = 15  # A passage's length is kept as so many fifteenths of the greatest.


class TurnInfo(NamedTuple):
    """A turn without its records."""

    id: int
    ref: str
    time: str
    session: str
    harness: str
    branch: str
    folder: str
    author: str
    undone: bool


class Message(NamedTuple):
    turn: TurnInfo
    record: Record

    @property
    def ref(self) -> str:
        return f"{self.turn.ref}.{self.record.tag}"

    def saying(self, text: str) -> "Message":
        """Returns the message with a shorter text, under the same ref."""
        record = self.record
        return self._replace(record=record._replace(id=record.id or record.text, text=text))


class Passage(NamedTuple):
    record: Record
    text: str
    following: str  # The record's next passage, into which a phrase may run on.


class Layout(NamedTuple):
    """Number 0 is no passage and no turn, and a dropped passage belongs to turn 0."""

    turn_of: "array[int]"  # By passage.
    role_of: "array[int]"  # By passage: its role's place in `records.ROLES`.
    length_of: "array[int]"  # By passage, in `LENGTH_STEPS`.
    session_of: "array[int]"  # By turn: a checksum of the session's id.
    size_of: "array[int]"  # By turn: how many passages it has.


class Index:
    def __init__(self, path: str) -> None:
        self.db = sqlite3.connect(path)
        self._passages_in = lru_cache(maxsize=64)(self._read_block)
        try:
            self.db.executescript(_SETTINGS)
            if not self.value("SELECT 1 FROM sqlite_master"):
                self._create()
            self.layout = Layout._make(self._array(name) for name in Layout._fields)
        except BaseException:
            self.db.close()
            raise

    def column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self.db.execute(query, values)]

    def value(self, query: str, *values: object) -> Any:
        """Returns the first value that `query` selects, or None."""
        return next(iter(self.column(query, *values)), None)

    def state(self, name: str, default: Any) -> Any:
        stored = self.value("SELECT value FROM state WHERE name = ?", name)
        return json.loads(stored) if stored else default

    def set_state(self, name: str, value: object) -> None:
        if self.state(name, None) != value:  # A search that finds nothing new writes nothing.
            self.db.execute("REPLACE INTO state VALUES (?, ?)", (name, json.dumps(value)))

    def commit(self) -> None:
        for name, numbers in self.layout._asdict().items():
            self.db.execute("REPLACE INTO state VALUES (?, ?)", (name, zlib.compress(numbers, 1)))
        self.db.commit()

    def matching(self, expression: str) -> list[int]:
        """Returns the numbers of the passages that match an FTS5 expression."""
        return self.column("SELECT rowid FROM words WHERE words MATCH ?", expression)

    def each_matching(self, expression: str) -> Iterator[int]:
        """Yields the same, for a caller that needs only the first few."""
        query = "SELECT rowid FROM words WHERE words MATCH ?"
        return (number for (number,) in self.db.execute(query, (expression,)))

    def count(self, expression: str, most: int = -1) -> int:
        query = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
        return int(self.value(query, expression, most))

    def frequency(self, term: str) -> int:
        return self.value("SELECT doc FROM vocabulary WHERE term = ?", term) or 0

    def terms_from(self, start: str) -> list[str]:
        """Returns the terms that begin with `start`, the commonest first."""
        query = "SELECT term FROM vocabulary WHERE term >= ? AND term < ? ORDER BY doc DESC"
        return self.column(query, start, start + "\U0010ffff")

    def turns(self, condition: str = "1", values: Sequence[object] = ()) -> list[TurnInfo]:
        """Returns the turns that meet `condition`, oldest first. Outside text goes in `values`."""
        query = (
            f"SELECT {', '.join(TurnInfo._fields)} FROM turns WHERE {condition} ORDER BY time, id"  # nosec B608
        )
        return list(map(TurnInfo._make, self.db.execute(query, values)))

    def records_of(self, turn: int) -> list[Record]:
        """Returns a turn's records in order, with the subagents' work last."""
        blocks = self.column("SELECT text FROM blocks WHERE turn = ? ORDER BY logged, first", turn)
        found = [record for block in blocks for record in records.unpack(block)]
        return sorted(found, key=lambda record: record.role == "subagent")

    def messages(self, turns: list[TurnInfo]) -> list[Message]:
        return [Message(turn, record) for turn in turns for record in self.records_of(turn.id)]

    def passage(self, number: int) -> Passage:
        first = self.value("SELECT max(first) FROM blocks WHERE first <= ?", number)
        return self._passages_in(first)[number]

    def _read_block(self, first: int) -> dict[int, Passage]:
        found = []
        for record in records.unpack(self.value("SELECT text FROM blocks WHERE first = ?", first)):
            pieces = records.passages(record.text)
            found += [Passage(record, *pair) for pair in zip(pieces, [*pieces[1:], ""])]
        return dict(enumerate(found, first))

    def _create(self) -> None:
        try:
            self.db.executescript(f"BEGIN; {_FULL_TEXT}; {_TABLES} COMMIT")
        except sqlite3.OperationalError as error:
            if "no such module" not in str(error):
                raise
            raise RecallError(
                f"Search needs SQLite's FTS5 extension, and this Python's SQLite "
                f"({sqlite3.sqlite_version}) was built without it. Use a Python from python.org, "
                "Homebrew or your distribution. The rest of Recall works as it is."
            ) from None

    def _array(self, name: str) -> "array[int]":
        stored = self.value("SELECT value FROM state WHERE name = ?", name)
        return array("I", zlib.decompress(stored) if stored else [0])
