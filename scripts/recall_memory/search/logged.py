"""Which turns of the log are new to the index."""

from __future__ import annotations

import zlib
from typing import Any

from recall_memory.base import files
from recall_memory.history.log import Log
from recall_memory.history.logfile import LogFile

Marks = dict[str, list[Any]]  # For each file: its version, its size and its checksum.


def changes(log: Log, marks: Marks) -> tuple[set[str] | None, Marks]:
    """The refs added to since `marks`, or None if the log was edited; and the marks as of now."""
    refs: set[str] = set()
    latest: Marks = {}
    is_edited = False
    for file in log.readable():
        version = files.version(file.path)
        if not version:
            continue
        known_version, known_size, known_sum = latest[file.name] = marks.get(file.name, ["", 0, 0])
        if version != known_version:
            size = max((row.offset + row.size for row in file.rows() if row.whole), default=0)
            old_sum, new_sum = _checksums(file, known_size, size)
            is_edited |= size < known_size or old_sum != known_sum
            refs.update(row.ref for row in file.rows() if row.offset >= known_size)
            latest[file.name] = [version, size, new_sum]
    return None if is_edited or marks.keys() - latest.keys() else refs, latest


def _checksums(file: LogFile, *ends: int) -> list[int]:
    sums, checksum = [], 0
    with file.open() as stream:
        for end in ends:
            while chunk := stream.read(min(max(end - stream.tell(), 0), 1 << 20)):
                checksum = zlib.crc32(chunk, checksum)
            sums.append(checksum)
    return sums
