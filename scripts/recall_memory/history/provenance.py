"""Seals entries. A seal names the machine that logged one and vouches for the user's words."""

import json

from recall_memory.base.project import is_within
from recall_memory.base.seal import fingerprint, machine_name
from recall_memory.base.store import Store
from recall_memory.base.turn import USERS_WORDS, Turn


def with_seal(entry: Turn, key: bytes) -> Turn:
    return entry._replace(seal=_seal(entry, key)) if key else entry


def is_intact(entry: Turn, key: bytes) -> bool:
    return bool(key) and not entry.author and entry.seal == _seal(entry, key)


def is_sealed_elsewhere(entry: Turn, key: bytes) -> bool:
    return bool(entry.seal) and not entry.seal.startswith(machine_name(key))


def attributed(entry: Turn, key: bytes, store: Store, *, shared: bool) -> Turn:
    """Give the entry an author if it is someone else's.

    A rebuilt container has a new key too, so that alone counts only where git carries the log.
    """
    is_foreign = is_sealed_elsewhere(entry, key) and (
        not is_within(entry.folder, store.root) or store.is_tracked
    )
    if shared or is_foreign:
        return entry._replace(author=entry.author or "another machine")
    return entry


def _seal(entry: Turn, key: bytes) -> str:
    words = [(e.kind, e.text, e.detail) for e in entry.events if e.kind in USERS_WORDS]
    content = json.dumps([entry.ref, entry.time, entry.session, entry.by, words])
    return f"{machine_name(key)}.{fingerprint(content, key)}"
