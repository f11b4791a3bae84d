"""Erases from the log and the files beside it. Running any of this twice is harmless.

The exclusions are written first, and hide the turns at once. The rest follows from them.
"""

import re
from collections.abc import Iterator
from functools import partial

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import (
    FORK_MARKER,
    GREETED,
    INDEX,
    LOCAL,
    SESSIONS,
    SUMMARIES,
    TEAM,
    WINDOWS,
    session_folder,
)
from recall_memory.base.turn import Turn
from recall_memory.harness import backup
from recall_memory.history import (
    backups,
    corrections,
    format,
    notes,
    share,
    trace,
    watchlist,
)
from recall_memory.history.copies import Copies, Copy
from recall_memory.history.erasure import PENDING, Erasure, line_mark
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.gate import without_generated_titles
from recall_memory.history.log import Log
from recall_memory.history.selection import Criteria, Selection, summary_lines

_WITHOUT_TEXT = {f"{LOCAL}/{name}" for name in (".gitignore", "lock", "errors.jsonl")}
_KEPT_LOCALLY = {*_WITHOUT_TEXT, watchlist.CURSORS, GREETED, INDEX, PENDING, SESSIONS, WINDOWS}
_KEPT_PER_SESSION = (trace.EVENTS, FORK_MARKER, backups.FOLDER)
_REF = r"(?<!\w)[0-9a-z]{8}(?!\w)"


def plan(chosen: Selection) -> Erasure:
    criteria = chosen.criteria
    is_whole_session = criteria == Criteria(session=criteria.session)
    whole_sessions = frozenset([criteria.session] if is_whole_session else [])
    return Erasure(
        refs=frozenset(turn.ref for turn in chosen.turns),
        sessions=whole_sessions.union(turn.session for turn in chosen.turns),
        lines=frozenset(line_mark(*line) for line in chosen.lines),
        whole_sessions=whole_sessions,
        before=criteria.before if criteria == Criteria(before=criteria.before) else "",
        by_text=bool(criteria.text),
    )


def exclude(project: Project, erasure: Erasure) -> None:
    exclusions = Exclusions(project.store)
    exclusions.add_turns(erasure.refs)
    exclusions.add_before(erasure.before)
    for session in sorted(erasure.whole_sessions):
        exclusions.add_session(session)


def from_logs(project: Project, erasure: Erasure) -> None:
    store, exclusions = project.store, Exclusions(project.store)
    if not (erasure.refs or erasure.lines):
        return
    copies, log = Copies(store), Log(store, read_only=True)
    log.readable()
    own_refs = {row.ref for file in log.own for row in file.rows()}
    # A clone that was moved has a new id, but its old file still shares turns with its log.
    published = [
        file.name
        for file in log.team
        if share.is_this_clones(project, file) or any(row.ref in own_refs for row in file.rows())
    ]
    holding = {file.name for file in log.own if file.table().rows_of(erasure.refs)}
    for copy in copies.understood(published) + copies.logs:
        if copy.name in holding or _would_change(copy, exclusions, erasure):
            copy.replace(kept for _, kept in _kept_pieces(copy, exclusions, erasure))


def from_documents(project: Project, erasure: Erasure) -> None:
    """Remove the lines that hold the text or name a forgotten turn, and keep the rest."""
    refs = Exclusions(project.store).refs
    for document in Copies(project.store).documents:
        lines = document.lines()
        kept = [
            line
            for line in lines
            if refs.isdisjoint(re.findall(_REF, line))
            and not erasure.erases_line(document.name, line)
        ]
        if kept != lines:
            document.replace(["\n".join(kept).encode()])


def from_corrections(project: Project, erasure: Erasure) -> None:
    is_erased = partial(erasure.erases_line, corrections.CORRECTIONS)
    corrections.erase(project.store, Exclusions(project.store), is_erased)
    notes.unpin_missing(project)


def from_backups(project: Project, erasure: Erasure) -> None:
    exclusions = Exclusions(project.store)
    for session in erasure.whole_sessions:
        project.store.remove(f"{session_folder(session)}/{backups.FOLDER}")
    for path in backups.all_in(project.store) if erasure.refs or erasure.before else ():
        kept = (entry for entry in backup.entries(path) if not exclusions.is_forgotten(entry))
        try:
            files.replace(path, backups.packed(_untitled(entry, erasure) for entry in kept))
        except RecallError:
            files.remove(path)


def from_session_folders(project: Project, erasure: Erasure) -> None:
    """Empty them. Summaries go too if one may retell a forgotten turn."""
    store, retelling = project.store, set(map(session_folder, erasure.sessions))
    for folder in store.folders(SESSIONS):
        summaries = f"{folder}/{SUMMARIES}"
        lines = summary_lines(store, summaries)
        retells = folder in retelling or store.exists(f"{folder}/{FORK_MARKER}")
        retells = retells or any(erasure.erases_line(summaries, line) for line in lines)
        for name in store.names(folder) + store.names(f"{folder}/{backups.FOLDER}"):
            is_kept = name.endswith((*_KEPT_PER_SESSION, ".gz"))
            if not is_kept and (retells or name != summaries):
                store.remove(name)


def from_derived_files(project: Project, erasure: Erasure) -> None:
    """Delete drafts, and all in `.local/` that is not known to be free of text or seen to."""
    if erasure.whole_sessions and not (erasure.refs or erasure.by_text or erasure.before):
        return  # A session opted out before it had a turn.
    store = project.store
    for name in store.names(LOCAL):
        if name not in _KEPT_LOCALLY:
            store.remove(name)
    team_names = store.names(TEAM) if TEAM in store.folders("") else []
    for name in store.names() + team_names:
        if name.endswith(files.DRAFT_SUFFIX):
            store.remove(name)


def from_cursors(project: Project, erasure: Erasure) -> None:
    watchlist.note_erasure(project, erasure.sessions)


def _would_change(log: Copy, exclusions: Exclusions, erasure: Erasure) -> bool:
    """Returning closes the half-read log, which Windows could not replace otherwise."""
    return any(kept != data for data, kept in _kept_pieces(log, exclusions, erasure))


def _kept_pieces(
    log: Copy, exclusions: Exclusions, erasure: Erasure
) -> Iterator[tuple[bytes, bytes]]:
    """Yield each piece of a log with what is left of it."""
    is_gone = False
    for data, head in log.pieces():
        if head:
            is_gone = exclusions.is_forgotten(head)
            yield data, b"" if is_gone else _entry_without_titles(data, head, erasure)
            continue
        lines = (data.lstrip(b"\r\n") if is_gone else data).splitlines(keepends=True)
        yield data, b"".join(line for line in lines if _stays(log, line, erasure))


def _stays(log: Copy, line: bytes, erasure: Erasure) -> bool:
    is_structure = line.strip() in format.HEADER.splitlines()
    return is_structure or not erasure.erases_line(log.name, files.decode(line))


def _entry_without_titles(data: bytes, head: Turn, erasure: Erasure) -> bytes:
    entry = format.parse(data) if head.session in erasure.sessions else None
    if entry and (untitled := without_generated_titles(entry)) != entry:
        return format.render(untitled)[:-1] if untitled.events else b""
    return data


def _untitled(entry: Turn, erasure: Erasure) -> Turn:
    return without_generated_titles(entry) if entry.session in erasure.sessions else entry
