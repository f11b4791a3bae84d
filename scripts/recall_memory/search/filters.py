"""Narrows a search to some turns, by time, file, session and folder."""

import os
import time
from typing import NamedTuple

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.text import one_line, plain
from recall_memory.search.index import Index, TurnInfo

_UNITS = {
    "minutes": clock.MINUTE,
    "hours": clock.HOUR,
    "days": clock.DAY,
    "weeks": 7 * clock.DAY,
    "months": 30 * clock.DAY,
    "years": 365 * clock.DAY,
}
_WITH_FILE = "id IN (SELECT turn FROM files WHERE instr('/' || path || '/', ?))"
# A fork's turns include those that it copied.
_IN_SESSION = """id IN (SELECT turn FROM (SELECT id AS turn, session FROM turns UNION ALL
    SELECT turn, session FROM holds JOIN sources ON source = sources.id) WHERE session = ?)"""


class Filters(NamedTuple):
    since: str = ""  # These two are in the clock's form; see `moment`.
    until: str = ""
    role: str = ""
    file: str = ""
    session: str = ""  # An id, or the start of one.
    folder: str = ""

    def turns(self, index: Index) -> list[TurnInfo]:
        """Returns the turns that pass, oldest first. The role is not a turn's, and is ignored."""
        path = plain(self.file).replace("\\", "/").removeprefix("./").strip("/")
        wanted = {
            "time >= ?": self.since,
            "time < ?": self.until,
            _WITH_FILE: self.file and f"/{path}/",
            _IN_SESSION: self.session and _whole_id(index, plain(self.session)),
        }
        clauses = {clause: value for clause, value in wanted.items() if value}
        turns = index.turns(" AND ".join(clauses) or "1", list(clauses.values()))
        if not self.folder:
            return turns
        folders = {turn.folder for turn in turns}
        same = {f for f in folders if is_local(f) and os.path.realpath(f) == self.folder}
        return [turn for turn in turns if turn.folder in same]


def _whole_id(index: Index, start: str) -> str:
    query = "SELECT session FROM turns UNION SELECT session FROM sources"
    sessions = [session for session in index.column(query) if session.startswith(start)]
    if len(sessions) > 1 and start not in sessions:
        raise RecallError(f"{len(sessions)} sessions start with {quoted(start)}. Give more of it.")
    return sessions[0] if len(sessions) == 1 else start or "-"


def is_local(folder: str) -> bool:
    """Says whether a folder is safe to look at. A cloned log could name a network share."""
    return os.path.isabs(folder) and not folder.replace("\\", "/").startswith("//")


def moment(written: str) -> str:
    """Turns a date, a time or an age such as "3d" or "2 weeks ago" into the clock's form."""
    text = written.strip().lower().removesuffix("ago").strip()
    if not text:
        return ""
    if text in ("today", "yesterday"):
        age = clock.DAY if text == "yesterday" else 0
        return clock.normal(time.strftime("%Y-%m-%d", time.localtime(time.time() - age)))
    unit = text.lstrip("0123456789")
    count, unit = text[: len(text) - len(unit)], unit.strip()
    names = [name for name in _UNITS if unit and name.startswith(unit)]
    if len(names) == 1 and 0 < len(count) < 7:
        return clock.from_epoch(max(time.time() - int(count) * _UNITS[names[0]], 0))
    found = clock.normal(f"{text}-01" if len(text) == len("2026-03") else text.upper())
    if not clock.to_epoch(found):
        raise RecallError(
            f"{quoted(written)} is not a time. Give a date (2026-03-01), a time "
            "(2026-03-01T09:30) or an age (30min, 12h, 3d, 2w, 6mo)."
        )
    return found


def quoted(typed: str) -> str:
    return f'"{one_line(plain(typed), 60)}"'
