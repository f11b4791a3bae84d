"""Lists the refs of logged turns outside the project, so that a loss of the log can be told."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.store import STATE_FILE, Store
from recall_memory.base.turn import Turn

AUDITED = "audited"  # It is there while only Recall has changed the log since the last comparison.
HAS_CORRECTIONS = "has-corrections"
_LOGGED = "logged"
_OUTPUT_DIRS = "output-dirs"
_MAX_BYTES = 500_000_000


def add(store: Store, turns: Iterable[Turn]) -> None:
    with suppress(OSError, RecallError):  # As in a sandbox. The next comparison adds them.
        if lines := _lines(turns):
            files.append(store.outside.path(_LOGGED, create=True), lines.encode())


def rewrite(store: Store, turns: Iterable[Turn]) -> None:
    with suppress(OSError, RecallError):
        store.outside.write(_LOGGED, _lines(turns))


def turns(store: Store) -> dict[str, Turn]:
    """Return every turn that was logged, by ref, with only its time and its session."""
    found = {}
    for line in store.outside.read(_LOGGED, _MAX_BYTES).split("\n"):
        if line.count(" ") >= 2:
            ref, time, session = line.split(" ", 2)
            found[ref] = Turn(ref, time, session, "")
    return found


def note_change(store: Store) -> None:
    """Note that the log is not as capture left it, and where it is now."""
    with suppress(OSError, RecallError):
        store.outside.remove(AUDITED)
        if store.output_dir not in output_dirs(store):
            store.outside.append_line(_OUTPUT_DIRS, store.output_dir)


def note_corrections(store: Store) -> None:
    """Note that the store holds something of the user's that no transcript could restore."""
    with suppress(OSError, RecallError):
        store.outside.write(HAS_CORRECTIONS, "")


def output_dirs(store: Store) -> list[str]:
    """List the folders that the project has logged to, from its root."""
    return list(filter(None, store.outside.read(_OUTPUT_DIRS, STATE_FILE).split("\n")))


def _lines(turns: Iterable[Turn]) -> str:
    return "".join(f"{turn.ref} {turn.time} {turn.session}\n" for turn in turns)
