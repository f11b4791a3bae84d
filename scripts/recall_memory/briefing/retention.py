"""How long a session's folder stays."""

import time

from recall_memory.base import clock, files
from recall_memory.base.store import SESSIONS, WINDOWS, Store

KEPT_SESSIONS = 10
KEPT_SECONDS = 7 * clock.DAY


def prune(store: Store) -> None:
    """A folder stays while it is among the newest ten or under seven days old."""
    folders = sorted(store.folders(SESSIONS), key=lambda folder: _last_used(store, folder))
    for name in folders[:-KEPT_SESSIONS] + store.names(WINDOWS):
        if time.time() - _last_used(store, name) > KEPT_SECONDS:
            store.remove(name)


def _last_used(store: Store, name: str) -> float:
    inside = [] if store.is_regular(name) else store.names(name)
    return max(files.modified(store.path(part)) for part in inside or [name])
