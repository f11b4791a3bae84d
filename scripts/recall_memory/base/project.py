"""The project around a folder: its root, its settings and its store."""

import os

from recall_memory.base import checkout, config
from recall_memory.base.errors import RecallError
from recall_memory.base.store import Store

_MARKERS = (".recall", config.FILE_NAME, ".git")
_RESERVED = frozenset({".git", ".claude", ".codex", ".opencode", ".agents", "git~1"})


class Project:
    """Finds the project around `start`, writing nothing. Bad settings raise `RecallError`."""

    def __init__(self, start: str) -> None:
        self.start = os.path.realpath(start)
        self.worktree = nearest_marked(self.start)  # The root, unless this is a linked worktree.
        self.root = checkout.in_main_checkout(self.worktree)
        self.settings = config.load(self.root, self.worktree)
        self.config = self.settings.config
        self.store = Store(_output_folder(self.root, self.config.output_dir), self.root)

    def owns(self, folder: str) -> bool:
        """Tell whether a session that was launched in `folder` belongs here."""
        return os.path.isabs(folder) and "\0" not in folder and root_of(folder) == self.root

    def folders(self) -> list[str]:
        """List the folders that this project's sessions are launched in or below."""
        return [self.root, *checkout.linked_worktrees(self.root)]


def root_of(folder: str) -> str:
    return checkout.in_main_checkout(nearest_marked(os.path.realpath(folder)))


def nearest_marked(start: str) -> str:
    for folder in checkout.upwards(start):
        if any(os.path.lexists(os.path.join(folder, marker)) for marker in _MARKERS):
            return folder
    return start


def is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _output_folder(root: str, output_dir: str) -> str:
    written = output_dir.replace("\\", "/")
    folder = os.path.realpath(os.path.join(root, written))
    if written.startswith(("/", "~")) or ":" in written or ".." in written.split("/"):
        fault = "is absolute or has `..` in it"
    elif folder == root or not is_within(folder, root):
        fault = "does not lead to a folder inside the project"
    elif _RESERVED & {part.lower().rstrip(". ") for part in folder[len(root) :].split(os.sep)}:
        fault = "lies in git's or a harness's own folder"
    elif output_dir != ".recall" and _has_other_uses(folder):
        fault = "holds other files, which Recall would hide from git"
    else:
        return folder
    raise RecallError(
        f'output_dir "{output_dir}" {fault}. Name a folder of its own inside the project, '
        f"in {config.FILE_NAME}. Nothing is captured until then."
    )


def _has_other_uses(folder: str) -> bool:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    ours = (".", "history", "context", "notes.md", "todo.md", "excluded", "team")
    return ".local" not in names and not all(name.lower().startswith(ours) for name in names)
