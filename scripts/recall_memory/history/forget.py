"""Removes turns from every file that Recall keeps, for good.

`excluded` is written first, and hides the turns at once. All else follows from it, so a purge
that is killed can simply be run again.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import (
    FORK_MARKER,
    GREETED,
    LOCAL,
    SESSIONS,
    STATE_FILE,
    SUMMARIES,
    TEAM,
    WINDOWS,
    Store,
    session_folder,
)
from recall_memory.base.turn import Turn
from recall_memory.harness import backup
from recall_memory.history import backups, format, share, trace
from recall_memory.history.capture import CURSORS
from recall_memory.history.exclusions import PURGE_PENDING, Exclusions
from recall_memory.history.log import Log
from recall_memory.history.logfile import LogFile
from recall_memory.history.selection import Criteria

_DOCUMENTS = ("context", "notes", "todo")
_WITHOUT_TEXT = {f"{LOCAL}/{name}" for name in (".gitignore", "lock", "errors.jsonl")}
_KEPT_LOCALLY = {*_WITHOUT_TEXT, CURSORS, GREETED, PURGE_PENDING, SESSIONS, WINDOWS}
_KEPT_PER_SESSION = (trace.EVENTS, FORK_MARKER, backups.FOLDER)


class Line(NamedTuple):
    file: str
    text: str


def forget(project: Project, criteria: Criteria, turns: list[Turn]) -> None:
    store = project.store
    with store.lock():
        store.save(PURGE_PENDING, {"sessions": sorted({turn.session for turn in turns})})
        exclusions = Exclusions(store)
        exclusions.add_turns(turn.ref for turn in turns)
        if criteria == Criteria(session=criteria.session):
            exclusions.add_session(criteria.session)
        if criteria == Criteria(before=criteria.before):
            exclusions.add_before(criteria.before)
        _purge(project, criteria)


def finish_interrupted(project: Project) -> None:
    with project.store.lock():
        _purge(project, Criteria())


def loose_lines(store: Store, criteria: Criteria) -> list[Line]:
    """Find the lines with the text that belong to no turn, as in notes, edits or summaries."""
    if criteria != Criteria(text=criteria.text):
        return []
    summaries = [f"{folder}/{SUMMARIES}" for folder in store.folders(SESSIONS)]
    texts = {name: store.read(name, STATE_FILE) for name in _documents(store) + summaries}
    for file in Log(store, read_only=True).own:
        outside = b"".join(data for data, entry in _pieces(file) if not entry)
        texts[file.name] = files.decode(outside)
    found = []
    for name, text in texts.items():
        lines = text.split("\n")
        found += [Line(name, lines[number]) for number in sorted(criteria.lines_in(lines))]
    return found


def _purge(project: Project, criteria: Criteria) -> None:
    store, exclusions = project.store, Exclusions(project.store)
    log = Log(store, read_only=True)
    log.readable()
    own_refs = {row.ref for file in log.own for row in file.rows()}
    # A clone that was moved has a new id, but its old file still shares turns with its log.
    published = [
        file
        for file in log.team
        if share.is_this_clones(project, file) or any(row.ref in own_refs for row in file.rows())
    ]
    for file in published + log.own + log.strays():
        _rewrite_log(file, exclusions, criteria)
    for name in _documents(store):
        _rewrite_document(store, name, exclusions, criteria)
    for path in backups.all_in(store):
        _rewrite_backup(path, exclusions)
    retelling = set(map(session_folder, store.load(PURGE_PENDING).get("sessions", [])))
    for folder in store.folders(SESSIONS):
        _clear_session(store, folder, folder in retelling, criteria)
    for name in store.names(LOCAL):
        if name not in _KEPT_LOCALLY:
            store.remove(name)
    team_names = store.names(TEAM) if TEAM in store.folders("") else []
    for name in store.names() + team_names:
        if name.endswith(files.DRAFT_SUFFIX):
            store.remove(name)
    store.remove(PURGE_PENDING)


def _pieces(file: LogFile) -> Iterator[tuple[bytes, "Turn | None"]]:
    """Yield the whole file in order: its entries, and what stands between them."""
    if not files.version(file.path):
        return
    with file.open() as content:
        for span in file.spans():
            yield content.read(span.offset - content.tell()), None
            yield content.read(len(span.data)), format.parse_head(span.data)
        yield content.read(), None


def _rewrite_log(file: LogFile, exclusions: Exclusions, criteria: Criteria) -> None:
    def kept() -> Iterator[bytes]:
        is_gone = False
        for data, entry in _pieces(file):
            if entry:
                is_gone = exclusions.is_forgotten(entry)
                yield b"" if is_gone else data
                continue
            lines = (data.lstrip(b"\r\n") if is_gone else data).splitlines(keepends=True)
            gone = criteria.lines_in(list(map(files.decode, lines)))
            for number, line in enumerate(lines):
                if number not in gone or line.strip() in format.HEADER.splitlines():
                    yield line

    if files.version(file.path):
        files.replace(file.path, kept())


def _documents(store: Store) -> list[str]:
    names = (name for name in store.names() if name.lower().lstrip(".#").startswith(_DOCUMENTS))
    return list(filter(store.is_regular, names))


def _rewrite_document(store: Store, name: str, exclusions: Exclusions, criteria: Criteria) -> None:
    """Remove the lines that hold the text or cite a forgotten turn, and keep the rest."""
    lines = store.read(name, STATE_FILE).split("\n")
    gone = criteria.lines_in(lines)
    for number, line in enumerate(lines):
        if exclusions.refs.intersection(re.findall(r"\[([^][]*)", line)):
            gone.add(number)
    if gone:
        store.write(name, "\n".join(line for at, line in enumerate(lines) if at not in gone))


def _rewrite_backup(path: str, exclusions: Exclusions) -> None:
    kept = (entry for entry in backup.entries(path) if not exclusions.is_forgotten(entry))
    try:
        files.replace(path, backups.packed(kept))
    except RecallError:
        files.remove(path)


def _clear_session(store: Store, folder: str, retells: bool, criteria: Criteria) -> None:
    """Empty a session's folder. Its summaries go too if one may retell a forgotten turn."""
    summaries = f"{folder}/{SUMMARIES}"
    retells = retells or store.exists(f"{folder}/{FORK_MARKER}")
    keeps_summaries = not retells and not criteria.found_in(store.read(summaries, STATE_FILE))
    for name in store.names(folder) + store.names(f"{folder}/{backups.FOLDER}"):
        is_kept = name.endswith((*_KEPT_PER_SESSION, ".gz"))
        if not is_kept and not (name == summaries and keeps_summaries):
            store.remove(name)
