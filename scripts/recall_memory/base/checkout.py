"""Reads what a checkout's `.git` files tell. Git is run only where it keeps a reftable."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from recall_memory.base import files, paths, user
from recall_memory.base.errors import RecallError

TRUNKS = ("main", "master", "develop", "trunk")
_REFLOG_BYTES = 256_000
_BARE_PARTS = ("worktrees", "objects", "HEAD")
_REFTABLE_HEAD = "refs/heads/.invalid"
_LIST_REFLOG = "log -g -2000 --no-show-signature --date=unix --format=%H%x20%gd%x20%gs HEAD --"
_SWITCH = r"(?m)^(\w+) (\w+) .* (\d{1,12}) \S+\tcheckout: moving from (\S+) to (\S+)"


class Switch(NamedTuple):
    time: int
    old: str  # A branch, or "" for a detached head.
    new: str


def upwards(start: str) -> Iterator[str]:
    """Yield `start` and the folders above it, stopping short of the home folder and the root."""
    home = paths.real(user.home())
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


def git_dir(checkout: str) -> str:
    path = os.path.join(checkout, ".git")
    return path if os.path.isdir(path) else _pointer(checkout, ".git") or path


def repository(checkout: str) -> str:
    """Return the git folder that the checkout shares with the other worktrees."""
    return repository_of_linked(checkout) or git_dir(checkout)


def repository_of_linked(checkout: str) -> str:
    """Return the repository of which `checkout` is a linked worktree, or ""."""
    own = git_dir(checkout)
    common = _pointer(own, "commondir")
    # Anyone can ship a `.git` file; a real worktree is also named by its repository.
    is_registered = os.path.dirname(own) == os.path.join(common, "worktrees")
    if common and is_registered and os.path.dirname(_pointer(own, "gitdir")) == checkout:
        return common
    return ""


def linked(repository: str) -> list[str]:
    """List a repository's linked worktrees."""
    registry = os.path.join(repository, "worktrees")
    if not repository or not os.path.isdir(registry):
        return []
    names = sorted(os.listdir(registry))
    links = (_pointer(os.path.join(registry, name), "gitdir") for name in names)
    return [os.path.dirname(link) for link in links if link]


def is_bare(folder: str) -> bool:
    """Tell whether `folder` is itself a repository with linked worktrees."""
    return all(os.path.exists(os.path.join(folder, name)) for name in _BARE_PARTS)


def is_vacated(folder: str) -> bool:
    """Tell whether `folder` is gone, or holds only hidden files that some tool left there."""
    if not os.path.isdir(folder) or os.path.islink(folder):
        return True
    try:
        return all(name[0] == "." and name != ".git" for name in os.listdir(folder))
    except OSError:
        return False


def creation_mark(folder: str) -> str:
    """Return a mark of the repository and the place in it that a rename keeps, or ""."""
    checkout = top(folder)
    # Git writes this file once, when it creates the repository.
    created = files.version(_git_file(folder, "description"))
    return f"{created} {os.path.relpath(folder, checkout)}" if created else ""


def branch(folder: str) -> str:
    """Return the branch that is checked out, or ""."""
    head = _first_line(_git_file(folder, "HEAD")).removeprefix("ref: ")
    if head == _REFTABLE_HEAD:
        head = _ask_git(folder, head_version(folder), "symbolic-ref", "--quiet", "HEAD").strip()
    return head.partition("refs/heads/")[2] if head.isprintable() else ""


def switches(folder: str) -> list[Switch]:
    """List the latest changes of branch, oldest first."""
    return [
        Switch(int(seconds), _branch_named(old, commits), _branch_named(new, commits))
        for *commits, seconds, old, new in re.findall(_SWITCH, _reflog(folder))
    ]


def head_version(folder: str) -> str:
    """Return a mark that changes with each commit, checkout, push, fetch or deleted branch."""
    own = _git_file(folder)
    if not own:
        return ""
    common = _pointer(own, "commondir") or own
    watched = [os.path.join(own, "logs", "HEAD"), os.path.join(own, "index")]
    watched.append(os.path.join(own, "reftable", "tables.list"))
    watched += [os.path.join(common, name) for name in ("packed-refs", "reftable")]
    # Git writes a ref by renaming a file, which changes the time of its folder.
    watched += sorted(place for place, _, _ in os.walk(os.path.join(common, "refs")))
    return " ".join(map(files.version, watched))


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


def _reflog(folder: str) -> str:
    if version := _reftable_version(folder):
        return _reflog_from_git(folder, version)
    try:
        with files.open_regular(_git_file(folder, "logs", "HEAD")) as file:
            file.seek(max(os.fstat(file.fileno()).st_size - _REFLOG_BYTES, 0))
            return file.read().decode("utf-8", "replace")
    except (OSError, ValueError, RecallError):
        return ""


def _reflog_from_git(folder: str, version: str) -> str:
    """Return the reflog in the form of its file."""
    listed = _ask_git(folder, version, *_LIST_REFLOG.split())
    lines, previous = [], "0"
    for commit, seconds, message in reversed(re.findall(r"(\w+) HEAD@\{(\d+)\} (.*)", listed)):
        lines.append(f"{previous} {commit} - {seconds} +0000\t{message}")
        previous = commit
    return "\n".join(lines)


def _reftable_version(folder: str) -> str:
    return files.version(_git_file(folder, "reftable", "tables.list"))


@lru_cache(maxsize=16)
def _ask_git(folder: str, version: str, *arguments: str) -> str:
    """Run git, once for each `version` of a reftable, which only git can read."""
    from recall_memory.base import git

    return git.Run(folder, arguments).text() or ""


def _branch_named(name: str, commits: list[str]) -> str:
    """Return `name`, or "" if it names a commit and not a branch."""
    is_hash = len(name) >= 7 and any(commit.startswith(name) for commit in commits)
    return "" if is_hash or name == "HEAD" or "~" in name or "^" in name else name


def _git_file(folder: str, *name: str) -> str:
    """Return the path of one of git's own files, or "" outside a checkout."""
    checkout = top(folder)
    return os.path.join(git_dir(checkout), *name) if checkout else ""


def _pointer(folder: str, name: str) -> str:
    target = _first_line(os.path.join(folder, name)).removeprefix("gitdir: ")
    return paths.real(os.path.join(folder, target)) if target else ""


def _first_line(path: str) -> str:
    try:
        line = files.read_text(path, 4096).partition("\n")[0].strip()
    except (OSError, RecallError):
        return ""
    return line if line.isprintable() else ""
