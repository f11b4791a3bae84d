"""The index's tables, and reading them.

FTS5 holds only which passages have a term. A passage's number leads to its turn through arrays
that load in one read, so that ranking needs no query for each match.
"""

import json
import sqlite3
import zlib
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.search import records
from recall_memory.search.records import Record

FORMAT = 6  # Raise it with any change to the tables, the terms or the passages.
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
CREATE TABLE holds(turn INTEGER, source INTEGER, whole, PRIMARY KEY(turn, source)) WITHOUT ROWID;
CREATE TABLE blocks(first INTEGER PRIMARY KEY, turn INTEGER, logged, heads, text);
CREATE INDEX turns_awaiting_log ON turns(time) WHERE awaits_log;
CREATE INDEX blocks_of_turn ON blocks(turn, logged);
"""
LENGTH_STEPS = 16


class Head(NamedTuple):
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


class Layout(NamedTuple):
    """Number 0 is no passage and no turn, and a dropped passage belongs to turn 0."""

    turn_of: "array[int]"  # By passage.
    shape_of: "array[int]"  # By passage: its role and its length, as `shape` gives them.
    session_of: "array[int]"  # By turn: a checksum of the session's id.
    size_of: "array[int]"  # By turn: how many passages it has.


def shape(role: str, length: int) -> int:
    step = length * (LENGTH_STEPS - 1) // records.PASSAGE_CHARS
    return records.ROLES.index(role) * LENGTH_STEPS + step


class Index:
    def __init__(self, path: str) -> None:
        self.db = sqlite3.connect(path)
        self._blocks: dict[int, list[tuple[Record, int]]] = {}
        try:
            self.db.executescript(_SETTINGS)
            if not self.column("SELECT 1 FROM sqlite_master LIMIT 1"):
                self._create()
            self.layout = Layout(*map(self._array, Layout._fields, "IBII"))
        except BaseException:
            self.db.close()
            raise

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.db.execute(query, values)]

    def recalled(self, name: str, default: Any) -> Any:
        stored = self.column("SELECT value FROM state WHERE name = ?", name)
        return json.loads(stored[0]) if stored else default

    def remember(self, name: str, value: object) -> None:
        self.db.execute("REPLACE INTO state VALUES (?, ?)", (name, json.dumps(value)))

    def commit(self) -> None:
        levels = (1, 0, 0, 0)  # `turn_of` is long runs, and quicker to unpack than to read.
        arrays = zip(Layout._fields, map(zlib.compress, map(bytes, self.layout), levels))
        self.db.executemany("REPLACE INTO state VALUES (?, ?)", arrays)
        self.db.commit()

    def matching(self, expression: str) -> list[int]:
        """As one string, since a row for each passage takes four times as long."""
        query = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
        (joined,) = self.column(query, expression)
        return list(json.loads(f"[{joined or ''}]"))

    def frequency(self, term: str) -> int:
        return sum(self.column("SELECT doc FROM vocabulary WHERE term = ?", term))

    def completions(self, start: str) -> list[str]:
        query = "SELECT term FROM vocabulary WHERE term > ? AND term < ? ORDER BY doc DESC LIMIT 3"
        return self.column(query, start, start + "\U0010ffff")

    def heads(self, condition: str = "1", values: Sequence[object] = ()) -> list[Head]:
        """Oldest first. `condition` is our own SQL; what came from outside is in `values`."""
        query = f"SELECT {', '.join(Head._fields)} FROM turns WHERE {condition} ORDER BY time, id"  # nosec B608
        return list(map(Head._make, self.db.execute(query, values)))

    def records_of(self, turn: int) -> list[Record]:
        """In order, with the subagents' work last."""
        query = "SELECT heads, text FROM blocks WHERE turn = ? ORDER BY logged, first"
        blocks = self.db.execute(query, (turn,))
        found = [record for block in blocks for record, _ in records.unpack(*block)]
        return sorted(found, key=lambda record: record.role == "subagent")

    def passage(self, number: int) -> tuple[Record, int]:
        """The record that a passage is of, and which of its passages it is."""
        (first,) = self.column("SELECT max(first) FROM blocks WHERE first <= ?", number)
        if first not in self._blocks:
            if len(self._blocks) > 64:
                self._blocks.clear()
            rows = self.db.execute("SELECT heads, text FROM blocks WHERE first = ?", (first,))
            self._blocks[first] = [pair for block in rows for pair in records.unpack(*block)]
        position = number - (first or 0)
        for record, count in self._blocks[first]:
            if position < count:
                return record, position
            position -= count
        raise sqlite3.DatabaseError("a passage has no text")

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

    def _array(self, name: str, item: str) -> "array[int]":
        stored = self.column("SELECT value FROM state WHERE name = ?", name)
        return array(item, zlib.decompress(stored[0]) if stored else [0])
