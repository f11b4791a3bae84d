"""Asks the projects in a scope, each through its own index and settings."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from recall_memory import harness
from recall_memory.base import config
from recall_memory.base.errors import RecallError
from recall_memory.base.paths import is_within
from recall_memory.base.project import Project, root_of
from recall_memory.base.turn import Turn
from recall_memory.search import browse, find, hindsight, misses
from recall_memory.search.filters import Filters, quoted
from recall_memory.search.find import Found, Hit
from recall_memory.search.index import Index, Message
from recall_memory.search.past import Past
from recall_memory.search.refresh import Effort
from recall_memory.search.storage import Storage

SCOPES = config.CHOICES["search_scope"]

T = TypeVar("T")


class Searcher:
    """Searches and browses a scope. The caller decides whether the global one is allowed."""

    def __init__(
        self, project: Project, scope: str, effort: Effort, storage: Storage | None = None
    ) -> None:
        self.project, self.scope, self.effort = project, scope, effort
        self.storage = storage or Storage(project)
        self.storage.project = project
        self.notices: list[str] = []
        self.warning = ""  # Why the last search's hits may not be what was asked for.

    def search(
        self, wordings: Sequence[str], filters: Filters, limit: int, *, regex: bool = False
    ) -> list[Hit]:
        def ask(past: Past) -> Found:
            index, narrowed = past.index, self.narrowed(past.index, filters)
            if regex:
                found = find.by_pattern(index, wordings[0], narrowed, limit)
            else:
                found = find.by_words(index, wordings, narrowed, limit, self.effort.session)
            return found._replace(hits=hindsight.added(found.hits, past))

        every = [("" if p is self.project else p.root, found) for p, found in self.each(ask)]
        answers = [(root, found) for root, found in every if found.hits]
        answers = [(root, found) for root, found in answers if not found.instead] or answers
        for instead in dict.fromkeys(found.instead for _, found in answers if found.instead):
            self.notices.append(f"Nothing matched as typed. These match {quoted(instead)}.")
        self.warning = _warning([found for _, found in every], [found for _, found in answers])
        hits = [hit._replace(project=root) for root, found in answers for hit in found.hits]
        return find.page(hits, limit)

    def get(self, ref: str, around: int = 0) -> list[Message]:
        """Returns what `ref` names, with `around` records or turns on each side of it."""
        failure = (
            f"Nothing is behind the ref {quoted(ref)}. Take one from a search in the same scope; "
            "if its transcript has expired, the part before the dot may still be in the log."
        )
        return self._first(lambda index: browse.by_ref(index, ref, around) or None, failure)

    def turn(self, ref: str) -> Turn:
        """Returns a turn as the log has it or, failing that, as far as the index does."""
        found = self.each(lambda past: past.turns(past.index.turns("ref = ?", [ref])))
        for _, turns in found:
            if turns:
                return turns[0]
        raise RecallError(f"The turn {quoted(ref)} has just been forgotten.")

    def messages(self, session: str, role: str, start: int, count: int) -> list[Message]:
        def ask(index: Index) -> list[Message] | None:
            return browse.conversation(index, session or self._current(index), role, start, count)

        return self._first(ask, f"There is no session {quoted(session)}. List the sessions.")

    def each(self, ask: Callable[[Past], T]) -> Iterator[tuple[Project, T]]:
        """Asks this project and then, in the global scope, the others."""
        yield self.project, self._ask(self.storage, ask)
        for root in self._other_roots() if self.scope == "global" else ():
            try:
                other = Project(root)
                if _uses_recall(other):
                    yield other, self._ask(Storage(other), ask, prefix=f"{root}: ")
            except (OSError, RecallError) as error:
                self._note(f"{root} was not searched: {error}")

    def narrowed(self, index: Index, filters: Filters) -> Filters:
        """Adds what the scope asks for."""
        filters = filters._replace(file=self._from_root(filters.file))
        if self.scope == "cwd":
            return filters._replace(folder=self.project.start)
        if self.scope == "session" and not filters.session:
            return filters._replace(session=self._current(index))
        return filters

    def _ask(self, storage: Storage, ask: Callable[[Past], T], prefix: str = "") -> T:
        answer = storage.use(self.effort, lambda index: ask(Past(storage.project, index)))
        for notice in storage.notices:
            self._note(prefix + notice)
        return answer

    def _note(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def _from_root(self, path: str) -> str:
        """Makes a path relative to the top of this checkout, as the paths in the log are."""
        if not path.startswith("..") and not os.path.isabs(path):
            return path
        top = self.project.worktree
        whole = os.path.normpath(os.path.join(self.project.start, path))
        return os.path.relpath(whole, top) if is_within(whole, top) else whole

    def _current(self, index: Index) -> str:
        """Returns the running session or, outside any, the one that was active last."""
        query = "SELECT session FROM turns WHERE author = '' ORDER BY time DESC LIMIT 1"
        return self.effort.session or index.value(query) or "-"

    def _first(self, ask: Callable[[Index], T | None], failure: str) -> T:
        for _, answer in self.each(lambda past: ask(past.index)):
            if answer is not None:
                return answer
        raise RecallError(" ".join([failure, *self.notices]))

    def _other_roots(self) -> list[str]:
        """Finds the other projects through the harnesses' sessions, as Recall keeps no list."""
        folders = set()
        for name in harness.HARNESSES:
            reader = harness.reader(name)
            try:
                folders |= {reader.launch_folder(s) for s in reader.sources(None) if not s.subagent}
            except (OSError, RecallError) as error:
                self._note(f"The sessions of {name} could not be listed: {error}")
        usable = (f for f in folders if os.path.isabs(f) and "\0" not in f)
        return sorted(set(map(root_of, usable)) - {self.project.root})


def _warning(every: list[Found], shown: list[Found]) -> str:
    if any(found.instead for found in shown):
        return ""  # A notice has said so.
    nowhere = [w for w in every[0].unmatched if all(w in found.unmatched for found in every)]
    is_weak = bool(shown) and all(found.is_weak for found in shown)
    return misses.warning(nowhere, is_weak=is_weak)


def _uses_recall(project: Project) -> bool:
    paths = (project.store.folder, os.path.join(project.root, config.FILE_NAME))
    return any(map(os.path.exists, paths))
