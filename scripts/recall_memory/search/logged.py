"""Which turns of the log are new to the index."""

from __future__ import annotations

import zlib
from typing import NamedTuple

from recall_memory.base import files
from recall_memory.history.log import Log
from recall_memory.history.logfile import LogFile


class Mark(NamedTuple):
    """How much of one file of the log has been indexed."""

    version: str = ""
    size: int = 0
    checksum: int = 0


def changes(log: Log, marks: dict[str, Mark]) -> tuple[set[str] | None, dict[str, Mark]]:
    """Returns the refs that grew since `marks`, or None if the log was edited, and new marks."""
    refs: set[str] = set()
    latest: dict[str, Mark] = {}
    is_edited = False
    for file in log.readable():
        version = files.version(file.path)
        if not version:
            continue
        known = latest[file.name] = Mark(*marks.get(file.name, ()))  # JSON gives back a list.
        if version != known.version:
            size = max((row.offset + row.size for row in file.rows() if row.whole), default=0)
            is_edited |= size < known.size or _checksum(file, known.size) != known.checksum
            refs.update(row.ref for row in file.rows() if row.offset >= known.size)
            latest[file.name] = Mark(version, size, _checksum(file, size))
    return None if is_edited or marks.keys() - latest.keys() else refs, latest


def _checksum(file: LogFile, size: int) -> int:
    checksum = 0
    with file.open() as stream:
        while chunk := stream.read(min(size - stream.tell(), 1 << 20)):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
