"""Where a project's index lives, and getting at a current one whatever state it is in."""

from __future__ import annotations

import os
import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from recall_memory import __version__
from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.seal import sealed
from recall_memory.base.store import INDEX
from recall_memory.harness import sources_of
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.search import excluded
from recall_memory.search.index import FORMAT, Index
from recall_memory.search.refresh import Effort, Refresh

LOCK = f"{INDEX}/lock"
_LONGEST_WAIT = 900
DAMAGE = (sqlite3.DatabaseError, zlib.error, ValueError, LookupError, TypeError, AttributeError)
_NO_ROOM = ("readonly", "disk is full", "unable to open", "disk I/O", "locked")

T = TypeVar("T")


class UnwritableError(Exception):
    """The index cannot be kept on disk."""


class Storage:
    """Lends a current index. No file stays open between uses, since `forget` may delete it."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.notices: list[str] = []
        self._in_memory: Index | None = None
        self._name = ""

    def use(self, effort: Effort, ask: Callable[[Index], T]) -> T:
        self.notices = []
        if is_stored(self.project) and _has_a_past(self.project):
            try:
                return self._use_file(effort, ask)
            except UnwritableError as cause:
                self.notices = [f"The index cannot be written, so it was built in memory: {cause}"]
                effort = effort._replace(deadline=max(effort.deadline, time.monotonic() + 2))
        elif self.project.worktree == self.project.root:  # A worktree's settings are its own.
            with suppress(OSError, RecallError):
                self.project.store.remove(INDEX)
        return self._use_memory(effort, ask)

    def _use_memory(self, effort: Effort, ask: Callable[[Index], T]) -> T:
        gate, name = Gate(self.project), file_name(self.project)
        index, self._in_memory = self._in_memory, None  # One that fails midway is not kept.
        if index and not (name == self._name and excluded.still_holds(index, gate.exclusions)):
            index.db.close()
            index = None
        index = index or Index(":memory:")
        self._refresh(index, gate, effort, read_only=True)
        self._in_memory, self._name = index, name
        return ask(index)

    def _use_file(self, effort: Effort, ask: Callable[[Index], T]) -> T:
        store = self.project.store
        patience = min(effort.deadline - time.monotonic(), _LONGEST_WAIT)
        try:
            Exclusions(store).record()
            store.prepare()
            name = file_name(self.project, create=True)
            lock = files.locked(store.path(LOCK, create=True), patience)
        except (OSError, RecallError) as error:
            raise UnwritableError(error) from None
        with lock:
            for _ in range(3):
                try:
                    return self._ask_file(name, effort, ask)
                except DAMAGE as error:
                    if any(sign in str(error) for sign in _NO_ROOM):
                        raise UnwritableError(error) from None
                    self._clear(keep="")
        raise UnwritableError("it is damaged as soon as it is rebuilt.")

    def _ask_file(self, name: str, effort: Effort, ask: Callable[[Index], T]) -> T:
        self._clear(keep=name)
        gate = Gate(self.project)
        index = Index(self.project.store.path(name))
        try:
            self._require_agreement(index, gate.exclusions)
            self._refresh(index, gate, effort, read_only=False)
            if index.db.total_changes:  # `forget` may have run meanwhile.
                self._require_agreement(index, Exclusions(self.project.store))
            return ask(index)
        finally:
            index.db.close()

    def _require_agreement(self, index: Index, exclusions: Exclusions) -> None:
        if not excluded.still_holds(index, exclusions):
            raise sqlite3.DatabaseError("it was built under other exclusions")

    def _refresh(self, index: Index, gate: Gate, effort: Effort, *, read_only: bool) -> None:
        log = Log(self.project.store, read_only=read_only)
        self.notices += Refresh(self.project, index, gate, log, effort).run()

    def _clear(self, keep: str) -> None:
        """Removes every other index, and makes `keep` a private file. Its journal is then too."""
        store = self.project.store
        try:
            for name in store.names(INDEX):
                path = store.path(name)
                is_ordinary = os.path.isfile(path) and not os.path.islink(path)
                if name != LOCK and not (name in (keep, f"{keep}-journal") and is_ordinary):
                    store.remove(name)
            if keep:
                files.open_regular(store.path(keep, create=True), "ab").close()
        except (OSError, RecallError) as error:
            raise UnwritableError(error) from None


def is_stored(project: Project) -> bool:
    return project.config.capture_history and project.config.search_mode == "indexed"


def file_name(project: Project, *, create: bool = False) -> str:
    """Names the index by a seal, so SQLite never opens a file that came with a clone."""
    made_for = f"{project.store.folder} {FORMAT} {__version__} {project.config.redact}"
    return f"{INDEX}/{sealed(made_for, create=create)}.sqlite3"


def _has_a_past(project: Project) -> bool:
    """Says whether an agent ever worked here. If none did, a search leaves nothing behind."""
    if os.path.isdir(project.store.folder):
        return True
    try:
        return any(sources_of(project))
    except (OSError, RecallError):
        return False
