"""Where a log file's entries lie: a line of cells for each, which spares reading the file."""

from __future__ import annotations

from collections.abc import Iterator, Set
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.base.turn import Turn
from recall_memory.history.format import Span

_FEW = 4
_CHECKED_BYTES = 500
_DAMAGED = "A table in .local/tables is damaged. Delete that folder: Recall rebuilds it."


class Row(NamedTuple):
    ref: str
    session: str
    time: str
    branch: str
    by: str
    offset: int
    size: int
    whole: bool


class Columns(NamedTuple):
    refs: list[str]
    sessions: list[str]
    times: list[str]
    branches: list[str]
    prompters: list[str]
    offsets: list[str]
    sizes: list[str]
    wholes: list[str]


class Table:
    """A year has tens of thousands of lines, so none becomes a `Row` until it is asked for."""

    def __init__(self, data: bytes = b"\n") -> None:
        self.data = data  # Starts with a line end, so that every line follows one.
        self._columns: Columns | None = None
        self._expected: tuple[Set[str], list[Row]] = (frozenset(), [])

    @classmethod
    def of(cls, lines: list[bytes]) -> Table:
        return cls(b"\n".join([b"", *lines, b""]))

    def rows(self) -> list[Row]:
        return list(map(_row, zip(*self.columns())))

    def rows_of(self, refs: Set[str]) -> list[Row]:
        expected, rows = self._expected
        others = refs - expected
        found = (row for row in Table.of(self._lines_near(others)).rows() if row.ref in others)
        return [*(row for row in rows if row.ref in refs), *found]

    def expect(self, refs: Set[str]) -> None:
        """Find these in one pass, ahead of several calls of `rows_of`."""
        self._expected = refs, self.rows_of(refs)

    def of_session(self, session: str) -> Table:
        lines = self._lines_with(b"\t%s\t" % _cell(session))
        return Table.of([line for line in lines if line.split(b"\t")[1] == _cell(session)])

    def position(self, size: int | None = None) -> str:
        size = len(self.data) if size is None else size
        return f"{size} {fingerprint(self.data[max(size - _CHECKED_BYTES, 0) : size])}"

    def since(self, position: str) -> Table | None:
        """The lines added after `position`, or None if earlier ones have changed."""
        size = int(position.partition(" ")[0])
        return Table(self.data[size - 1 :]) if position == self.position(size) else None

    def runs(self) -> Iterator[tuple[str, slice]]:
        """Each stretch of lines that belong to one session."""
        start = 0
        for session, lines in groupby(self.columns().sessions):
            end = start + len(list(lines))
            yield session, slice(start, end)
            start = end

    def columns(self) -> Columns:
        if self._columns is None:
            cells = self.data.decode("utf-8", "replace").replace("\n", "\t").split("\t")[1:-1]
            width = len(Columns._fields)
            if len(cells) % width:
                raise RecallError(_DAMAGED)
            self._columns = Columns(*(cells[first::width] for first in range(width)))
        return self._columns

    def _lines_near(self, refs: Set[str]) -> list[bytes]:
        """Those of `refs`, and perhaps of others that begin alike."""
        cells = [_cell(ref) + b"\t" for ref in refs]
        if len(cells) <= _FEW:
            return [line for cell in cells for line in self._lines_with(b"\n" + cell)]
        width = min(map(len, cells))  # A slice of each line is much quicker than a split.
        starts = {cell[:width] for cell in cells}
        return [line[:-1] for line in BytesIO(self.data) if line[:width] in starts]

    def _lines_with(self, needle: bytes) -> Iterator[bytes]:
        at = self.data.find(needle)
        while at >= 0:
            end = self.data.find(b"\n", at + 1)
            yield self.data[self.data.rfind(b"\n", 0, at + 1) + 1 : end]
            at = self.data.find(needle, end)


def line(entry: Turn, span: Span) -> bytes:
    texts = map(_cell, (entry.ref, entry.session, entry.time, entry.branch, entry.by))
    return b"%s\t%d\t%d\t%d\n" % (b"\t".join(texts), span.offset, len(span.data), span.whole)


def _cell(text: str) -> bytes:
    return text.encode("utf-8", "replace").replace(b"\t", b" ").replace(b"\n", b" ")


def _row(cells: tuple[str, ...]) -> Row:
    try:
        ref, session, time, branch, by, offset, size, whole = cells
        return Row(ref, session, time, branch, by, int(offset), int(size), whole == "1")
    except ValueError:
        raise RecallError(_DAMAGED) from None
