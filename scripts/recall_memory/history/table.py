"""Where a log file's entries lie: a line of cells for each, which spares reading the file."""

from collections.abc import Iterator, Set
from typing import NamedTuple, Optional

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


class Table:
    """A year has tens of thousands of lines, so none becomes a `Row` until it is asked for.

    The first line is no row. It changes whenever the table is rebuilt rather than added to.
    """

    def __init__(self, data: bytes = b"\n") -> None:
        self.data = data

    def rows(self) -> list[Row]:
        return list(map(_row, self.data.split(b"\n")[1:-1]))

    def rows_of(self, refs: Set[str]) -> list[Row]:
        cells = set(map(_cell, refs))
        if len(cells) > _FEW:
            lines = self.data.split(b"\n")[1:-1]
            return [_row(line) for line in lines if line.partition(b"\t")[0] in cells]
        rows = [row for cell in cells for row in self._rows_with(b"\n%s\t" % cell)]
        return sorted(rows, key=lambda row: row.offset)

    def rows_of_session(self, session: str) -> list[Row]:
        rows = self._rows_with(b"\t%s\t" % _cell(session))
        return [row for row in rows if _cell(row.session) == _cell(session)]

    def position(self, size: Optional[int] = None) -> str:
        """Return a mark by which `since` can later tell what was added."""
        size = len(self.data) if size is None else size
        first_line = self.data[: self.data.index(b"\n")]
        return f"{size} {fingerprint(first_line + self.data[max(size - _CHECKED_BYTES, 0) : size])}"

    def since(self, position: str) -> Optional[list[Row]]:
        """Return the rows added after `position`, or None if earlier ones have changed."""
        size = int(position.partition(" ")[0])
        return Table(self.data[size - 1 :]).rows() if position == self.position(size) else None

    def _rows_with(self, needle: bytes) -> Iterator[Row]:
        at = self.data.find(needle)
        while at >= 0:
            end = self.data.find(b"\n", at + 1)
            yield _row(self.data[self.data.rfind(b"\n", 0, at + 1) + 1 : end])
            at = self.data.find(needle, end)


def line(entry: Turn, span: Span) -> bytes:
    texts = map(_cell, (entry.ref, entry.session, entry.time, entry.branch, entry.by))
    return b"%s\t%d\t%d\t%d\n" % (b"\t".join(texts), span.offset, len(span.data), span.whole)


def _cell(text: str) -> bytes:
    return text.encode("utf-8", "replace").replace(b"\t", b" ").replace(b"\n", b" ")


def _row(line: bytes) -> Row:
    cells = line.decode("utf-8", "replace").split("\t")
    try:
        ref, session, time, branch, by, offset, size, whole = cells
        return Row(ref, session, time, branch, by, int(offset), int(size), whole == "1")
    except ValueError:
        raise RecallError(_DAMAGED) from None
