"""Finds the one folder whose memory all worktrees of a repository share."""

import os
import re
from contextlib import suppress

from recall_memory.base import checkout, files, paths, user
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import TEAM, Store

_MAX_BYTES = 1_000_000
_SUBPROJECTS = "recall"  # In a bare repository, this keeps their names apart from git's own.


class BareStore(Store):
    """A store in a bare repository. The team's files lie in the worktree, where git sees them."""

    def __init__(self, folder: str, root: str, in_worktree: Store) -> None:
        super().__init__(folder, root)
        self._in_worktree = in_worktree

    def path(self, name: str, *, create: bool = False) -> str:
        if name.partition("/")[0] == TEAM:
            return self._in_worktree.path(name, create=create)
        return super().path(name, create=create)


def shared_root(folder: str) -> str:
    """Return the same place in the main checkout or, lacking one, in the repository's folder."""
    worktree = checkout.top(folder)
    repository = checkout.repository_of_linked(worktree) if worktree else ""
    if not repository:
        return folder
    if main := _main_checkout(repository):
        return paths.moved(folder, worktree, main)
    if folder == worktree:
        return repository
    return paths.moved(folder, worktree, os.path.join(repository, _SUBPROJECTS))


def linked(root: str) -> list[str]:
    """Return the same place as a shared root in each linked worktree."""
    if repository := bare_repository(root):
        top = root if root == repository else os.path.join(repository, _SUBPROJECTS)
    else:
        top = checkout.top(root)
        repository = checkout.repository(top) if top else ""
    return [paths.moved(root, top, worktree) for worktree in checkout.linked(repository)]


def bare_repository(root: str) -> str:
    """Return the repository in whose own folder a shared root lies, or ""."""
    if checkout.is_bare(root):
        return root
    above = root.rpartition(f"{os.sep}{_SUBPROJECTS}{os.sep}")[0]
    return above if above and checkout.is_bare(above) else ""


def repository_apart(folder: str) -> str:
    """Return the repository if it is bare, a submodule's or separate, and else ""."""
    top = checkout.top(folder)
    repository = checkout.repository(top) if top else ""
    return "" if _is_checkout_of(os.path.dirname(repository), repository) else repository


def note_main_checkout(folder: str, repository: str) -> None:
    """A separate git folder does not say where its checkout is, so Recall keeps a note."""
    top = checkout.top(folder)
    if _is_checkout_of(top, repository) and _main_checkout(repository) != top:
        user.create(os.path.dirname(_note(repository)))
        files.replace(_note(repository), [os.fsencode(top)])


def _main_checkout(repository: str) -> str:
    if _is_checkout_of(os.path.dirname(repository), repository):
        return os.path.dirname(repository)
    with suppress(OSError, ValueError, RecallError):
        config = files.read_text(os.path.join(repository, "config"), _MAX_BYTES)
        named = re.findall(r'(?m)^[ \t]*worktree = "?([^"\n]+)', config)  # A submodule's.
        noted = os.fsdecode(files.read_bytes(_note(repository), _MAX_BYTES))
        for candidate in (*named, noted):
            folder = paths.real(os.path.join(repository, candidate))
            if _is_checkout_of(folder, repository):
                return folder
    return ""


def _is_checkout_of(folder: str, repository: str) -> bool:
    return bool(repository) and checkout.git_dir(folder) == repository


def _note(repository: str) -> str:
    return os.path.join(user.state_folder(), "checkouts", fingerprint(repository))
