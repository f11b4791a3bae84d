"""Moves a store that one worktree had to itself into the store that all of them share."""

import os
import shutil

from recall_memory.base import files
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import (
    HISTORY,
    IGNORE_ALL,
    IGNORE_ALL_BUT_TEAM,
    LOCAL,
    NOTES,
    SESSIONS,
    STATE_FILE,
    TEAM,
    Store,
)

_EXCLUDED = "excluded"
_PAUSE_MARKER = ".capture-paused"
_EPOCH = "1970-01-01T00:00:00.000Z"


def absorb(store: Store, stray: Store) -> None:
    """Exclusions go first and `.local/` last, so a move that is cut short is safely repeated."""
    with store.lock(), stray.lock():
        _add_lines(store, _EXCLUDED, _exclusions(stray))
        _add_lines(store, NOTES, stray.read(NOTES).splitlines())
        stray.remove(_EXCLUDED)
        stray.remove(NOTES)
        for name in stray.names():
            if name not in (".gitignore", LOCAL, TEAM) and stray.is_regular(name):
                shutil.move(stray.path(name), store.path(_free_name(store, stray, name)))
        for name in stray.folders(SESSIONS):
            if not store.exists(name):
                shutil.move(stray.path(name), store.path(name, create=True))
    stray.remove(LOCAL)
    if stray.read(".gitignore") == IGNORE_ALL:  # It would hide what is shared from here.
        stray.write(".gitignore", IGNORE_ALL_BUT_TEAM)


def _exclusions(stray: Store) -> list[str]:
    """All that one worktree forgot before a time becomes a pause, which hides no other's log."""
    lines = stray.read(_EXCLUDED, STATE_FILE).splitlines()
    return [line.replace("before ", f"paused {_EPOCH} ") for line in lines]


def _add_lines(store: Store, name: str, lines: list[str]) -> None:
    kept = store.read(name, STATE_FILE).splitlines()
    known = set(kept)
    if added := [line for line in lines if line not in known]:
        store.write(name, "\n".join([*kept, *added, ""]))


def _free_name(store: Store, stray: Store, name: str) -> str:
    """A second log takes the name of a rotated one, and so is read like the first."""
    if name == _PAUSE_MARKER or not store.exists(name):
        return name
    origin = fingerprint(stray.path(name) + files.version(stray.path(name)))[:8]
    if name.removeprefix(f"{HISTORY}.").isdigit():
        name = HISTORY
    stem, extension = os.path.splitext(name)
    return f"{stem}-{origin}{extension}"
