"""Puts turns into the index, each record once, and takes them out."""

import zlib

from recall_memory.base.text import plain
from recall_memory.base.turn import Kind, Turn
from recall_memory.history.condense import relative
from recall_memory.language import terms
from recall_memory.search import records
from recall_memory.search.index import LENGTH_STEPS, Index
from recall_memory.search.records import Record

_INSERT_TERMS = "INSERT INTO words(rowid, terms) VALUES (?, ?)"
_DELETE_TERMS = "INSERT INTO words(words, rowid, terms) VALUES ('delete', ?, ?)"

# These have tables of their own. A transcript tells of them in a call and its output.
_NOTED = (Kind.READ, Kind.CHANGED, Kind.COMMIT, Kind.PULL_REQUEST)


class Writer:
    def __init__(self, index: Index) -> None:
        self.index, self.db, self.layout = index, index.db, index.layout
        self._created: set[int] = set()
        self._barred: set[str] = set(index.state("barred", []))

    def bar(self, ref: str) -> None:
        """Keeps out a turn of a session that opted out, which a fork may hold a copy of."""
        if ref not in self._barred:
            self._barred.add(ref)
            self.index.set_state("barred", list(self._barred))
            if turn := self._find(ref):
                self._drop_blocks(turn, only_logged=False)
                self._drop_notes(turn)
                self.db.execute("DELETE FROM turns WHERE id = ?", (turn,))

    def add_read(self, entry: Turn, source: int, *, subagent: bool) -> None:
        """Adds an entry of a transcript, in place of whatever the log gave for its turn."""
        events = [event for event in entry.events if event.kind not in _NOTED]
        found = records.records_of(events, subagent=subagent)
        turn = self._find(entry.ref)
        if turn and found:
            self._drop_blocks(turn, only_logged=True)
            # Transcripts come newest first, so the second to hold a turn is the fork's parent.
            if turn in self._created or not self.layout.size_of[turn]:
                self._describe(turn, entry)
        elif found:
            turn = self._create(entry)
        if not turn:
            return
        self._annotate(turn, entry)
        if found:
            fresh = {(record.kind, record.id): record for record in found}
            for known in self.index.records_of(turn):
                fresh.pop((known.kind, known.id), None)
            self._add(turn, list(fresh.values()), logged=False)
            self.db.execute("REPLACE INTO holds VALUES (?, ?, ?)", (turn, source, not subagent))

    def add_logged(self, logged: Turn) -> None:
        """Adds a whole turn of the log, so far as no transcript holds it."""
        found = records.records_of(logged.events)
        turn = self._find(logged.ref) or (self._create(logged) if found else 0)
        if not turn:
            return
        self._drop_blocks(turn, only_logged=True)
        if self.is_transcribed(logged.ref):
            if logged.author:
                return
            found = [record for record in found if not record.id and record.kind == Kind.REPLY]
            if found:  # A reply that came with a hook has mostly reached the transcript since.
                replies = [r.text for r in self.index.records_of(turn) if r.kind == Kind.REPLY]
                found = [late for late in found if not any(late.text.endswith(r) for r in replies)]
        else:
            self._annotate(turn, logged)
        self._describe(turn, logged)
        self._add(turn, found, logged=True)

    def is_transcribed(self, ref: str) -> bool:
        query = "SELECT 1 FROM turns JOIN holds ON turn = id WHERE ref = ? AND whole"
        return bool(self.index.value(query, ref))

    def drop_source(self, source: int) -> None:
        """Removes a transcript's turns. Other transcripts that hold them are to be read again."""
        for turn in self.index.column("SELECT turn FROM holds WHERE source = ?", source):
            self.db.execute(
                "UPDATE sources SET version = '', cursor = '{}' "
                "WHERE id IN (SELECT source FROM holds WHERE turn = ?)",
                (turn,),
            )
            self.empty_turn(turn)
        self.db.execute("DELETE FROM sources WHERE id = ?", (source,))

    def empty_turn(self, turn: int) -> None:
        """Removes what a turn holds, until a transcript or the log gives it again."""
        self.db.execute("DELETE FROM holds WHERE turn = ?", (turn,))
        self._drop_notes(turn)
        self.db.execute("UPDATE turns SET awaits_log = 1 WHERE id = ?", (turn,))
        self._drop_blocks(turn, only_logged=False)

    def drop_logged(self) -> None:
        for turn in self.index.column("SELECT DISTINCT turn FROM blocks WHERE logged"):
            self._drop_blocks(turn, only_logged=True)

    def drop_empty_turns(self) -> None:
        for turn in self.index.column("SELECT id FROM turns WHERE awaits_log"):
            if not self.layout.size_of[turn]:
                self.db.execute("DELETE FROM turns WHERE id = ?", (turn,))
                self._drop_notes(turn)
        self.db.execute("UPDATE turns SET awaits_log = 0 WHERE awaits_log")

    def _find(self, ref: str) -> int:
        return self.index.value("SELECT id FROM turns WHERE ref = ?", ref) or 0

    def _create(self, entry: Turn) -> int:
        if entry.ref in self._barred:
            return 0
        turn = len(self.layout.size_of)
        self.layout.size_of.append(0)
        self.layout.session_of.append(0)
        self.db.execute("INSERT INTO turns(id, ref) VALUES (?, ?)", (turn, entry.ref))
        self._created.add(turn)
        self._describe(turn, entry)
        return turn

    def _describe(self, turn: int, entry: Turn) -> None:
        info = (entry.time, entry.session, entry.harness, entry.branch, entry.folder, entry.author)
        self.db.execute(
            "UPDATE turns SET time = ?, session = ?, harness = ?, branch = ?, folder = ?, "
            "author = ? WHERE id = ?",
            (*map(plain, info), turn),
        )
        self.layout.session_of[turn] = zlib.crc32(plain(entry.session).encode())

    def _annotate(self, turn: int, entry: Turn) -> None:
        paths = {event.text.replace("\\", "/") for event in entry.of(Kind.READ, Kind.CHANGED)}
        self.db.executemany("REPLACE INTO files VALUES (?, ?)", [(turn, path) for path in paths])
        committing = {event.record for event in entry.of(Kind.COMMIT)}
        for event in entry.of(Kind.CHANGED):
            path = relative(event.text, entry.folder).replace("\\", "/")
            by_commit = event.record in committing
            self.db.execute("REPLACE INTO changes VALUES (?, ?, ?)", (turn, path, by_commit))
        for event in entry.of(Kind.COMMIT, Kind.PULL_REQUEST):
            row = (turn, event.kind, event.text, event.status)
            self.db.execute("INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", row)
        if entry.of(Kind.UNDONE, Kind.RESTORED):
            self.db.execute("UPDATE turns SET undone = ? WHERE id = ?", (entry.undone, turn))

    def _drop_notes(self, turn: int) -> None:
        self.db.execute("DELETE FROM files WHERE turn = ?", (turn,))
        self.db.execute("DELETE FROM changes WHERE turn = ?", (turn,))
        self.db.execute("DELETE FROM results WHERE turn = ?", (turn,))

    def _add(self, turn: int, found: list[Record], *, logged: bool) -> None:
        for block in records.in_blocks(found):
            first = len(self.layout.turn_of)
            row = (first, turn, logged, records.pack(block))
            self.db.execute("INSERT INTO blocks VALUES (?, ?, ?, ?)", row)
            for number, (role, text) in enumerate(_passages(block), first):
                self.layout.turn_of.append(turn)
                self.layout.role_of.append(records.ROLES.index(role))
                self.layout.length_of.append(len(text) * LENGTH_STEPS // records.PASSAGE_CHARS)
                self.layout.size_of[turn] += 1
                self.db.execute(_INSERT_TERMS, (number, _terms(role, text)))

    def _drop_blocks(self, turn: int, *, only_logged: bool) -> None:
        query = "SELECT first, text FROM blocks WHERE turn = ? AND logged >= ? ORDER BY first"
        for first, block in self.db.execute(query, (turn, only_logged)).fetchall():
            for number, (role, text) in enumerate(_passages(records.unpack(block)), first):
                self.layout.turn_of[number] = 0
                self.layout.size_of[turn] -= 1
                self.db.execute(_DELETE_TERMS, (number, _terms(role, text)))
            self.db.execute("DELETE FROM blocks WHERE first = ?", (first,))
            self.db.execute("UPDATE turns SET awaits_log = 1 WHERE id = ?", (turn,))


def _passages(block: list[Record]) -> list[tuple[str, str]]:
    return [(record.role, text) for record in block for text in records.passages(record.text)]


def _terms(role: str, text: str) -> str:
    """Returns a passage's terms. FTS5 keeps no copy, and needs the same ones to delete it."""
    return " ".join([records.role_term(role), *terms.search_terms(text)])
