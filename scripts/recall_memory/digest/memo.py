"""What one save read from each text, kept for the next, to which few of them are new."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from recall_memory import files
from recall_memory.errors import RecallError
from recall_memory.hints import Any, TypeVar
from recall_memory.seal import fingerprint
from recall_memory.store import LOCAL, Store

MEMO = f"{LOCAL}/memo"
_MAX_READINGS = 10_000
_WORTH_WRITING = 100  # Fewer readings are made again sooner than the memo is written.

_T = TypeVar("_T")
_fingerprint = lru_cache(maxsize=4096)(fingerprint)  # Most texts are read in several ways.


class _Memo:
    def __init__(self, earlier: dict[str, Any]) -> None:
        self.earlier = earlier
        self.used: dict[str, Any] = {}

    def reading(self, read: Callable[[str], _T], text: str) -> _T:
        key = read.__name__ + _fingerprint(text)
        found: _T = self.earlier[key] if key in self.earlier else read(text)
        if len(self.used) < _MAX_READINGS:
            self.used[key] = found
        return found

    def is_outdated(self) -> bool:
        new = len(self.used.keys() - self.earlier.keys())
        return new > _WORTH_WRITING or len(self.earlier) > 2 * len(self.used)


_open: list[_Memo] = []


def remembered(read: Callable[[str], _T]) -> Callable[[str], _T]:
    """For a pure function whose results JSON can hold. A tuple may come back as a list."""

    @lru_cache(maxsize=4096)
    def reading(text: str) -> _T:
        return _open[-1].reading(read, text) if _open else read(text)

    return reading


@contextmanager
def kept_in(store: Store) -> Iterator[None]:
    """The memo holds the log's words, so hold the lock, or it could outlive a `forget`."""
    code, stored = _version_of_code(), {}
    with suppress(OSError, RecallError):
        stored = store.load(MEMO)
    memo = _Memo(stored["readings"] if stored.get("code") == code else {})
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
