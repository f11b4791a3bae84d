"""Streaming a JSON Lines file that someone else is still writing."""

from __future__ import annotations

import codecs
import io
import json
from collections.abc import Iterator, Sequence
from typing import IO, Any

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.harness.protocol import Json, Source

MAX_LINE_BYTES = 64_000_000
OVERSIZED = "recall-oversized"  # The type of the record that stands in for a longer line.
OVERSIZED_MARK = "[… a record over 64 MB cut …]"
COMPRESSED = ".zst"
COMPRESSED_REMEDY = "Run Recall with Python 3.14 or later, or unpack with `zstd -d`."
_MAX_UNPACKED_BYTES = 500_000_000
_CHECKED_BYTES = 512
_LEADING = codecs.BOM_UTF8 + b" \t\0"
_decode = json.JSONDecoder(strict=False).raw_decode


def version(source: Source) -> str:
    return files.version(source.path)


def modified(source: Source) -> float:
    return files.modified(source.path)


def look_again(folders: Sequence[str]) -> None:
    """Do nothing, since a listing of files is never out of date."""


def may_lie_in(folder: str, folders: Sequence[str] | None) -> bool:
    """Tell, without asking the disk, whether a session's folder may be in or below one of these."""
    return folders is None or _comparable(folder).startswith(tuple(map(_comparable, folders)))


def open_transcript(path: str) -> IO[bytes]:
    if path.endswith(COMPRESSED):
        return _decompressed(path)
    return files.as_utf8(files.open_regular(path, follow=True))


def reads_compressed() -> bool:
    return _zstd() is not None


def _zstd() -> Any:
    from importlib import import_module

    try:
        return import_module("compression.zstd")
    except ImportError:
        return None


def _decompressed(path: str) -> IO[bytes]:
    """Unpack it into memory, since readers seek back, which a compressed stream does slowly."""
    zstd = _zstd()
    if zstd is None:
        raise RecallError(f"{path} is compressed. {COMPRESSED_REMEDY}")
    try:
        with files.open_regular(path, follow=True) as packed, zstd.open(packed) as file:
            data = file.read(_MAX_UNPACKED_BYTES + 1)
    except (EOFError, zstd.ZstdError):
        raise RecallError(f"{path} is a damaged archive. Restore it, or move it away.") from None
    files.require_within(path, len(data), _MAX_UNPACKED_BYTES)
    return io.BytesIO(data)


def records(file: IO[bytes], offset: int = 0) -> Iterator[tuple[Json, int]]:
    """Each record from `offset` on, with the offset after it. Corrupt lines are passed over."""
    file.seek(offset)
    while line := file.readline(MAX_LINE_BYTES):
        offset += len(line)
        if len(line) < MAX_LINE_BYTES:
            record = _parse(line)
        else:
            while line and not line.endswith(b"\n"):
                line = file.readline(MAX_LINE_BYTES)
                offset += len(line)
            record = {"type": OVERSIZED, "uuid": f"{OVERSIZED}-{offset}"}
        if record is not None:
            yield record, offset
        elif not line.endswith(b"\n"):
            return  # Half written: its other half is no line of its own.


def first_with(path: str, key: str) -> Json:
    """The first record with a text under `key`, or {}."""
    try:
        with open_transcript(path) as file:
            return next((record for record, _ in records(file) if text_at(record, key)), {})
    except OSError:
        return {}


def record_at(path: str, offset: int) -> Json:
    """Read one record again, so that a cursor need hold only its place."""
    with open_transcript(path) as file:
        return next((record for record, _ in records(file, offset)), {})


def mark(file: IO[bytes], offset: int) -> str:
    """Tells whether what lies before `offset` is still the same, and not a replacement."""
    position = file.tell()
    file.seek(max(offset - _CHECKED_BYTES, 0))
    before = file.read(min(offset, _CHECKED_BYTES))
    file.seek(position)
    return fingerprint(before)


def decoded(text: str) -> Json:
    """Return the object that a text holds as JSON, or {}."""
    return _parse(text.encode("utf-8", "replace").strip()) or {}


def text_at(record: Json, *keys: str) -> str:
    """Return the text under the first of these keys that has one, or ""."""
    for key in keys:
        if (value := record.get(key)) and isinstance(value, str):
            return value
    return ""


def object_at(record: Json, key: str) -> Json:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def objects_at(record: Json, key: str) -> list[Json]:
    value = record.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def all_text(value: object) -> str:
    """Every string in a tool's arguments, a line each."""
    found, pending = [], [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            found.append(item)
        elif isinstance(item, dict):
            # A name stays beside its value, since redaction knows some secrets by name alone.
            for key, inner in reversed(item.items()):
                pending.append(f"{key}: {inner}" if isinstance(inner, str) else inner)
        elif isinstance(item, list):
            pending += reversed(item)
    return "\n".join(found)


def _comparable(folder: str) -> str:
    return folder.lower().replace("\\", "/").rstrip("/") + "/"


def _parse(line: bytes) -> Json | None:
    try:
        record, _ = _decode(line.lstrip(_LEADING).decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
