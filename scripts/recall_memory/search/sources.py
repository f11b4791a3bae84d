"""Which transcripts are the project's, and which of them hold more than the index does."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.harness.protocol import Source
from recall_memory.history.capture import watched_sources
from recall_memory.history.trace import describe
from recall_memory.search.filters import is_local
from recall_memory.search.index import Index


class Transcript(NamedTuple):
    source: Source
    id: int = 0  # In the index; 0 if it is new there.
    folder: str = ""
    version: str = ""
    cursor: str = "{}"  # As JSON.


class Survey:
    """Compares the transcripts with the index. Paths never come from the index itself."""

    def __init__(self, project: Project, index: Index) -> None:
        self.project = project
        self.unread: list[Transcript] = []
        self.foreign: list[Transcript] = []  # Another project's, in a folder with a name like ours.
        self.problems: list[str] = []
        self._unlisted: set[str] = set()
        self._owns = lru_cache(maxsize=None)(project.owns)
        self._folder_gone: dict[str, str] = index.state("folder gone", {})
        self._watched = set(watched_sources(project))
        self.lost: list[int] = []  # The ids of those that have expired, or are ours no longer.
        known = {}
        query = "SELECT harness, session, path, id, folder, version, cursor FROM sources"
        for name, session, path, *stored in index.db.execute(query):
            known[name, session, path] = Transcript(Source(name, session, path), *stored)
        for source in dict.fromkeys([*self._listed(), *self._watched]):
            try:
                self._sort(known.pop(key(source), Transcript(source))._replace(source=source))
            except (OSError, RecallError) as error:
                self.problems.append(unreadable(source, error))
        self.lost += [old.id for old in known.values() if old.source.harness not in self._unlisted]

    def _listed(self) -> Iterator[Source]:
        folders = [*self.project.folders(), *set(self._folder_gone.values())]
        for name in harness.HARNESSES:
            try:
                yield from harness.reader(name).sources(folders)
            except (OSError, RecallError) as error:
                self._unlisted.add(name)
                self.problems.append(f"The sessions of {name} could not be listed: {error}")

    def _sort(self, known: Transcript) -> None:
        source, folder = known.source, known.folder
        version = harness.reader(source.harness).version(source)
        foreign_version = f"not ours at {version}"  # Never equal to a version that was read.
        if version and known.version not in (version, foreign_version):
            folder = _folder(source)
        is_ours = self._owns(folder) or source in self._watched
        if version and (is_ours or source.session in self._folder_gone):
            if version != known.version:
                self.unread.append(known._replace(folder=folder, version=version))
        elif known.version != foreign_version:
            if known.id:
                self.lost.append(known.id)
            if version:
                self.foreign.append(Transcript(source, folder=folder, version=foreign_version))


def key(source: Source) -> tuple[str, str, str]:
    """Names a source for the index. SQLite takes no lone surrogates, which a path may have."""
    return source.harness, json.dumps(source.session)[1:-1], json.dumps(source.path)


def unreadable(source: Source, error: Exception) -> str:
    return f"Session {source.session} ({source.harness}) could not be read: {describe(error)}"


def newest_first(unread: list[Transcript], current: str) -> list[Transcript]:
    """Sorts transcripts with the running session first, and subagents after their session."""
    changed: dict[str, float] = {current: float("inf")}
    for source, *_ in unread:
        with suppress(OSError, RecallError):  # Reading it will tell.
            modified = harness.reader(source.harness).modified(source)
            changed[source.session] = max(changed.get(source.session, 0), modified)
    return sorted(unread, key=lambda u: (-changed.get(u.source.session, 0), u.source.subagent))


def with_folder_gone(index: Index, project: Project) -> dict[str, str]:
    """Maps each of the project's sessions whose folder has gone, as a worktree does, to it."""
    query = "SELECT DISTINCT folder FROM turns WHERE author = ''"
    gone = [f for f in index.column(query) if is_local(f) and not os.path.exists(f)]
    query = "SELECT DISTINCT session FROM turns WHERE folder = ? AND author = ''"
    return {s: f for f in gone if not project.owns(f) for s in index.column(query, f)}


def _folder(source: Source) -> str:
    folder = harness.reader(source.harness).launch_folder(source)
    return folder.encode("utf-8", "replace").decode() if isinstance(folder, str) else ""
