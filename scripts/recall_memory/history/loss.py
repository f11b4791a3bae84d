"""Finds the turns that were logged once and have since gone from the log, unforgotten."""

from __future__ import annotations

import os
from contextlib import suppress

from recall_memory.base.errors import RecallError
from recall_memory.base.store import HISTORY, STATE_FILE, Store
from recall_memory.base.text import counted
from recall_memory.base.turn import Turn
from recall_memory.history import ledger
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.log import Log

_REPORTED = "reported-lost"


def missing(store: Store) -> list[Turn]:
    """Return the lost turns, without their events. It writes nothing."""
    return _compare(store)[0]


def unreported(store: Store, *, will_be_seen: bool) -> list[Turn]:
    """Return the lost turns if any of them is news. Unless the log was disturbed, it is quick."""
    outside, state = store.outside, _state(store)
    if outside.read(ledger.AUDITED) == state:
        return []
    lost, unlisted = _compare(store)
    refs = [turn.ref for turn in lost]
    reported = set(outside.read(_REPORTED, STATE_FILE).split())
    ledger.add(store, unlisted)
    news = [] if reported.issuperset(refs) else lost
    if will_be_seen or not news:
        with suppress(OSError, RecallError):  # Then it is said again.
            outside.write(_REPORTED, "\n".join(refs))
            outside.write(ledger.AUDITED, state)
    return news


def write_off(store: Store) -> list[Turn]:
    """After an import, return the turns that it could not restore, and stop missing them."""
    with store.lock():
        lost = missing(store)
        if lost:
            refs = {turn.ref for turn in lost}
            ledger.rewrite(store, [t for t in ledger.turns(store).values() if t.ref not in refs])
        with suppress(OSError, RecallError):
            store.outside.remove(_REPORTED)
    return lost


def describe(lost: list[Turn]) -> str:
    days = sorted({turn.time[:10] for turn in lost})
    span = f"{days[0]} to {days[-1]}" if days[1:] else days[0]
    sessions = counted(len({turn.session for turn in lost}), "session")
    return f"{counted(len(lost), 'turn')} of {sessions} ({span})"


def remedy(store: Store, import_command: str) -> str:
    """Say how such a loss comes about, and how to undo it."""
    restore = f"{import_command} restores what the transcripts still hold"
    for former in former_stores(store):
        if former.exists(HISTORY):
            return f"output_dir was {former.output_dir}: move the files from there, or {restore}."
    return f"It was emptied, edited or deleted, as by `git clean -x`. {restore}."


def former_stores(store: Store) -> list[Store]:
    """List the stores that an earlier `output_dir` has left in the project."""
    folders = (os.path.normpath(os.path.join(store.root, d)) for d in ledger.output_dirs(store))
    real = (folder for folder in folders if os.path.realpath(folder) == folder != store.folder)
    return [Store(folder, store.root) for folder in real if os.path.isdir(folder)]


def _compare(store: Store) -> tuple[list[Turn], list[Turn]]:
    """Return the turns that only the ledger has, and those that only the log has."""
    listed = ledger.turns(store)  # First, since a turn is listed only after it is logged.
    log, exclusions = Log(store, read_only=True), Exclusions(store)
    log.readable()
    rows = {row.ref: row for file in log.own for row in file.rows()}
    gone = (turn for ref, turn in listed.items() if ref not in rows)
    unlisted = [Turn(r.ref, r.time, r.session, "") for r in rows.values() if r.ref not in listed]
    return [turn for turn in gone if not exclusions.is_forgotten(turn)], unlisted


def _state(store: Store) -> str:
    """Describe what capture does not watch: which store this is, and its rotated files."""
    others = [name for name in store.names() if name.startswith("history") and name != HISTORY]
    return ascii([store.folder, others])
