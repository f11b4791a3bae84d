"""How a project is known in the user's state folder, and found again after it was moved.

Each folder that a project has been in has a record there, under a key made from its path. The
record says which project was there last, and which other folders that project has been in.
"""

import json
import os
import re
from contextlib import suppress
from typing import NamedTuple

from recall_memory.base import checkout, files, user
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint, machine_key, machine_name
from recall_memory.base.store import HISTORY, SMALL_FILE, STATE_FILE, Store, outside_folder

MAX_OTHER_FOLDERS = 500
_RECORD = "place.json"
_LOGGED_FOLDER = rb"<!-- turn .* folder=(\S+) .*seal=%s\."


class Place(NamedTuple):
    mark: str  # The birthmark of the project that was here last.
    others: dict[str, str]  # Its former folders and its worktrees, each with the mark left there.


def settle(store: Store, worktree: str) -> None:
    """Note where the project is. If it is new there, find where it came from."""
    mark, place = _birthmark(store.root), _load(store.root)
    if place.mark != mark:
        place = Place(mark, _origins(store, mark))
        for folder in _unclaimed(place):
            if checkout.is_vacated(folder):
                _inherit(folder, store.root)
        _write(_mark_file(mark), store.root)
        _save(store.root, place)
    if worktree != store.root and place.others.get(worktree) != mark:
        _save(worktree, Place(mark, {}))
        _save(store.root, Place(mark, place.others | {worktree: mark}))


def former_folders(root: str) -> list[str]:
    """List the folders that the project has left, and that no other has moved into."""
    return [folder for folder in _unclaimed(_load(root)) if checkout.is_vacated(folder)]


def replaced_folders(root: str) -> list[str]:
    """List the folders that the project has left, and that now hold something else."""
    others = _load(root).others.items()
    left = ((folder, mark) for folder, mark in others if mark and os.path.isdir(folder))
    return [folder for folder, mark in left if _birthmark(folder) != mark]


def is_known(folder: str) -> bool:
    """Tell whether a project has been in `folder`."""
    return bool(_load(folder).mark)


def _birthmark(root: str) -> str:
    """Return a mark that a rename keeps, and that a new project in the same folder lacks."""
    if created := checkout.creation_mark(root):
        return fingerprint(created)
    return fingerprint(f"{root} {os.stat(root).st_ino}")


def _origins(store: Store, mark: str) -> dict[str, str]:
    """Find earlier folders by the repository's mark and, since a copy has a new one, by the log."""
    last_seen = _read(_mark_file(mark))
    folders = [last_seen] if last_seen else []
    for logged in _logged_folders(store):
        above = checkout.upwards(logged)
        folders.append(next((folder for folder in above if is_known(folder)), logged))
    origins: dict[str, str] = {}
    for folder in folders:
        place = _load(folder)
        origins |= place.others | {folder: place.mark}
    if last_seen:
        origins[last_seen] = mark  # Another project may have moved in since.
    origins.pop(store.root, None)
    return origins


def _logged_folders(store: Store) -> list[str]:
    """List where this machine logged turns. A log that git brought could name any folder."""
    key = machine_key()
    if not key or not store.is_regular(HISTORY) or store.is_tracked:
        return []
    from urllib.parse import unquote

    head = re.compile(_LOGGED_FOLDER % machine_name(key).encode())
    with files.as_utf8(files.open_regular(store.path(HISTORY))) as log:
        lines = iter(lambda: log.readline(SMALL_FILE), b"")
        written = dict.fromkeys(match[1] for match in map(head.match, lines) if match)
    return [folder for folder in map(unquote, written) if os.path.isabs(folder)]


def _unclaimed(place: Place) -> list[str]:
    return [folder for folder, mark in place.others.items() if _load(folder).mark == mark]


def _inherit(old_root: str, root: str) -> None:
    """Copy what was kept for the project under its old key, where the new key has no such file.

    Exclusions are joined, since a project can move back to a folder that has older ones.
    """
    old, new = Store(outside_folder(old_root)), Store(outside_folder(root))
    for name in old.names():
        if name != _RECORD and old.is_regular(name) and not new.exists(name):
            user.create(new.folder)
            with files.open_regular(old.path(name)) as file:
                files.replace(new.path(name), file)
        elif name == "excluded":
            new.write(name, new.read(name, STATE_FILE) + old.read(name, STATE_FILE))


def _mark_file(mark: str) -> str:
    return os.path.join(user.state_folder(), "marks", mark)


def _load(folder: str) -> Place:
    with suppress(ValueError, TypeError):
        return Place(**json.loads(_read(os.path.join(outside_folder(folder), _RECORD))))
    return Place("", {})


def _save(folder: str, place: Place) -> None:
    latest = dict(list(place.others.items())[-MAX_OTHER_FOLDERS:])
    record = json.dumps(place._replace(others=latest)._asdict())
    _write(os.path.join(outside_folder(folder), _RECORD), record)


def _read(path: str) -> str:
    with suppress(OSError, RecallError):
        return os.fsdecode(files.read_bytes(path, SMALL_FILE))
    return ""


def _write(path: str, text: str) -> None:
    user.create(os.path.dirname(path))
    files.replace(path, [os.fsencode(text)])
