"""Finds what `recall forget` was asked about, wherever it is kept."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from recall_memory import harness
from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project, is_within
from recall_memory.base.store import SESSIONS, STATE_FILE, SUMMARIES, Store, session_folder
from recall_memory.base.turn import MARKS, Turn, join
from recall_memory.harness import backup
from recall_memory.harness.protocol import Cursor
from recall_memory.history import (
    backups,
    corrections,
    format,
    loss,
    personal,
    sources,
    trace,
    watchlist,
)
from recall_memory.history.copies import Copies
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.history.logfile import LogFile
from recall_memory.language.matching import Phrase

_SHORTEST_SESSION_PART = 6
_phrase = lru_cache(maxsize=1)(Phrase)


class Criteria(NamedTuple):
    """A turn is chosen if it meets all that are given."""

    session: str = ""
    refs: tuple[str, ...] = ()
    text: str = ""
    before: str = ""

    @property
    def phrase(self) -> Phrase:
        return _phrase(self.text)

    def admits(self, ref: str, session: str, time: str) -> bool:
        """Tell whether a turn meets all but the text."""
        is_named = self.session in ("", session) and (not self.refs or ref in self.refs)
        return is_named and (not self.before or time < self.before)

    def chooses(self, entry: Turn, raw: str = "") -> bool:
        if not self.admits(entry.ref, entry.session, entry.time):
            return False
        texts = (text for event in entry.events for text in (event.text, event.detail))
        return not self.text or any(map(self.phrase.is_in, (raw, entry.branch, *texts)))


class Line(NamedTuple):
    file: str
    text: str


class Indexed(NamedTuple):
    """What the search index found, and how far it had read each transcript."""

    turns: list[Turn]
    progress: dict[sources.Key, tuple[str, Cursor]]  # The version and the cursor.


class Selection:
    """Looks through the stores and the transcripts, which hold more and may be logged later."""

    def __init__(self, project: Project, criteria: Criteria, indexed: Indexed) -> None:
        self.criteria = criteria
        self.lines: list[Line] = []  # Those that belong to no turn, as in notes or summaries.
        self.unread: list[str] = []  # Each names a file or a transcript, and says why.
        found: list[Turn] = []
        stores = (project.store, *loss.former_stores(project.store))
        for store in stores:
            found += self._in_store(store)
        if criteria == Criteria(text=criteria.text):
            texts = (rule.text for rule in personal.load() if criteria.phrase.is_in(rule.text))
            self.lines += [Line(personal.path(), text) for text in texts]
        found += indexed.turns
        if not criteria.refs or not {turn.ref for turn in found}.issuperset(criteria.refs):
            for store in stores:
                found += self._in_backups(store)
            found += self._in_transcripts(project, indexed)
        self.turns = join(found)
        if criteria.session:
            logged = Log(project.store, read_only=True).turns((t.ref for t in self.turns), MARKS)
            inherited = {t.ref for t in logged if t.session != criteria.session}  # By a fork.
            self.turns = [turn for turn in self.turns if turn.ref not in inherited]

    def _in_store(self, store: Store) -> Iterator[Turn]:
        copies, log = Copies(store), Log(store, read_only=True)
        log.readable()
        for name in copies.not_understood:
            self.unread.append(f"{os.path.relpath(store.path(name), store.root)} is not plain text")
        for file in (*copies.logs, *log.team):
            yield from self._in_log(file)
        if self.criteria == Criteria(text=self.criteria.text):
            self._find_lines(store, copies)

    def _in_log(self, file: LogFile) -> Iterator[Turn]:
        criteria = self.criteria
        rows = [row for row in file.rows() if criteria.admits(row.ref, row.session, row.time)]
        if not rows:
            return
        with file.open() as content:
            for row in rows:
                content.seek(row.offset)
                data = content.read(row.size)
                entry = format.parse(data) if criteria.phrase.may_be_in(data) else None
                if entry and criteria.chooses(entry, _hand_written(data)):
                    yield _excerpt(entry)

    def _in_backups(self, store: Store) -> Iterator[Turn]:
        session = self.criteria.session
        folder = store.path(session_folder(session) if session else SESSIONS)
        for path in (path for path in backups.all_in(store) if is_within(path, folder)):
            with suppress(RecallError):  # A damaged backup is removed whole.
                yield from map(_excerpt, filter(self.criteria.chooses, backup.entries(path)))

    def _find_lines(self, store: Store, copies: Copies) -> None:
        texts = {document.name: document.lines() for document in copies.documents}
        for name in (f"{folder}/{SUMMARIES}" for folder in store.folders(SESSIONS)):
            texts[name] = summary_lines(store, name)
        for log in copies.logs:
            texts[log.name] = files.decode(log.between_entries()).split("\n")
        for name, lines in texts.items():
            numbers = sorted(self.criteria.phrase.lines_in(lines))
            self.lines += [Line(name, lines[number]) for number in numbers]
        for text, record, _ in corrections.lines(store):
            words = f"{record.text}\n{record.quote}" if record else text
            if self.criteria.phrase.is_in(words):
                self.lines.append(Line(corrections.CORRECTIONS, words))

    def _in_transcripts(self, project: Project, indexed: Indexed) -> Iterator[Turn]:
        listed, gate = sources.Sources(project, _folder_gone(project)), Gate(project)
        for name, cause in listed.unlisted.items():
            self.unread.append(f"the sessions of {name} could not be listed: {cause}")
        for source in (s for s in listed.candidates if self.criteria.session in ("", s.session)):
            read_version, cursor = indexed.progress.get(sources.key(source), ("", {}))
            try:
                has_news = harness.reader(source.harness).version(source) not in ("", read_version)
                if has_news and listed.is_ours(source, sources.launch_folder(source)):
                    entries = (entry for entry, _ in gate.read(source, cursor) if entry.events)
                    yield from map(_excerpt, filter(self.criteria.chooses, entries))
            except Exception as error:  # As in search, one odd transcript hides no other.
                self.unread.append(f"session {source.session}: {trace.describe(error)}")


def whole_session_id(project: Project, part: str) -> str:
    """Return the known session id that is `part`, or starts or ends with it, or else ""."""
    known = Log(project.store, read_only=True).session_ids()
    known |= {source.session for source in watchlist.watched_sources(project)}
    if part not in known:
        known |= {source.session for source in harness.sources_of(project)}
    if part in known:
        return part
    if len(part) < _SHORTEST_SESSION_PART:
        return ""
    fitting = [name for name in known if name.startswith(part) or name.endswith(part)]
    if len(fitting) > 1:
        raise RecallError(f"{len(fitting)} sessions have an id like that. Give more of it.")
    return "".join(fitting)


def summary_lines(store: Store, name: str) -> list[str]:
    """Return the lines of a session's summaries, which are stored as JSON."""
    return store.read(name, STATE_FILE).replace('\\"', '"').replace("\\n", "\n").split("\n")


def _folder_gone(project: Project) -> dict[str, str]:
    log = Log(project.store, read_only=True)
    firsts = {row.session: row.ref for row in reversed(log.rows())}
    own = (turn for turn in log.turns(firsts.values(), MARKS) if not turn.author)
    return sources.with_folder_gone(project, ((turn.session, turn.folder) for turn in own))


def _hand_written(data: bytes) -> str:
    lines = files.decode(data).split("\n")
    return "\n".join(line for line in lines if not ("<!-- " in line or line.startswith("## ")))


def _excerpt(entry: Turn) -> Turn:
    first = [event._replace(text=event.text[:200], detail="") for event in entry.events[:1]]
    return entry._replace(events=tuple(first))
