"""The one list of a project's transcripts, which search reads and `forget` looks through."""

import json
import os
from collections.abc import Iterable
from functools import cache, lru_cache

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.harness.protocol import Source
from recall_memory.history.watchlist import watched_sources

Key = tuple[str, str, str]


class Sources:
    """`folder_gone` is what `with_folder_gone` returned."""

    def __init__(self, project: Project, folder_gone: dict[str, str]) -> None:
        self.unlisted: dict[str, Exception] = {}  # Why, for each harness that could not be asked.
        self._owns = lru_cache(maxsize=None)(project.owns)
        self._folder_gone = folder_gone
        self._watched = set(watched_sources(project))
        folders = [*project.folders(), *set(folder_gone.values())]
        listed: list[Source] = []
        for name in harness.HARNESSES:
            try:
                listed += harness.reader(name).sources(folders)
            except (OSError, RecallError) as error:
                self.unlisted[name] = error
        self.candidates = list(dict.fromkeys([*listed, *self._watched]))

    def is_ours(self, source: Source, launched_in: str) -> bool:
        is_known = source in self._watched or source.session in self._folder_gone
        return is_known or self._owns(launched_in)


def with_folder_gone(project: Project, folders: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Of these sessions with their folders, keep those whose folder has gone, as worktrees do."""

    @cache
    def has_gone(folder: str) -> bool:
        # A cloned log could name a network share, which must not be looked at.
        is_local = os.path.isabs(folder) and not folder.replace("\\", "/").startswith("//")
        return (
            is_local
            and (not os.path.exists(folder) or project.has_left(folder))
            and not project.owns(folder)
        )

    return {session: folder for session, folder in folders if has_gone(folder)}


def launch_folder(source: Source) -> str:
    folder = harness.reader(source.harness).launch_folder(source)
    return folder.encode("utf-8", "replace").decode() if isinstance(folder, str) else ""


def key(source: Source) -> Key:
    """Name a source for the index. SQLite takes no lone surrogates, which a path may have."""
    return source.harness, json.dumps(source.session)[1:-1], json.dumps(source.path)
