"""The unfinished work that is still open now, given what the checkout shows."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import cache

from recall_memory.base import checkout, git
from recall_memory.base.checkout import TRUNKS
from recall_memory.briefing.branches import Branches
from recall_memory.memory import thread
from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.outline import Commit
from recall_memory.memory.state import Memory

_SOURCE_FILE = r"[\w@.-][\w@./-]*\.[a-z]{1,4}"


def still_open(memory: Memory, worktree: str) -> list[Item]:
    """Return the threads that neither a later turn nor the checkout has closed, oldest first.

    With "" for `worktree`, git is not run.
    """
    state = git.start_reading(worktree) if worktree else git.GitState
    return Survey(memory, worktree, state).open_threads()


class Survey:
    """Sets git to work beside the caller, if any thread depends on its answer."""

    def __init__(
        self, memory: Memory, worktree: str, state: Callable[[], git.GitState], session: str = ""
    ) -> None:
        self._memory, self._worktree, self._state = memory, worktree, state
        self._threads = memory.standing(ItemKind.THREAD, session)
        self._branch = checkout.branch(worktree) if worktree else ""
        self._top_of, self._branch_in = cache(checkout.top), cache(checkout.branch)
        asked = {item.branch for item in self._threads if self._needs_branches(item)}
        is_asking = bool(worktree and asked and checkout.top(worktree))
        self._branches = Branches(worktree, asked) if is_asking else None

    @property
    def is_informed(self) -> bool:
        """Whether the checkout can tell. One with no commit, or no git, closes nothing."""
        has_commits = bool(self._worktree and self._state().commits)
        return has_commits and (not self._branches or self._branches.answered)

    def open_threads(self) -> list[Item]:
        if not self.is_informed:
            return self._threads
        return [now for now in map(self._as_it_stands, self._threads) if now]

    def has(self, path: str) -> bool:
        """Whether a file is in the checkout, or the checkout cannot tell."""
        return not self.is_informed or os.path.isfile(os.path.join(self._worktree, path))

    def _as_it_stands(self, item: Item) -> Item | None:
        stage = thread.stage(item)
        if item.confirmed:
            return item
        if stage == thread.EDITS:
            return self._uncommitted(item)
        if thread.is_failure(item) and self._has_lost_its_file(item):
            return None
        if not (self._branches and self._needs_branches(item)):
            return item
        if stage == thread.COMMIT:
            return self._unpushed(item, self._branches)
        return None if self._is_over(item, self._branches) else item

    def _needs_branches(self, item: Item) -> bool:
        """Work on a branch that is checked out, here or in its own worktree, goes on."""
        if stage := thread.stage(item):
            return stage != thread.EDITS
        if not self._worktree or item.branch in ("", self._branch, *TRUNKS):
            return False
        return self._branch_in(self._other_worktree(item) or self._worktree) != item.branch

    def _is_over(self, item: Item, branches: Branches) -> bool:
        """Whether its branch was merged, squashed onto the main branch or deleted."""
        if item.branch not in ("", *TRUNKS) and not branches.is_unmerged(item.branch):
            return True
        numbers = [
            re.escape(other.details["number"])
            for other in self._threads
            if thread.stage(other) == thread.PULL_REQUEST
            if other is item or (other.branch == item.branch and item.branch not in TRUNKS)
        ]
        mark = rf"\([#!]{numbers[-1]}\)$|^Merge pull request #{numbers[-1]} " if numbers else ""
        return bool(mark) and any(re.search(mark, title) for title in branches.landed)

    def _unpushed(self, item: Item, branches: Branches) -> Item | None:
        title = item.details["title"]
        now = branches.unpushed(item.details["hash"], title)
        if not now or (item.branch not in TRUNKS and _has_landed(title, branches)):
            return None
        return item._replace(text=thread.as_commit(Commit(now[:7], title, item.ref)))

    def _uncommitted(self, item: Item) -> Item | None:
        if self._other_worktree(item):
            return item
        top = self._top_of(self._worktree)
        paths = [os.path.join(self._worktree, path) for path in item.details["paths"]]
        there = {
            os.path.relpath(p, top).replace(os.sep, "/"): p for p in paths if os.path.isfile(p)
        }
        unknown = [name for name, path in there.items() if not checkout.tracks(path)]
        dirty = {*self._state().changed, *git.untracked(top, unknown)}
        left = [name for name in there if name in dirty]
        return item._replace(text=thread.as_edits(left)) if left else None

    def _has_lost_its_file(self, failure: Item) -> bool:
        """Whether every file that the command named is gone, wherever it may have been run."""
        outline = self._memory.outlines.get((failure.session, failure.author))
        roots = [self._worktree, outline.folder if outline else self._worktree]
        places = [
            os.path.join(root, folder, name)
            for _, words, _, folder, *_ in failure.details["steps"]
            for name in (word.partition("::")[0] for word in words)
            if re.fullmatch(_SOURCE_FILE, name) and "/" in name
            for root in roots
        ]
        return bool(places) and not any(map(os.path.exists, places))

    def _other_worktree(self, item: Item) -> str:
        """Return the linked worktree that the item's session ran in, if that is still there."""
        outline = self._memory.outlines.get((item.session, item.author))
        if not (outline and os.path.isabs(outline.folder) and os.path.isdir(outline.folder)):
            return ""
        top = self._top_of(outline.folder)
        return top if top != self._top_of(self._worktree) else ""


def _has_landed(title: str, branches: Branches) -> bool:
    return any(landed == title or landed.startswith(f"{title} (") for landed in branches.landed)
