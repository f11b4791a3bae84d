"""One file of the log, kept in step with its table."""

from __future__ import annotations

import io
import os
from collections.abc import Collection, Iterable, Iterator
from typing import IO

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import CHECKPOINTS, LOCAL, PREPARED, Store
from recall_memory.base.turn import Turn
from recall_memory.history import format
from recall_memory.history.table import Row, Table, line

MAX_BYTES = 2_000_000_000
TABLES = f"{LOCAL}/tables"
_MAX_LINE_BYTES = 4_000_000


class LogFile:
    """A stored table ends with its own size and the version of the file that it describes."""

    def __init__(self, store: Store, name: str, *, read_only: bool = False) -> None:
        self.store, self.name, self.read_only = store, name, read_only
        self.path = store.path(name)
        self._table_name = f"{TABLES}/{fingerprint(name)}.tsv"
        self._table: Table | None = None
        self._stored_size = 0  # Of the stored table up to its last line, if it is current.

    def open(self) -> IO[bytes]:
        file = files.open_regular(self.path)
        try:
            files.require_within(self.path, os.fstat(file.fileno()).st_size, MAX_BYTES)
            file = files.as_utf8(file)
            format.require_known_version(self.path, file.read(200))
        except RecallError:
            file.close()
            raise
        file.seek(0)
        return file

    def spans(self) -> Iterator[format.Span]:
        if os.path.lexists(self.path):
            with self.open() as file:
                yield from format.spans(iter(lambda: file.readline(_MAX_LINE_BYTES), b""))

    def table(self) -> Table:
        if self._table is None:
            stored, described = self._stored_table()
            if described and described == files.version(self.path):
                self._table, self._stored_size = Table(stored), len(stored)
            else:
                self._table = Table(self._rebuild_table())
        return self._table

    def rows(self) -> list[Row]:
        return self.table().rows()

    def entries(self, rows: list[Row], kinds: Collection[str] = ()) -> Iterator[Turn]:
        if not rows:
            return
        with self.open() as file:
            for row in rows:
                file.seek(row.offset)
                entry = format.parse(file.read(row.size), kinds)
                if entry and entry.ref == row.ref:
                    yield entry

    def mend(self) -> None:
        """Before appending, under the lock: undo what a kill or an editor did to the file."""
        if not os.path.lexists(self.path):
            return
        with self.open() as file:
            if isinstance(file, io.BytesIO):
                files.replace(self.path, [file.getvalue()])
                return
            described = self._stored_table(last_line_only=True)[1]
            known_size = described.partition(":")[0]
            if described == files.version(self.path) or not known_size.isdecimal():
                return
            file.seek(int(known_size))
            added = list(format.spans(file, int(known_size)))
        if added and not added[-1].whole:  # Its writer died before moving its cursor.
            os.truncate(self.path, added[-1].offset)

    def append(self, entries: Iterable[Turn]) -> None:
        """Under the lock."""
        table = self.table().data
        if not self._stored_size:
            self._store_table(table, files.version(self.path))
        offset = os.path.getsize(self.path) if os.path.exists(self.path) else 0
        chunks = [self._separator(offset)]
        offset += len(chunks[0])
        lines = []
        for entry in entries:
            chunks.append(format.render(entry))
            lines.append(line(entry, format.Span(offset, chunks[-1][:-1], whole=True)))
            offset += len(chunks[-1])
        files.append(self.path, b"".join(chunks))
        added = b"".join(lines)
        with files.open_regular(self.store.path(self._table_name), "r+b") as file:
            file.truncate(self._stored_size)
            file.seek(self._stored_size)
            file.write(added + _last_line(len(table) + len(added), files.version(self.path)))
        self._table, self._stored_size = None, 0  # Most writers are done, so it is not copied.

    def _separator(self, size: int) -> bytes:
        if not size:
            return format.HEADER
        with files.open_regular(self.path) as file:
            file.seek(size - 1)
            return b"" if file.read(1) == b"\n" else b"\n\n"

    def _stored_table(self, *, last_line_only: bool = False) -> tuple[bytes, str]:
        try:
            with files.open_regular(self.store.path(self._table_name)) as file:
                size = os.fstat(file.fileno()).st_size
                file.seek(max(size - 100, 0))
                last = b"#" + file.read(100).rpartition(b"\n#")[2]
                described = last.partition(b" ")[2].strip().decode("ascii", "replace")
                if last != _last_line(size - len(last), described) or size > MAX_BYTES:
                    return b"", ""
                file.seek(0)
                return b"" if last_line_only else file.read(size - len(last)), described
        except FileNotFoundError:
            return b"", ""

    def _rebuild_table(self) -> bytes:
        described = files.version(self.path)
        lines, is_settled = [f"{described}\n".encode()], True
        for span in self.spans():
            is_settled = span.whole
            if head := format.parse_head(span.data):
                lines.append(line(head, span))
        table = b"".join(lines)
        # A torn end is left for `mend`, which knows it by the old table.
        if described and is_settled and not self.read_only:
            try:
                self._store_table(table, described)
            except OSError:
                self._stored_size = 0
        return table

    def _store_table(self, table: bytes, described: str) -> None:
        self.store.prepare()
        # Something else changed the file, perhaps to take words out.
        for name in (*CHECKPOINTS, PREPARED):
            self.store.remove(name)
        path = self.store.path(self._table_name, create=True)
        files.replace(path, [table, _last_line(len(table), described)])
        self._stored_size = len(table)


def _last_line(table_size: int, described: str) -> bytes:
    return f"#{table_size} {described or '0:'}\n".encode()
