"""One machine's file in the shared folder: a line that names its project, and one with the rest.

Each line is JSON, so a file that has only half arrived does not parse, and is passed over. So is
one that is damaged, or that is not Recall's at all.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.store import SMALL_FILE

VERSION = 1
PREFIX, SUFFIX = "recall-", ".jsonl"
MAX_BYTES = 1_000_000_000
_VERSION_FIELD = "recall-sync"
_UNREADABLE = (OSError, RecallError, ValueError, TypeError, KeyError, RecursionError)

T = TypeVar("T")


class Label(NamedTuple):
    """What tells one project from another, whatever its path."""

    name: str  # Of its folder.
    commits: list[str]  # Its first ones.
    remote: str  # A hash of its origin's address.
    contents: list[str]  # Hashes of the names at its top, if it has no commits.
    kin: list[str]  # The files that are known to be this project's, its own among them.


class Entry(NamedTuple):
    text: str  # In the log's format.
    proved: bool
    passed_on: bool  # Another machine logged it.


class Parcel(NamedTuple):
    excluded: list[str]
    tallies: dict[str, int]  # By the hash of a note or a correction.
    texts: dict[str, str]  # Likewise, for those that stand.
    entries: list[Entry]


class Listing(NamedTuple):
    labels: dict[str, Label]  # By the name of the file.
    newer: list[str]  # Files in a format that this release does not know.


def listing(folder: str) -> Listing:
    """Read the first line of each file that has one."""
    found = Listing({}, [])
    for name in sorted(os.listdir(folder)):
        if name.startswith(PREFIX) and name.endswith(SUFFIX):
            with suppress(*_UNREADABLE), files.open_regular(os.path.join(folder, name)) as file:
                fields = json.loads(file.readline(SMALL_FILE))
                if fields[_VERSION_FIELD] > VERSION:
                    found.newer.append(name)
                else:
                    found.labels[name] = _label(fields)
    return found


def read(path: str) -> Parcel | None:
    """Return None if the file is not whole."""
    try:
        fields = json.loads(files.read_bytes(path, MAX_BYTES).partition(b"\n")[2])
        return Parcel(
            _list(str, fields["excluded"]),
            {mark: _typed(int, tally) for mark, tally in _typed(dict, fields["tallies"]).items()},
            {mark: _typed(str, text) for mark, text in _typed(dict, fields["texts"]).items()},
            [Entry(_typed(str, text), *flags) for text, *flags in fields["entries"]],
        )
    except _UNREADABLE:
        return None


def is_same_file(name: str, original: str) -> bool:
    """Count the copies that a synced drive makes in a conflict, which keep the name's start."""
    return name.startswith(original.removesuffix(SUFFIX))


def write(path: str, label: Label, parcel: Parcel) -> None:
    """Leave a file that would not change alone, or a synced drive would carry it again."""
    lines = [{_VERSION_FIELD: VERSION, **label._asdict()}, parcel._asdict()]
    data = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()
    files.require_within(path, len(data), MAX_BYTES)
    _remove_drafts(path)
    if files.read_bytes(path, MAX_BYTES) != data:
        files.replace(path, [data])


def remove(path: str) -> None:
    _remove_drafts(path)
    files.remove(path)


def _remove_drafts(path: str) -> None:
    """A kill leaves one, which may hold what has been forgotten since."""
    folder, own = os.path.split(path)
    for name in os.listdir(folder):
        if name.startswith(own) and name.endswith(files.DRAFT_SUFFIX):
            files.remove(os.path.join(folder, name))


def _label(fields: dict[str, Any]) -> Label:
    return Label(
        _typed(str, fields["name"]),
        _list(str, fields["commits"]),
        _typed(str, fields["remote"]),
        _list(str, fields["contents"]),
        _list(str, fields["kin"]),
    )


def _list(kind: type[T], values: object) -> list[T]:
    return [_typed(kind, value) for value in _typed(list, values)]


def _typed(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value
