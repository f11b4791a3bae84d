"""A project's output folder. Nothing is read or written through a link in it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from recall_memory.base import checkout, files, user
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint, sealed

HISTORY = "history.md"
CONTEXT = "context.md"
NOTES = "notes.md"
TEAM = "team"
LOCAL = ".local"
SESSIONS = f"{LOCAL}/sessions"
WINDOWS = f"{LOCAL}/windows"
INDEX = f"{LOCAL}/index"
PAGE = f"{LOCAL}/view.html"
GREETED = f"{LOCAL}/greeted"
CHECKPOINTS = (f"{LOCAL}/checkpoint.json", f"{LOCAL}/checkpoint-earlier.json")
PREPARED = f"{LOCAL}/in-hand.json"
FORK_MARKER = "forked"  # In a session's folder, like the next.
SUMMARIES = "cycle_history.jsonl"
SYNC_LINK = "sync.json"  # In `Store.outside`.
SMALL_FILE = 1_000_000
STATE_FILE = 32_000_000
IGNORE_ALL = "# Recall's files are private. `recall share` publishes chosen turns.\n*\n"
IGNORE_ALL_BUT_TEAM = IGNORE_ALL + "!/team/\n!/team/*.md\n"


class Store:
    """Names are relative to the folder, with "/" between their parts."""

    def __init__(self, folder: str, root: str = "") -> None:
        self.folder = folder
        self.root = root or os.path.dirname(folder)
        self._is_locked = False

    @cached_property
    def outside(self) -> Store:
        """The project's place in the user's state folder, which outlives this one. No text."""
        return Store(outside_folder(self.root))

    @property
    def output_dir(self) -> str:
        return os.path.relpath(self.folder, self.root)

    def path(self, name: str, *, create: bool = False) -> str:
        """Where `name` lies. With `create`, its folders are made."""
        *folders, leaf = name.split("/")
        path = self.folder
        if create and not os.path.isdir(path):
            user.create(path)
        for folder in folders:
            path = os.path.join(path, folder)
            if os.path.islink(path):
                raise RecallError(f"{path} is a link, which Recall does not follow. Remove it.")
            if create and not os.path.isdir(path):
                os.makedirs(path, mode=0o700, exist_ok=True)
        return os.path.join(path, leaf)

    def exists(self, name: str) -> bool:
        return os.path.lexists(self.path(name))

    def is_regular(self, name: str) -> bool:
        return os.path.isfile(self.path(name)) and not os.path.islink(self.path(name))

    def names(self, folder: str = "") -> list[str]:
        prefix = f"{folder}/" if folder else ""
        try:
            return sorted(prefix + name for name in os.listdir(self.path(prefix + ".")))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def folders(self, folder: str) -> list[str]:
        paths = ((name, self.path(name)) for name in self.names(folder))
        return [name for name, path in paths if os.path.isdir(path) and not os.path.islink(path)]

    def read(self, name: str, limit: int = SMALL_FILE) -> str:
        return files.read_text(self.path(name), limit)

    def write(self, name: str, text: str) -> None:
        files.replace(self.path(name, create=True), [text.encode()])

    def append_line(self, name: str, line: str, limit: int = SMALL_FILE) -> None:
        """Add a line to a file that drops its older half on reaching `limit` bytes."""
        path = self.path(name, create=True)
        files.append(path, line.encode() + b"\n")
        if os.path.getsize(path) > limit:
            with files.open_regular(path) as file:
                file.seek(-limit // 2, os.SEEK_END)
                newer = file.read().partition(b"\n")[2]
            files.replace(path, [newer])

    def remove(self, name: str) -> None:
        path = self.path(name)
        if os.path.isdir(path) and not os.path.islink(path):
            for child in self.names(name):
                self.remove(child)
            os.rmdir(path)
        else:
            files.remove(path)

    def load(self, name: str) -> dict[str, Any]:
        """State that `save` wrote on this machine. Any other counts as empty."""
        seal, _, content = files.read_bytes(self.path(name), STATE_FILE).partition(b"\n")
        return json.loads(content) if seal and seal == self._seal(content) else {}

    def save(self, name: str, state: dict[str, Any]) -> None:
        content = json.dumps(state, separators=(",", ":")).encode()
        seal = self._seal(content, create=True)
        files.replace(self.path(name, create=True), [seal, b"\n", content])

    def create(self) -> None:
        """Make the folder, unseen by git unless someone chose to commit their log."""
        if not (self.exists(".gitignore") or self.exists(HISTORY)):
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            self._make_private()
            self.write(".gitignore", IGNORE_ALL_BUT_TEAM if self.exists(TEAM) else IGNORE_ALL)

    def prepare(self) -> None:
        """Make the folder and its `.local/`."""
        self.create()
        if self.read(f"{LOCAL}/.gitignore") != "*\n":
            self._make_private()
            self.write(f"{LOCAL}/.gitignore", "*\n")

    @cached_property
    def is_tracked(self) -> bool:
        return checkout.tracks(self.path(HISTORY))

    def is_seen_by_git(self) -> bool:
        is_ignored = "*" in self.read(".gitignore").split()
        return self.is_tracked or (not is_ignored and bool(checkout.top(self.folder)))

    @contextmanager
    def lock(self, patience: float = 30) -> Iterator[None]:
        """Hold the one lock that every writer of history takes. Its holder may take it again."""
        if self._is_locked:
            yield
            return
        self.prepare()
        with files.locked(self.path(f"{LOCAL}/lock"), patience):
            self._is_locked = True
            try:
                yield
            finally:
                self._is_locked = False

    def _seal(self, content: bytes, *, create: bool = False) -> bytes:
        return sealed(os.fsencode(self.folder) + content, create=create).encode()

    def _make_private(self) -> None:
        if os.name == "posix" and os.stat(self.folder).st_uid == os.getuid():
            os.chmod(self.folder, 0o700)


def outside_folder(root: str) -> str:
    """The project's folder in the user's state folder. `identity` carries it over a rename."""
    return os.path.join(user.state_folder(), "projects", fingerprint(root))


def session_folder(session: str) -> str:
    """The name of a session's folder. An id that could be a path is replaced by its hash."""
    letters = session.replace("-", "").replace("_", "")
    is_safe = letters.isascii() and letters.isalnum() and len(session) <= 100
    return f"{SESSIONS}/{session if is_safe else fingerprint(session)}"
