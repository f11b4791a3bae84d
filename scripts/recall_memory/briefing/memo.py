"""What one save read from each text, kept for the next, to which few of them are new."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, TypeVar

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import MEMO, Store

_MAX_READINGS = 10_000
_WORTH_WRITING = 100  # New readings. Fewer are quicker to redo than the memo is to write.

_T = TypeVar("_T")
_fingerprint = lru_cache(maxsize=4096)(fingerprint)  # Most texts are read in several ways.


class _Memo:
    def __init__(self) -> None:
        self.earlier: dict[str, Any] = {}
        self.used: dict[str, Any] = {}

    def reading(self, key: str, read: Callable[[str], _T], text: str) -> _T:
        found: _T = self.earlier[key] if key in self.earlier else read(text)
        if len(self.used) < _MAX_READINGS:
            self.used[key] = found
        return found

    def is_outdated(self) -> bool:
        new = len(self.used.keys() - self.earlier.keys())
        return new > _WORTH_WRITING or len(self.earlier) > 2 * len(self.used)


_open: list[_Memo] = []
_cache_clearers: list[Callable[[], None]] = []


def remembered(read: Callable[[str], _T]) -> Callable[[str], _T]:
    """For a pure function whose results JSON can hold. A tuple may come back as a list."""
    name = f"{read.__module__.rpartition('.')[2]}.{read.__name__} "

    @lru_cache(maxsize=4096)
    def reading(text: str) -> _T:
        return _open[-1].reading(name + _fingerprint(text), read, text) if _open else read(text)

    _cache_clearers.append(reading.cache_clear)
    return reading


@contextmanager
def kept_in(store: Store) -> Iterator[None]:
    """The memo holds the log's words, so hold the lock, or it could outlive a `forget`."""
    code, memo = _version_of_code(), _Memo()
    with suppress(OSError, RecallError):
        if (stored := store.load(MEMO)).get("code") == code:
            memo.earlier = stored["readings"]
        else:
            store.remove(MEMO)
    for clear in _cache_clearers:
        clear()  # What the process has read already would otherwise pass for unused.
    _open.append(memo)
    try:
        yield
    finally:
        _open.pop()
    if memo.is_outdated():
        with suppress(OSError, RecallError):  # A full disk only costs the next save time.
            store.save(MEMO, {"code": code, "readings": memo.used})


def _version_of_code() -> str:
    with os.scandir(os.path.dirname(__file__)) as entries:
        modules = sorted(entry.path for entry in entries if entry.name.endswith(".py"))
    return fingerprint(" ".join(map(files.version, modules)))
