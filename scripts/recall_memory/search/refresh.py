"""Brings an index up to date with the transcripts, and then with the log."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import counted
from recall_memory.base.turn import Kind, Turn
from recall_memory.harness.protocol import Cursor
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.history.sources import key, with_folder_gone
from recall_memory.search import excluded, logged, sources
from recall_memory.search.index import Index
from recall_memory.search.sources import Survey, Transcript
from recall_memory.search.writer import Writer

# A transcript tells of these in a call and its output. They are searched only in the log.
_RETOLD = frozenset({Kind.COMMAND, Kind.TASK, Kind.TASKS})
_SECONDS_BETWEEN_COMMITS = 2
_WORTH_A_PROCESS = 4  # Transcripts that grew. One that is new may be of any size.
_LOGGED_AT_ONCE = 200
_UNFINISHED = (
    "Only the newest sessions were searched: {} and the log are still to be indexed. "
    "Ask again to go further back."
)


class Effort(NamedTuple):
    """How long the caller will wait, and what it wants to hear meanwhile."""

    deadline: float = float("inf")  # On `time.monotonic`'s clock.
    progress: Callable[[int, int], None] = lambda done, total: None
    session: str = ""  # The running one, which is read first.


class Step(NamedTuple):
    """An entry of a transcript or, without one, its end."""

    position: int
    entry: Turn | None
    cursor: Cursor
    problem: str = ""


class Refresh:
    def __init__(
        self, project: Project, index: Index, gate: Gate, log: Log, effort: Effort
    ) -> None:
        self.project, self.index, self.gate, self.effort = project, index, gate, effort
        self.log = log
        self.writer = Writer(index)
        self.notices: list[str] = []
        self._committed = time.monotonic()

    def run(self) -> list[str]:
        """Indexes what is new, and returns what the searcher should know of gaps in the index."""
        self.index.set_state("exclusions", excluded.summary(self.gate.exclusions))
        survey = self._survey()
        is_complete = self._read_transcripts(survey.unread)
        if is_complete:
            self._read_log()
        if self.index.db.in_transaction:
            # The log may name a removed worktree, and a new session its subagents.
            has_new_session = any(not transcript.id for transcript in survey.unread)
            if is_complete and (self._notice_folders_gone() or has_new_session):
                self._read_transcripts([new for new in self._survey().unread if not new.id])
            self._commit()
        return list(dict.fromkeys(self.notices))

    def _survey(self) -> Survey:
        survey = Survey(self.project, self.index)
        if survey.lost and self._notice_folders_gone():  # Then some may be ours after all.
            survey = Survey(self.project, self.index)
        if survey.lost:
            for source in survey.lost:
                self.writer.drop_source(source)
            survey = Survey(self.project, self.index)
        for other in survey.foreign:
            self._register(other, other.version)
        self.notices += survey.problems
        return survey

    def _notice_folders_gone(self) -> bool:
        """Stores which sessions' folders have gone, and says whether that has changed."""
        known: dict[str, str] = self.index.state("folder gone", {})
        query = "SELECT DISTINCT session, folder FROM turns WHERE author = ''"
        current = with_folder_gone(self.project, self.index.db.execute(query))
        self.index.set_state("folder gone", current)
        return current != known

    def _register(self, unread: Transcript, version: str = "") -> int:
        row = (*key(unread.source), unread.folder, version)
        added = self.index.db.execute("INSERT INTO sources VALUES (NULL,?,?,?,?,?,'{}')", row)
        return added.lastrowid or 0

    def _read_transcripts(self, unread: list[Transcript]) -> bool:
        unread = sources.newest_first(unread, self.effort.session)
        is_backlog = any(not item.id for item in unread) or len(unread) >= _WORTH_A_PROCESS
        unread = [item._replace(id=item.id or self._register(item)) for item in unread]
        steps = self._steps(unread)
        if is_backlog:
            from recall_memory.search.ahead import ahead

            steps = ahead(steps)
        with closing(steps):
            for step in steps:
                self._take(step, unread[step.position])
                done = step.position if step.entry else step.position + 1
                self.effort.progress(done, len(unread))
                has_gained = not step.entry or step.entry.events
                if has_gained and done < len(unread) and time.monotonic() > self.effort.deadline:
                    left = len({transcript.source.session for transcript in unread[done:]})
                    self.notices.append(_UNFINISHED.format(counted(left, "session")))
                    return False
        return True

    def _steps(self, unread: list[Transcript]) -> Generator[Step, None, None]:
        gate = self.gate.skipping(_RETOLD)
        for position, item in enumerate(unread):
            cursor = json.loads(item.cursor)
            try:
                for entry, cursor in gate.read(item.source, json.loads(item.cursor)):
                    yield Step(position, entry, cursor)
                yield Step(position, None, cursor)
            except Exception as error:  # One odd transcript must not hide all the others.
                yield Step(position, None, cursor, sources.unreadable(item.source, error))

    def _take(self, step: Step, item: Transcript) -> None:
        if step.entry and step.entry.events:
            self.writer.add_read(step.entry, item.id, subagent=item.source.subagent)
        elif step.entry and self._is_barred(step.entry):
            self.writer.bar(step.entry.ref)
        if step.problem:
            self.notices.append(step.problem)
        version = "" if step.entry or step.problem else item.version
        self.index.db.execute(
            "UPDATE sources SET folder = ?, version = ?, cursor = ? WHERE id = ?",
            (item.folder, version, json.dumps(step.cursor), item.id),
        )
        if time.monotonic() > self._committed + _SECONDS_BETWEEN_COMMITS:
            self._commit()

    def _is_barred(self, entry: Turn) -> bool:
        """Says whether the turn's session opted out, unless it is a fork's copy of a logged one."""
        is_opted_out = bool(entry.ref) and self.gate.exclusions.is_opted_out(entry)
        return is_opted_out and not self.log.holds([entry.ref])

    def _read_log(self) -> None:
        log, version = self.log, self.log.version()
        query = "SELECT ref FROM turns WHERE awaits_log ORDER BY time"
        if version == self.index.state("log version", "") and not self.index.column(query):
            self.notices += self.index.state("log problems", [])
            return
        try:
            added, marks = logged.changes(log, self.index.state("log marks", {}))
            if added is None:
                self.writer.drop_logged()
                added = {row.ref for file in log.readable() for row in file.rows()}
            refs = list(dict.fromkeys([*self.index.column(query), *sorted(added)]))
            for start in range(0, len(refs), _LOGGED_AT_ONCE):
                for turn in log.turns(refs[start : start + _LOGGED_AT_ONCE]):
                    self.writer.add_logged(self._admitted(turn))
                self.effort.progress(start, len(refs))
        except (OSError, RecallError) as error:
            self.notices.append(f"The log could not be searched: {error}")
            return
        self.writer.drop_empty_turns()
        self.notices += log.problems
        self.index.set_state("log marks", marks)
        self.index.set_state("log version", version)
        self.index.set_state("log problems", log.problems)

    def _admitted(self, turn: Turn) -> Turn:
        """Cleans a turn of the log, which may have been edited. Our pauses are not a team's."""
        if self.writer.is_transcribed(turn.ref):
            turn = turn._replace(events=tuple(event for event in turn.events if not event.id))
        if not turn.author:
            return self.gate.admit(turn)
        author, branch = self.gate.clean(turn.author), self.gate.clean(turn.branch)
        return self.gate.cleaned(turn)._replace(author=author, branch=branch)

    def _commit(self) -> None:
        self.index.set_state("read", clock.now())
        self.index.commit()
        self._committed = time.monotonic()
