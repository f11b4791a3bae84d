"""Where a log file's entries lie: a line of cells for each, which spares reading the file."""

from collections.abc import Collection, Iterator
from itertools import compress, count, groupby
from typing import NamedTuple, Optional

from recall_memory.errors import RecallError
from recall_memory.history.format import Span
from recall_memory.turn import Turn

_FEW_REFS = 4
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
        self._columns: Optional[Columns] = None

    def rows(self) -> list[Row]:
        return list(map(_row, zip(*self.columns())))

    def rows_of(self, refs: Collection[str]) -> list[Row]:
        if len(refs) <= _FEW_REFS:
            return [row for ref in refs for row in self._search(b"\n%s\t" % _cell(ref))]
        columns = self.columns()
        places = compress(count(), map(set(refs).__contains__, columns.refs))
        return [_row(tuple(column[place] for column in columns)) for place in places]

    def rows_of_session(self, session: str) -> list[Row]:
        rows = self._search(b"\t%s\t" % _cell(session))
        return [row for row in rows if _cell(row.session) == _cell(session)]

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

    def _search(self, needle: bytes) -> Iterator[Row]:
        at = self.data.find(needle)
        while at >= 0:
            start, end = self.data.rfind(b"\n", 0, at + 1) + 1, self.data.find(b"\n", at + 1)
            yield _row(tuple(self.data[start:end].decode("utf-8", "replace").split("\t")))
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
