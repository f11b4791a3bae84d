"""Reads what a checkout's `.git` files tell, without running git."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from recall_memory.base import files, user
from recall_memory.base.errors import RecallError

_REFLOG_BYTES = 256_000
_SWITCH = r"(?m)^(\w+) (\w+) .* (\d{1,12}) \S+\tcheckout: moving from (\S+) to (\S+)"


class Switch(NamedTuple):
    time: int
    old: str  # A branch, or "" for a detached head.
    new: str


def upwards(start: str) -> Iterator[str]:
    """Yield `start` and the folders above it, stopping short of the home folder and the root."""
    home = os.path.realpath(user.home())
    folder = start
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if home in (folder, parent) or parent == os.path.dirname(parent):
            return
        folder = parent


def top(folder: str) -> str:
    """Return the checkout that `folder` lies in, or ""."""
    return next((up for up in upwards(folder) if os.path.lexists(os.path.join(up, ".git"))), "")


def in_main_checkout(folder: str) -> str:
    """Return the same place in the main checkout, if `folder` is in a linked worktree."""
    worktree = top(folder)
    if not worktree:
        return folder
    git_dir = _git_dir(worktree)
    common = _pointer(git_dir, "commondir")
    # Anyone can ship a `.git` file; a real worktree is also named by its repository.
    if not common or os.path.dirname(_pointer(git_dir, "gitdir")) != worktree:
        return folder
    main = os.path.dirname(common)
    if _git_dir(main) != common:
        return folder  # A bare repository has no main checkout.
    return os.path.normpath(os.path.join(main, os.path.relpath(folder, worktree)))


def linked_worktrees(folder: str) -> list[str]:
    """Return the same place as `folder` in each linked worktree."""
    main = top(folder)
    registry = os.path.join(_git_dir(main), "worktrees")
    if not main or not os.path.isdir(registry):
        return []
    links = (_pointer(os.path.join(registry, name), "gitdir") for name in os.listdir(registry))
    inside = os.path.relpath(folder, main)
    return [os.path.normpath(os.path.join(os.path.dirname(link), inside)) for link in links if link]


def branch(folder: str) -> str:
    """Return the branch that is checked out, or ""."""
    return _first_line(_git_file(folder, "HEAD")).partition("ref: refs/heads/")[2]


def switches(folder: str) -> list[Switch]:
    """List the latest changes of branch, oldest first."""
    try:
        with files.open_regular(_git_file(folder, "logs", "HEAD")) as file:
            file.seek(max(os.fstat(file.fileno()).st_size - _REFLOG_BYTES, 0))
            reflog = file.read().decode("utf-8", "replace")
    except (OSError, ValueError, RecallError):
        return []
    return [
        Switch(int(seconds), _branch_named(old, commits), _branch_named(new, commits))
        for *commits, seconds, old, new in re.findall(_SWITCH, reflog)
    ]


def head_version(folder: str) -> str:
    """Return a mark that changes with each commit, checkout, reset or merge."""
    return files.version(_git_file(folder, "logs", "HEAD"))


def tracks(path: str) -> bool:
    """Tell whether git's index names `path`. One that abbreviates paths (version 4) can hide it."""
    checkout = top(os.path.dirname(path))
    if not (checkout and os.path.exists(path)):
        return False
    name = os.fsencode(os.path.relpath(path, checkout).replace(os.sep, "/"))
    try:
        with files.open_regular(_git_file(checkout, "index")) as index:
            return name + b"\0" in index.read()
    except (OSError, RecallError):
        return False


def _branch_named(name: str, commits: list[str]) -> str:
    """Return `name`, or "" if it names a commit and not a branch."""
    is_hash = len(name) >= 7 and any(commit.startswith(name) for commit in commits)
    return "" if is_hash or name == "HEAD" or "~" in name or "^" in name else name


def _git_file(folder: str, *name: str) -> str:
    """Return the path of one of git's own files, or "" outside a checkout."""
    checkout = top(folder)
    return os.path.join(_git_dir(checkout), *name) if checkout else ""


def _git_dir(checkout: str) -> str:
    path = os.path.join(checkout, ".git")
    return path if os.path.isdir(path) else _pointer(checkout, ".git") or path


def _pointer(folder: str, name: str) -> str:
    target = _first_line(os.path.join(folder, name)).removeprefix("gitdir: ")
    return os.path.realpath(os.path.join(folder, target)) if target else ""


def _first_line(path: str) -> str:
    try:
        line = files.read_text(path, 4096).partition("\n")[0].strip()
    except (OSError, RecallError):
        return ""
    return line if line.isprintable() else ""
