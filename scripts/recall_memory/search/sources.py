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
from recall_memory.search.filters import is_local
from recall_memory.search.index import Index


class Unread(NamedTuple):
    source: Source
    id: int  # In the index; 0 if it is new there.
    folder: str
    version: str


class Survey:
    """Paths come from the readers and from the hooks' sealed state, and never from the index."""

    def __init__(self, project: Project, index: Index) -> None:
        self.project, self.index = project, index
        self.unread: list[Unread] = []
        self.foreign: list[Unread] = []  # Another project's, in a folder with a name like ours.
        self.problems: list[str] = []
        self._unlisted: set[str] = set()
        self._owns = lru_cache(maxsize=None)(project.owns)
        self._homeless: dict[str, str] = index.recalled("homeless", {})
        self._watched = set(watched_sources(project))
        self.lost: list[int] = []
        rows = index.db.execute("SELECT harness, session, path, id, folder, version FROM sources")
        known = {row[:3]: row for row in rows}
        for source in dict.fromkeys([*self._listed(), *self._watched]):
            try:
                self._sort(source, *known.pop(key(source), ())[3:])
            except (OSError, RecallError) as error:
                self.problems.append(unreadable(source, error))
        self.lost += [row[3] for row in known.values() if row[0] not in self._unlisted]

    def _listed(self) -> Iterator[Source]:
        folders = [*self.project.folders(), *set(self._homeless.values())]
        for name in harness.HARNESSES:
            try:
                yield from harness.reader(name).sources(folders)
            except (OSError, RecallError) as error:
                self._unlisted.add(name)
                self.problems.append(f"The sessions of {name} could not be listed: {error}")

    def _sort(self, source: Source, number: int = 0, folder: str = "", seen: str = "") -> None:
        version = harness.reader(source.harness).version(source)
        is_foreign_still = version != seen and seen == not_ours(version)
        if version and version != seen and not is_foreign_still:
            folder = _folder(source)
        is_ours = self._owns(folder) or source in self._watched or source.session in self._homeless
        if version and is_ours:
            if version != seen:
                self.unread.append(Unread(source, number, folder, version))
        elif not is_foreign_still:
            self.lost += [number] if number else []
            self.foreign += [Unread(source, 0, folder, not_ours(version))] if version else []


def key(source: Source) -> tuple[str, str, str]:
    """How the index names a source. SQLite takes no lone surrogates, which a path may have."""
    name, session, path, _ = source
    if path.isascii() and session.isascii():
        return name, session, path
    return name, json.dumps(session)[1:-1], json.dumps(path)


def not_ours(version: str) -> str:
    return f"not ours at {version}"


def unreadable(source: Source, error: Exception) -> str:
    from recall_memory.history.trace import describe

    return f"Session {source.session} ({source.harness}) could not be read: {describe(error)}"


def newest_first(unread: list[Unread], current: str) -> list[Unread]:
    """The running session leads, and a session's subagents follow it."""
    changed: dict[str, float] = {current: float("inf")}
    for source, *_ in unread:
        with suppress(OSError, RecallError):  # Reading it will tell.
            modified = harness.reader(source.harness).modified(source)
            changed[source.session] = max(changed.get(source.session, 0), modified)
    return sorted(unread, key=lambda u: (-changed.get(u.source.session, 0), u.source.subagent))


def homeless_sessions(index: Index, project: Project) -> dict[str, str]:
    """The project's sessions whose folder has gone, as a worktree does, with that folder."""
    query = "SELECT DISTINCT folder FROM turns WHERE author = ''"
    gone = [f for f in index.column(query) if is_local(f) and not os.path.exists(f)]
    query = "SELECT DISTINCT session FROM turns WHERE folder = ? AND author = ''"
    return {s: f for f in gone if not project.owns(f) for s in index.column(query, f)}


def _folder(source: Source) -> str:
    folder = harness.reader(source.harness).launch_folder(source)
    return folder.encode("utf-8", "replace").decode() if isinstance(folder, str) else ""
