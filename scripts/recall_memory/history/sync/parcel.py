"""One machine's file in the shared folder: a line that names its project, and one with the rest.

Each line is JSON, so a file that has only half arrived does not parse, and is passed over.
"""

from __future__ import annotations

import json
import os
from typing import Any, NamedTuple

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.store import SMALL_FILE

VERSION = 1
PREFIX, SUFFIX = "recall-", ".jsonl"
MAX_BYTES = 1_000_000_000
_VERSION_FIELD = "recall-sync"


class Label(NamedTuple):
    """What tells one project from another, whatever its path."""

    name: str  # Of its folder.
    commits: list[str]  # Its first ones.
    remote: str  # A hash of its origin's address.
    kin: list[str]  # The files that are known to be this project's, its own among them.


class Parcel(NamedTuple):
    excluded: list[str]
    tallies: dict[str, int]  # By the hash of a note or a correction.
    texts: dict[str, str]  # Likewise, for those that stand.
    entries: dict[str, list[str]]  # In the log's format, under "proved" and "unproved".


def labels(folder: str) -> dict[str, Label]:
    """Return the label of each file whose first line has arrived."""
    found = {}
    for name in sorted(os.listdir(folder)):
        if name.startswith(PREFIX) and name.endswith(SUFFIX):
            with files.open_regular(os.path.join(folder, name)) as file:
                fields = _fields(file.readline(SMALL_FILE))
            if fields.get(_VERSION_FIELD) == VERSION and fields.keys() >= set(Label._fields):
                found[name] = Label(*(fields[field] for field in Label._fields))
            elif fields:
                raise RecallError(f"{name} in {folder} is from a newer Recall. Update Recall.")
    return found


def read(path: str) -> Parcel | None:
    """Return None if the file is not whole yet."""
    fields = _fields(files.read_bytes(path, MAX_BYTES).partition(b"\n")[2])
    if fields.keys() >= set(Parcel._fields):
        return Parcel(*(fields[field] for field in Parcel._fields))
    return None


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


def _fields(line: bytes) -> dict[str, Any]:
    try:
        return {**json.loads(line)}
    except (ValueError, TypeError, RecursionError):
        return {}
