"""Narrows a search to some turns, by time, file, session and folder."""

import os
from typing import NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.base.text import one_line, plain
from recall_memory.language.days import Period
from recall_memory.search.index import Index, TurnInfo

_WITH_FILE = "id IN (SELECT turn FROM files WHERE instr('/' || path || '/', ?))"
# A fork's turns include those that it copied.
_IN_SESSION = """id IN (SELECT turn FROM (SELECT id AS turn, session FROM turns UNION ALL
    SELECT turn, session FROM holds JOIN sources ON source = sources.id) WHERE session = ?)"""


class Filters(NamedTuple):
    since: str = ""  # These two are in the clock's form; see `language.days`.
    until: str = ""
    role: str = ""
    file: str = ""
    session: str = ""  # An id, or the start of one.
    folder: str = ""
    branch: str = ""  # Any part of its name.

    @property
    def period(self) -> Period:
        return Period(self.since, self.until)

    def turns(self, index: Index) -> list[TurnInfo]:
        """Returns the turns that pass, oldest first. The role is not a turn's, and is ignored."""
        path = plain(self.file).replace("\\", "/").removeprefix("./").strip("/")
        wanted = {
            "time >= ?": self.since,
            "time < ?": self.until,
            "instr(lower(branch), lower(?))": plain(self.branch),
            _WITH_FILE: self.file and f"/{path}/",
            _IN_SESSION: self.session and whole_id(index, plain(self.session)),
        }
        clauses = {clause: value for clause, value in wanted.items() if value}
        turns = index.turns(" AND ".join(clauses) or "1", list(clauses.values()))
        if not self.folder:
            return turns
        folders = {turn.folder for turn in turns}
        same = {f for f in folders if is_local(f) and os.path.realpath(f) == self.folder}
        return [turn for turn in turns if turn.folder in same]


def whole_id(index: Index, start: str) -> str:
    """Returns the id that begins with `start`, or something that no session is called."""
    query = "SELECT session FROM turns UNION SELECT session FROM sources"
    sessions = [session for session in index.column(query) if session.startswith(start)]
    if len(sessions) > 1 and start not in sessions:
        raise RecallError(f"{len(sessions)} sessions start with {quoted(start)}. Give more of it.")
    return sessions[0] if len(sessions) == 1 else start or "-"


def is_local(folder: str) -> bool:
    """Says whether a folder is safe to look at. A cloned log could name a network share."""
    return os.path.isabs(folder) and not folder.replace("\\", "/").startswith("//")


def quoted(typed: str) -> str:
    return f'"{one_line(plain(typed), 60)}"'
