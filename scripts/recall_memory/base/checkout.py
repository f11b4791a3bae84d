"""What a checkout's `.git` files tell, without running git."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from recall_memory.base import files
from recall_memory.base.errors import RecallError

_REFLOG_BYTES = 256_000


class Switch(NamedTuple):
    time: int
    old: str  # A branch, or "" for a detached head.
    new: str


def upwards(start: str) -> Iterator[str]:
    """`start` and the folders above it, stopping short of the home folder and the root."""
    home = os.path.realpath(os.path.expanduser("~"))
    folder = start
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if home in (folder, parent) or parent == os.path.dirname(parent):
            return
        folder = parent


def top(folder: str) -> str:
    """The checkout that `folder` lies in, or ""."""
    return next((up for up in upwards(folder) if os.path.lexists(os.path.join(up, ".git"))), "")


def in_main_checkout(folder: str) -> str:
    """The same place in the main checkout, if `folder` is in a linked worktree."""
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
    """The same place as `folder` in each linked worktree."""
    main = top(folder)
    registry = os.path.join(_git_dir(main), "worktrees")
    if not main or not os.path.isdir(registry):
        return []
    links = (_pointer(os.path.join(registry, name), "gitdir") for name in os.listdir(registry))
    inside = os.path.relpath(folder, main)
    return [os.path.normpath(os.path.join(os.path.dirname(link), inside)) for link in links if link]


def branch(folder: str) -> str:
    """The branch that is checked out, or ""."""
    checkout = top(folder)
    head = _first_line(os.path.join(_git_dir(checkout), "HEAD")) if checkout else ""
    return head.partition("ref: refs/heads/")[2]


def switches(folder: str) -> list[Switch]:
    """The latest changes of branch, oldest first."""
    checkout = top(folder)
    try:
        with files.open_regular(os.path.join(_git_dir(checkout), "logs", "HEAD")) as file:
            file.seek(max(os.fstat(file.fileno()).st_size - _REFLOG_BYTES, 0))
            lines = file.read().decode("utf-8", "replace").split("\n") if checkout else []
    except (OSError, ValueError, RecallError):
        return []
    found = []
    for stamp, _, move in (line.partition("\tcheckout: moving from ") for line in lines):
        old, _, new = move.partition(" to ")
        if new and (seconds := "".join(stamp.split()[-2:-1])).isdecimal():
            commits = stamp.split()[:2]
            old, new = ("" if _is_commit(name, commits) else name for name in (old, new))
            found.append(Switch(int(seconds[:12]), old, new))
    return found


def head_version(folder: str) -> str:
    """Changes with each commit, checkout, reset or merge."""
    checkout = top(folder)
    return files.version(os.path.join(_git_dir(checkout), "logs", "HEAD")) if checkout else ""


def _is_commit(name: str, commits: list[str]) -> bool:
    is_hash = len(name) >= 7 and any(commit.startswith(name) for commit in commits)
    return is_hash or name == "HEAD" or "~" in name or "^" in name


def tracks(path: str) -> bool:
    """Whether git's index names `path`. One that abbreviates its paths (version 4) can hide it."""
    checkout = top(os.path.dirname(path)) if os.path.exists(path) else ""
    if not checkout:
        return False
    name = os.fsencode(os.path.relpath(path, checkout).replace(os.sep, "/"))
    try:
        with files.open_regular(os.path.join(_git_dir(checkout), "index")) as index:
            return name + b"\0" in index.read()
    except (OSError, RecallError):
        return False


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
