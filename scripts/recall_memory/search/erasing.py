"""`forget`'s use of the index: finding turns in it, and taking them out without a rebuild."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import INDEX
from recall_memory.base.turn import Event, Turn
from recall_memory.history.erasure import Erasure
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.selection import Criteria, Indexed
from recall_memory.search import excluded, records, storage
from recall_memory.search.index import Index
from recall_memory.search.writer import Writer

_PATIENCE = 5  # Seconds to wait for a search, before doing without the index.
_UNUSABLE = (OSError, RecallError, *storage.DAMAGE)


def find(project: Project, criteria: Criteria) -> Indexed:
    """Look through the index as it is, which may hold the text of an expired transcript."""
    try:
        with _opened(project) as index:
            if not excluded.still_holds(index, Exclusions(project.store)):
                return Indexed([], {})
            progress = {}
            query = "SELECT harness, session, path, version, cursor FROM sources"
            for name, session, path, version, cursor in index.db.execute(query):
                progress[name, session, path] = version, json.loads(cursor)
            # The index files a turn under one session, though a fork holds it too.
            return Indexed(list(_chosen(index, criteria)), {} if criteria.session else progress)
    except _UNUSABLE:
        return Indexed([], {})


def erase(project: Project, erasure: Erasure) -> None:
    """Take out the sessions with a forgotten turn, which the next search reads again."""
    store, exclusions = project.store, Exclusions(project.store)
    try:
        with _opened(project) as index:
            for name in set(store.names(INDEX)) - {storage.LOCK, storage.file_name(project)}:
                store.remove(name)
            if _drop_sessions(index, exclusions, erasure) or erasure.by_text:
                # Until its segments are merged, FTS5 keeps the terms of what was deleted.
                index.db.execute("INSERT INTO words(words) VALUES ('optimize')")
                index.commit()
            is_clean = excluded.still_holds(index, exclusions)
    except _UNUSABLE:
        is_clean = False
    if not is_clean:
        store.remove(INDEX)


@contextmanager
def _opened(project: Project) -> Iterator[Index]:
    store, name = project.store, storage.file_name(project)
    if not store.is_regular(name):
        raise FileNotFoundError(name)
    with files.locked(store.path(storage.LOCK), _PATIENCE):
        files.require_regular(store.path(f"{name}-journal"))
        index = Index(store.path(name))
        with closing(index.db):
            yield index


def _chosen(index: Index, criteria: Criteria) -> Iterator[Turn]:
    turns = [turn for turn in index.turns() if criteria.admits(turn.ref, turn.session, turn.time)]
    if criteria.text:
        holders = _holders(index, criteria)
        turns = [turn for turn in turns if turn.id in holders]
    query = "SELECT text FROM blocks WHERE turn = ? ORDER BY first LIMIT 1"
    for turn in turns:
        opening = [records.unpack(block)[0] for block in index.column(query, turn.id)]
        events = tuple(Event(record.kind, record.id, record.text[:200]) for record in opening)
        yield Turn(turn.ref, turn.time, turn.session, turn.harness, events=events)


def _holders(index: Index, criteria: Criteria) -> set[int]:
    """Return the turns that hold the text, in a record, a path or their branch's name."""
    phrase, found = criteria.phrase, set()
    for turn, block in index.db.execute("SELECT turn, text FROM blocks"):
        is_candidate = turn not in found and phrase.may_be_in(zlib.decompress(block))
        if is_candidate and any(phrase.is_in(record.text) for record in records.unpack(block)):
            found.add(turn)
    names = index.db.execute("SELECT turn, path FROM files UNION ALL SELECT id, branch FROM turns")
    return found | {turn for turn, name in names if phrase.is_in(name)}


def _drop_sessions(index: Index, exclusions: Exclusions, erasure: Erasure) -> bool:
    """Drop them whole, since only a transcript tells which turns report on a forgotten one."""
    writer, turns = Writer(index), index.turns()
    forgotten = {
        turn.id: turn.session
        for turn in turns
        if exclusions.is_forgotten(Turn(turn.ref, turn.time, turn.session, turn.harness))
    }
    sessions = {*erasure.sessions, *forgotten.values()}
    dropped = {turn.id for turn in turns if turn.session in sessions}
    holding = {s for t, s in index.db.execute("SELECT turn, source FROM holds") if t in dropped}
    for source, session in index.db.execute("SELECT id, session FROM sources").fetchall():
        if source in holding or session in sessions:
            writer.drop_source(source)
    for turn in dropped:
        writer.empty_turn(turn)
    index.db.executemany("DELETE FROM turns WHERE id = ?", [(turn,) for turn in forgotten])
    if index.db.in_transaction:
        index.commit()
    return bool(dropped or holding)
