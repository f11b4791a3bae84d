"""The project around a folder: its root, its settings and its store."""

import os
from contextlib import suppress
from functools import cached_property

from recall_memory.base import checkout, config, identity, paths, worktrees
from recall_memory.base.errors import RecallError
from recall_memory.base.paths import is_within as is_within
from recall_memory.base.store import HISTORY, LOCAL, Store

_DEFAULT_FOLDER = config.Config().output_dir
_MARKERS = (_DEFAULT_FOLDER, config.FILE_NAME, ".git")
_RESERVED = frozenset({".git", ".claude", ".codex", ".opencode", ".agents", "git~1"})


class Project:
    """Finds the project around `start`, and follows it if it has moved.

    Bad settings raise `RecallError`.
    """

    def __init__(self, start: str) -> None:
        self.start = paths.real(start)
        self.worktree = nearest_marked(self.start)  # The root, unless this is a linked worktree.
        self.root = worktrees.shared_root(self.worktree)
        self._is_bare = bool(worktrees.bare_repository(self.root))
        self.settings = config.load(self.worktree if self._is_bare else self.root, self.worktree)
        self.config = self.settings.config
        self.store = self._find_store()
        if self.config.capture_history or os.path.isdir(self.store.folder):
            with suppress(OSError, RecallError):  # Tried again each time; the doctor tells why.
                self.settle()

    def settle(self) -> None:
        """Take in the stores of single worktrees, and note the project's place."""
        if repository := worktrees.repository_apart(self.worktree):
            worktrees.note_main_checkout(self.worktree, repository)
            self._absorb_strays(repository)
        identity.settle(self.store, self.worktree)

    @property
    def git_worktree(self) -> str:
        """Where git may be run, or "" if the settings keep it out."""
        return self.worktree if self.config.include_git else ""

    def owns(self, folder: str) -> bool:
        """Tell whether a session that was launched in `folder` belongs here."""
        if not os.path.isabs(folder) or "\0" in folder:
            return False
        return root_of(folder) == self.root or root_of(self._present(folder)) == self.root

    def has_left(self, folder: str) -> bool:
        """Tell whether `folder` was this project's once, though something else is there now."""
        return any(is_within(folder, old) for old in identity.replaced_folders(self.root))

    def folders(self) -> list[str]:
        """List the folders that this project's sessions are or were launched in or below."""
        return list(dict.fromkeys([*self._checkouts(), *self._aliases]))

    def _checkouts(self) -> list[str]:
        linked = worktrees.linked(self.root)
        return [*linked, self.root] if self._is_bare else [self.root, *linked]

    @cached_property
    def _aliases(self) -> list[str]:
        """The vacant paths that stand for this project: former ones, and other spellings."""
        known = [*self._checkouts(), *identity.former_folders(self.root)]
        spellings = (spelling for folder in known for spelling in paths.spellings(folder))
        return [path for path in spellings if checkout.is_vacated(path) or self._is_root(path)]

    def _is_root(self, path: str) -> bool:
        return os.path.isdir(self.root) and os.path.samefile(path, self.root)

    def _present(self, folder: str) -> str:
        """Return where `folder` is now, if it lay in one of the project's aliases."""
        folder = paths.real(folder)
        for above in checkout.upwards(folder):
            if above in self._aliases:
                return paths.moved(folder, above, self.worktree)
            if identity.is_known(above):
                break
        return folder

    def _find_store(self) -> Store:
        if not self._is_bare:
            return Store(_output_folder(self.root, self.config.output_dir), self.root)
        own = Store(_output_folder(self.worktree, self.config.output_dir), self.root)
        if own.is_tracked:
            return own
        # A cloned `output_dir` must not choose a folder among git's own.
        return worktrees.BareStore(_output_folder(self.root, _DEFAULT_FOLDER), self.root, own)

    def _absorb_strays(self, repository: str) -> None:
        """Take in stores that were made before the worktrees shared this one."""
        for folder in (repository, *worktrees.linked(self.root)):
            with suppress(RecallError):  # One worktree's bad settings must not hold up the rest.
                stray = Store(_output_folder(folder, config.load(folder).config.output_dir))
                is_used = any(map(stray.exists, (LOCAL, HISTORY, ".capture-paused", "excluded")))
                if not is_used or stray.folder == self.store.folder:
                    continue
                if not (stray.is_tracked or self.store.is_tracked):
                    from recall_memory.base import merge

                    merge.absorb(self.store, stray)
                    identity.settle(self.store, folder)


def root_of(folder: str) -> str:
    return worktrees.shared_root(nearest_marked(paths.real(folder)))


def nearest_marked(start: str) -> str:
    for folder in checkout.upwards(start):
        if any(os.path.lexists(os.path.join(folder, marker)) for marker in _MARKERS):
            return folder
    return start


def _output_folder(root: str, output_dir: str) -> str:
    written = output_dir.replace("\\", "/")
    folder = paths.real(os.path.join(root, written))
    if written.startswith(("/", "~")) or ":" in written or ".." in written.split("/"):
        fault = "is absolute or has `..` in it"
    elif folder == root or not is_within(folder, root):
        fault = "does not lead to a folder inside the project"
    elif _RESERVED & {part.lower().rstrip(". ") for part in folder[len(root) :].split(os.sep)}:
        fault = "lies in git's or a harness's own folder"
    elif output_dir != _DEFAULT_FOLDER and _has_other_uses(folder):
        fault = "holds other files, which Recall would hide from git"
    else:
        return folder
    raise RecallError(
        f'output_dir "{output_dir}" {fault}. Name a folder of its own inside the project, '
        f"in {config.FILE_NAME}. Nothing is captured until then."
    )


def _has_other_uses(folder: str) -> bool:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    ours = (".", "history", "context", "corrections", "notes.md", "todo.md", "excluded", "team")
    return ".local" not in names and not all(name.lower().startswith(ours) for name in names)
