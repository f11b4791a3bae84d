"""Narrowing a search to some turns: by time, file, session and folder."""

import os
import time
from typing import NamedTuple

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.text import one_line, plain
from recall_memory.search.index import Index

_UNITS = {
    "minutes": clock.MINUTE,
    "hours": clock.HOUR,
    "days": clock.DAY,
    "weeks": 7 * clock.DAY,
    "months": 30 * clock.DAY,
    "years": 365 * clock.DAY,
}
_WITH_FILE = "id IN (SELECT turn FROM files WHERE instr('/' || path || '/', ?))"


class Filters(NamedTuple):
    since: str = ""  # These two are in the clock's form; see `moment`.
    until: str = ""
    role: str = ""
    file: str = ""
    session: str = ""  # An id, or the start of one.
    folder: str = ""

    def condition(self, index: Index) -> tuple[str, list[object]]:
        """SQL on the table of turns, or "" if every turn passes."""
        clauses: list[tuple[str, list[object]]] = []
        if self.since:
            clauses.append(("time >= ?", [self.since]))
        if self.until:
            clauses.append(("time < ?", [self.until]))
        if self.file:
            path = plain(self.file).replace("\\", "/").removeprefix("./").strip("/")
            clauses.append((_WITH_FILE, [f"/{path}/"]))
        if self.session:
            clauses.append(in_session(index, self.session))
        if self.folder:
            recorded = index.column("SELECT DISTINCT folder FROM turns")
            same = [f for f in recorded if is_local(f) and os.path.realpath(f) == self.folder]
            clauses.append((f"folder IN ({', '.join('?' * len(same))})", same))
        values = [value for _, values in clauses for value in values]
        return " AND ".join(clause for clause, _ in clauses), values


def in_session(index: Index, start: str) -> tuple[str, list[object]]:
    """A fork's turns include those that it copied. A whole id means that session alone."""
    start = plain(start)
    query = "SELECT session FROM turns UNION SELECT session FROM sources"
    sessions = [session for session in index.column(query) if session.startswith(start)]
    if len(sessions) > 1 and start not in sessions:
        raise RecallError(f"{len(sessions)} sessions start with {shown(start)}. Give more of it.")
    session = sessions[0] if len(sessions) == 1 else start
    copied = "SELECT turn FROM holds JOIN sources ON source = sources.id WHERE session = ?"
    return f"(session = ? OR id IN ({copied}))", [session, session]


def is_local(folder: str) -> bool:
    """A cloned log could name a share, and on Windows a look at one is a network request."""
    return os.path.isabs(folder) and not folder.replace("\\", "/").startswith("//")


def moment(written: str) -> str:
    """A date, a time or an age such as "3d" or "2 weeks ago", in the clock's form."""
    text = written.strip().lower().removesuffix("ago").strip()
    if not text:
        return ""
    if text in ("today", "yesterday"):
        day = time.localtime(time.time() - clock.DAY * (text == "yesterday"))
        return clock.normal(time.strftime("%Y-%m-%d", day))
    unit = text.lstrip("0123456789")
    count, unit = text[: len(text) - len(unit)], unit.strip()
    names = [name for name in _UNITS if unit and name.startswith(unit)]
    if len(names) == 1 and 0 < len(count) < 7:
        return clock.from_epoch(max(time.time() - int(count) * _UNITS[names[0]], 0))
    found = clock.normal(text.upper() + "-01" * (len(text) == len("2026-03")))
    if not clock.to_epoch(found):
        raise RecallError(
            f"{shown(written)} is not a time. Give a date (2026-03-01), a time "
            "(2026-03-01T09:30) or an age (30min, 12h, 3d, 2w, 6mo)."
        )
    return found


def shown(typed: str) -> str:
    return f'"{one_line(plain(typed), 60)}"'
