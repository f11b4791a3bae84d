"""Putting turns into the index, each record once, and taking them out."""

from __future__ import annotations

import zlib

from recall_memory.base.text import plain
from recall_memory.base.turn import Kind, Turn
from recall_memory.language import terms
from recall_memory.search import records
from recall_memory.search.index import Index, shape
from recall_memory.search.records import Record


class Writer:
    def __init__(self, index: Index) -> None:
        self.index, self.db, self.layout = index, index.db, index.layout
        self._created: set[int] = set()
        self._barred: set[str] = set(index.recalled("barred", []))

    def bar(self, ref: str) -> None:
        """Keep out a turn of a session that opted out, which a fork may hold a copy of."""
        if ref not in self._barred:
            self._barred.add(ref)
            self.index.remember("barred", list(self._barred))
            if turn := self._find(ref):
                self._drop_blocks(turn, only_logged=False)
                self.db.execute("DELETE FROM turns WHERE id = ?", (turn,))

    def add_read(self, entry: Turn, source: int, *, subagent: bool) -> None:
        """An entry of a transcript. It takes the place of whatever the log gave for its turn."""
        said = [
            records.record_of(event, subagent=subagent)
            for event in entry.events
            if event.kind not in (Kind.READ, Kind.CHANGED) and (event.text or event.detail)
        ]
        turn = self._find(entry.ref)
        if turn and said:
            self._drop_blocks(turn, only_logged=True)
            self._adopt(turn, entry)
            known = self._keys(turn)
            fresh = [record for record in said if record[:2] not in known]
        else:
            fresh = said
            turn = turn or (self._create(entry) if said else None)
        if turn:
            self._add(turn, list({record[:2]: record for record in fresh}.values()), logged=False)
            self._annotate(turn, entry)
        if turn and said:
            self.db.execute("REPLACE INTO holds VALUES (?, ?, ?)", (turn, source, not subagent))

    def add_logged(self, logged: Turn) -> None:
        """A whole turn of the log, so far as no transcript holds it."""
        said = [records.record_of(event) for event in logged.events if event.text or event.detail]
        turn = self._find(logged.ref) or (self._create(logged) if said else None)
        if not turn:
            return
        self._drop_blocks(turn, only_logged=True)
        if self.is_transcribed(logged.ref):
            if logged.author:
                return
            said = [record for record in said if not record.id and record.kind == Kind.REPLY]
            if said:  # A reply that came with a hook has mostly reached the transcript since.
                replies = [r.text for r in self.index.records_of(turn) if r.kind == Kind.REPLY]
                said = [late for late in said if not any(late.text.endswith(r) for r in replies)]
        else:
            self._annotate(turn, logged)
        self._move(turn, logged)
        self._add(turn, said, logged=True)

    def is_transcribed(self, ref: str) -> bool:
        query = "SELECT 1 FROM turns JOIN holds ON turn = id WHERE ref = ? AND whole"
        return bool(self.index.column(query, ref))

    def drop_source(self, source: int) -> None:
        """Its turns go whole. Other transcripts that hold them are to be read again."""
        for turn in self.index.column("SELECT turn FROM holds WHERE source = ?", source):
            self.db.execute(
                "UPDATE sources SET version = '', cursor = '{}' "
                "WHERE id IN (SELECT source FROM holds WHERE turn = ?)",
                (turn,),
            )
            self.db.execute("DELETE FROM holds WHERE turn = ?", (turn,))
            self.db.execute("UPDATE turns SET awaits_log = 1 WHERE id = ?", (turn,))
            self._drop_blocks(turn, only_logged=False)
        self.db.execute("DELETE FROM sources WHERE id = ?", (source,))

    def drop_logged(self) -> None:
        for turn in self.index.column("SELECT DISTINCT turn FROM blocks WHERE logged"):
            self._drop_blocks(turn, only_logged=True)

    def drop_empty_turns(self) -> None:
        for turn in self.index.column("SELECT id FROM turns WHERE awaits_log"):
            if not self.layout.size_of[turn]:
                self.db.execute("DELETE FROM turns WHERE id = ?", (turn,))
                self.db.execute("DELETE FROM files WHERE turn = ?", (turn,))
        self.db.execute("UPDATE turns SET awaits_log = 0 WHERE awaits_log")

    def _find(self, ref: str) -> int | None:
        return next(iter(self.index.column("SELECT id FROM turns WHERE ref = ?", ref)), None)

    def _create(self, entry: Turn) -> int | None:
        if entry.ref in self._barred:
            return None
        turn = len(self.layout.size_of)
        self.layout.size_of.append(0)
        self.layout.session_of.append(0)
        self.db.execute("INSERT INTO turns(id, ref) VALUES (?, ?)", (turn, entry.ref))
        self._created.add(turn)
        self._move(turn, entry)
        return turn

    def _adopt(self, turn: int, entry: Turn) -> None:
        """Transcripts come newest first, so the second to hold a turn is the fork's parent."""
        if turn in self._created or not self.layout.size_of[turn]:
            self._move(turn, entry)

    def _move(self, turn: int, entry: Turn) -> None:
        head = (entry.time, entry.session, entry.harness, entry.branch, entry.folder, entry.author)
        self.db.execute(
            "UPDATE turns SET time = ?, session = ?, harness = ?, branch = ?, folder = ?, "
            "author = ? WHERE id = ?",
            (*map(plain, head), turn),
        )
        self.layout.session_of[turn] = zlib.crc32(plain(entry.session).encode())

    def _annotate(self, turn: int, entry: Turn) -> None:
        paths = {event.text.replace("\\", "/") for event in entry.of(Kind.READ, Kind.CHANGED)}
        self.db.executemany("REPLACE INTO files VALUES (?, ?)", [(turn, path) for path in paths])
        if entry.of(Kind.UNDONE, Kind.RESTORED):
            self.db.execute("UPDATE turns SET undone = ? WHERE id = ?", (entry.undone, turn))

    def _keys(self, turn: int) -> set[tuple[str, str]]:
        blocks = self.index.column("SELECT heads FROM blocks WHERE turn = ?", turn)
        return {(kind, name) for heads in blocks for kind, name, *_ in records.unpack_heads(heads)}

    def _add(self, turn: int, said: list[Record], *, logged: bool) -> None:
        for block in records.in_blocks(said):
            first, counts = len(self.layout.turn_of), []
            for record in block:
                pieces = records.passages(record.text)
                self.layout.shape_of.extend([shape(record.role, len(piece)) for piece in pieces])
                counts.append(len(pieces))
            self.layout.turn_of.extend([turn] * sum(counts))
            self.layout.size_of[turn] += sum(counts)
            row = (first, turn, logged, *records.pack(block, counts))
            self.db.execute("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)", row)
            rows = _term_rows(block, first)
            self.db.executemany("INSERT INTO words(rowid, terms) VALUES (?, ?)", rows)

    def _drop_blocks(self, turn: int, *, only_logged: bool) -> None:
        query = "SELECT first FROM blocks WHERE turn = ? AND logged >= ? ORDER BY first"
        for first in self.index.column(query, turn, only_logged):
            block = self.db.execute("SELECT heads, text FROM blocks WHERE first = ?", (first,))
            rows = _term_rows([record for record, _ in records.unpack(*block.fetchone())], first)
            self.db.executemany(
                "INSERT INTO words(words, rowid, terms) VALUES ('delete',?,?)", rows
            )
            for number, _ in rows:
                self.layout.turn_of[number] = 0
            self.layout.size_of[turn] -= len(rows)
            self.db.execute("DELETE FROM blocks WHERE first = ?", (first,))
            self.db.execute("UPDATE turns SET awaits_log = 1 WHERE id = ?", (turn,))


def _term_rows(block: list[Record], first: int) -> list[tuple[int, str]]:
    """FTS5 keeps no copy of these, and needs the same ones again to delete a passage."""
    rows: list[tuple[int, str]] = []
    for record in block:
        for piece in records.passages(record.text):
            found = " ".join([records.role_term(record.role), *terms.search_terms(piece)])
            rows.append((first + len(rows), found))
    return rows
