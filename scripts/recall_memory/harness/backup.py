"""Recall's own transcript backups: gzipped JSON Lines, one entry a line, from any harness."""

from __future__ import annotations

import json
from collections.abc import Iterator

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.turn import CAUSE, Event, Turn
from recall_memory.harness import jsonl
from recall_memory.harness.protocol import Cursor, Json, Source

NAME = "backup"
_GZIP_MAGIC = b"\x1f\x8b"
_TURN_TEXTS = ("ref", "time", "session", "harness", "branch", "folder", "by")
_EVENT_TEXTS = ("kind", "id", "text", "detail", "status")


def identify(path: str) -> Source | None:
    try:
        with files.open_regular(path, follow=True) as file:
            if file.read(2) != _GZIP_MAGIC:
                return None
    except OSError:
        return None
    first = next(entries(path), None)
    return Source(NAME, first.session, path) if first else None


def read(source: Source, cursor: Cursor) -> Iterator[tuple[Turn, Cursor]]:
    return ((entry, {}) for entry in entries(source.path))


def entries(path: str) -> Iterator[Turn]:
    import gzip
    import zlib

    try:
        with files.open_regular(path, follow=True) as packed, gzip.open(packed) as file:
            for record, _ in jsonl.records(file):  # type: ignore[arg-type]
                if jsonl.text_at(record, "ref"):
                    yield _entry(record)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise RecallError(f"{path} is a damaged backup. Use the harness's transcript.") from None


def line(entry: Turn) -> bytes:
    record: Json = {name: getattr(entry, name) for name in _TURN_TEXTS}
    record[CAUSE] = dict(entry.extra).get(CAUSE, "")
    record["events"] = [
        {name: getattr(event, name) for name in _EVENT_TEXTS if getattr(event, name)}
        for event in entry.events
    ]
    return json.dumps(record, ensure_ascii=False).encode("utf-8", "replace") + b"\n"


def _entry(record: Json) -> Turn:
    events = tuple(
        Event(**{name: jsonl.text_at(event, name) for name in _EVENT_TEXTS}, extra=())
        for event in jsonl.objects_at(record, "events")
    )
    texts = {name: jsonl.text_at(record, name) for name in _TURN_TEXTS}
    cause = jsonl.text_at(record, CAUSE)
    return Turn(**texts, events=events, extra=((CAUSE, cause),) if cause else (), proved=False)
