"""Asks git what has become of some branches: what is unmerged, unpushed or has landed."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, Optional

from recall_memory.base.checkout import TRUNKS
from recall_memory.base.git import Run

_MOST_COMMITS = 300
_NAME = r"(?!.*\.\.)[\w+][\w./+#@-]{0,200}"  # The log is not trusted to name a revision.
_LOG = [
    *("log", "-z", f"-{_MOST_COMMITS}", "--ignore-missing", "--no-show-signature"),
    *("--encoding=UTF-8", "--no-color", "--no-notes"),
]
_GRAPH = ["--decorate=full", "--decorate-refs=refs/", "--format=%H%n%P%n%D%n%s"]
_REMOTES = "refs/remotes/"
_LOCAL_TRUNKS = [f"refs/heads/{name}" for name in TRUNKS]
_REMOTE_TRUNKS = [f"--remotes=*/{name}" for name in ("HEAD", *TRUNKS)]


class _Commit(NamedTuple):
    parents: list[str]
    refs: list[str]
    title: str


class Branches:
    """One git process lists all that these branches hold beyond the remote's main branch.

    It starts at once. A second runs only if someone asks what has landed.
    """

    def __init__(self, checkout: str, names: Iterable[str]) -> None:
        self._checkout = checkout
        tips = ["HEAD", *_LOCAL_TRUNKS]
        for name in sorted({name for name in names if re.fullmatch(_NAME, name)}):
            tips += [f"refs/heads/{name}", f"--remotes=*/{name}"]
        self._run = Run(checkout, [*_LOG, *_GRAPH, *tips, "--not", *_REMOTE_TRUNKS, "--"])

    @property
    def answered(self) -> bool:
        return self._run.records() is not None

    def is_unmerged(self, branch: str) -> bool:
        """Say whether the branch exists, here or on a remote, and has commits of its own."""
        tips = self._tips(lambda ref: _branch_of(ref) == branch)
        return bool(tips - self._in_local_trunk)

    def unpushed(self, short_hash: str, title: str) -> str:
        """Return the hash that a commit has now if it is only here, or else "".

        One that was rebased is known by its title. With no remote, merging is all there is to do.
        """
        for name, commit in self._commits.items():
            is_same = name.startswith(short_hash or "?") or commit.title == title
            if is_same and name not in self._delivered:
                return name
        return ""

    @cached_property
    def landed(self) -> list[str]:
        """The titles of the main branch's latest commits, which is all that a squash leaves."""
        arguments = [*_LOG, "--format=%s", *_LOCAL_TRUNKS, *_REMOTE_TRUNKS, "--"]
        return Run(self._checkout, arguments).records() or []

    @cached_property
    def _commits(self) -> dict[str, _Commit]:
        commits = {}
        for record in self._run.records() or ():
            name, parents, refs, title = record.split("\n", 3)
            decorations = refs.replace("HEAD -> ", "").split(", ")
            commits[name] = _Commit(parents.split(), decorations, " ".join(title.split()))
        return commits

    @cached_property
    def _in_local_trunk(self) -> set[str]:
        return self._ancestors(self._tips(lambda ref: ref in _LOCAL_TRUNKS))

    @cached_property
    def _delivered(self) -> set[str]:
        # Only a remote's main branch keeps the list from running on to the first commit.
        is_whole = not all(commit.parents for commit in self._commits.values())
        has_no_remote = is_whole or len(self._commits) == _MOST_COMMITS
        pushed = self._ancestors(self._tips(lambda ref: ref.startswith(_REMOTES)))
        return pushed | self._in_local_trunk if has_no_remote else pushed

    def _tips(self, matches: Callable[[str], bool]) -> set[str]:
        return {name for name, commit in self._commits.items() if any(map(matches, commit.refs))}

    def _ancestors(self, tips: set[str]) -> set[str]:
        found, pending = set(), list(tips)
        while pending:
            name = pending.pop()
            if name in self._commits and name not in found:
                found.add(name)
                pending += self._commits[name].parents
        return found


def _branch_of(ref: str) -> Optional[str]:
    """Return the name of the branch that a full ref stands for, here or on a remote."""
    if ref.startswith(_REMOTES):
        return ref.removeprefix(_REMOTES).partition("/")[2]
    return ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None
