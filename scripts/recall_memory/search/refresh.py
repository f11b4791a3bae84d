"""Bringing an index up to date with the transcripts, and then with the log."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import counted
from recall_memory.base.turn import Kind, Turn
from recall_memory.harness.protocol import Cursor
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.search import excluded, logged, sources
from recall_memory.search.index import Index
from recall_memory.search.sources import Survey, Unread
from recall_memory.search.writer import Writer

# A transcript tells of these in a call and its output. They are searched only in the log.
_RETOLD = frozenset({Kind.COMMAND, Kind.TASK, Kind.TASKS, Kind.COMMIT, Kind.PULL_REQUEST})
_SECONDS_BETWEEN_COMMITS = 2
_WORTH_A_PROCESS = 4  # Transcripts that grew. One that is new may be of any size.
_LOGGED_AT_ONCE = 200


class Effort(NamedTuple):
    """How long the caller will wait, and what it wants to hear meanwhile."""

    deadline: float = float("inf")  # On `time.monotonic`'s clock.
    progress: Callable[[int, int], None] | None = None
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
        """Returns what the person who searches should know of gaps in the index."""
        excluded.note(self.index, self.gate.exclusions)
        survey = self._survey()
        is_complete = self._read_transcripts(survey.unread)
        if is_complete:
            self._read_log(self.log)
        if self.index.db.in_transaction:
            # The log may name a removed worktree, and a new session its subagents.
            if is_complete and (self._has_new_homeless() or any(not u.id for u in survey.unread)):
                self._read_transcripts(
                    [unread for unread in self._survey().unread if not unread.id]
                )
            self._commit()
        return list(dict.fromkeys(self.notices))

    def _survey(self) -> Survey:
        survey = Survey(self.project, self.index)
        if survey.lost and self._has_new_homeless():
            survey = Survey(self.project, self.index)
        if survey.lost:
            for source in survey.lost:
                self.writer.drop_source(source)
            survey = Survey(self.project, self.index)
        for other in survey.foreign:
            self._register(other, other.version)
        self.notices += survey.problems
        return survey

    def _has_new_homeless(self) -> bool:
        homeless = sources.homeless_sessions(self.index, self.project)
        if homeless == self.index.recalled("homeless", {}):
            return False
        self.index.remember("homeless", homeless)
        return True

    def _register(self, unread: Unread, version: str = "") -> int:
        row = (*sources.key(unread.source), unread.folder, version)
        added = self.index.db.execute("INSERT INTO sources VALUES (NULL,?,?,?,?,?,'{}')", row)
        return added.lastrowid or 0

    def _read_transcripts(self, unread: list[Unread]) -> bool:
        unread = sources.newest_first(unread, self.effort.session)
        is_backlog = any(not item.id for item in unread) or len(unread) >= _WORTH_A_PROCESS
        unread = [item._replace(id=item.id or self._register(item)) for item in unread]
        query = "SELECT cursor FROM sources WHERE id = ?"
        cursors = [json.loads(self.index.column(query, item.id)[0]) for item in unread]
        steps = self._steps(unread, cursors)
        if is_backlog:
            from recall_memory.search.ahead import ahead

            steps = ahead(steps)
        with closing(steps):
            for step in steps:
                self._take(step, unread[step.position])
                done = step.position + (step.entry is None)
                if self.effort.progress:
                    self.effort.progress(done, len(unread))
                has_gained = not step.entry or step.entry.events
                if has_gained and done < len(unread) and time.monotonic() > self.effort.deadline:
                    self._stop(counted(len({u.source.session for u in unread[done:]}), "session"))
                    return False
        return True

    def _steps(self, unread: list[Unread], cursors: list[Cursor]) -> Generator[Step, None, None]:
        gate = self.gate.skipping(_RETOLD)
        for position, (item, cursor) in enumerate(zip(unread, cursors)):
            try:
                for entry, cursor in gate.read(item.source, cursors[position]):
                    yield Step(position, entry, cursor)
                yield Step(position, None, cursor)
            except Exception as error:  # One odd transcript must not hide all the others.
                yield Step(position, None, cursor, sources.unreadable(item.source, error))

    def _take(self, step: Step, item: Unread) -> None:
        if step.entry and step.entry.events:
            self.writer.add_read(step.entry, item.id, subagent=item.source.subagent)
        elif step.entry and self._is_barred(step.entry):
            self.writer.bar(step.entry.ref)
        self.notices += filter(None, [step.problem])
        version = "" if step.entry or step.problem else item.version
        self.index.db.execute(
            "UPDATE sources SET folder = ?, version = ?, cursor = ? WHERE id = ?",
            (item.folder, version, json.dumps(step.cursor), item.id),
        )
        if time.monotonic() > self._committed + _SECONDS_BETWEEN_COMMITS:
            self._commit()

    def _is_barred(self, entry: Turn) -> bool:
        """A turn of a session that opted out, unless that is a fork and the turn its parent's."""
        is_opted_out = bool(entry.ref) and self.gate.exclusions.is_opted_out(entry)
        return is_opted_out and not self.log.holds([entry.ref])

    def _read_log(self, log: Log) -> None:
        version = log.version()
        query = "SELECT ref FROM turns WHERE awaits_log ORDER BY time"
        if version == self.index.recalled("log version", "") and not self.index.column(query):
            self.notices += self.index.recalled("log problems", [])
            return
        try:
            added, marks = logged.changes(log, self.index.recalled("log marks", {}))
            if added is None:
                self.writer.drop_logged()
                added = {row.ref for file in log.readable() for row in file.rows()}
            refs = list(dict.fromkeys([*self.index.column(query), *sorted(added)]))
            for start in range(0, len(refs), _LOGGED_AT_ONCE):
                for turn in log.turns(refs[start : start + _LOGGED_AT_ONCE]):
                    self.writer.add_logged(self._admitted(turn))
                if self.effort.progress:
                    self.effort.progress(start, len(refs))
        except (OSError, RecallError) as error:
            self.notices.append(f"The log could not be searched: {error}")
            return
        self.writer.drop_empty_turns()
        self.notices += log.problems
        self.index.remember("log marks", marks)
        self.index.remember("log version", version)
        self.index.remember("log problems", log.problems)

    def _admitted(self, turn: Turn) -> Turn:
        """The log may have been edited, or have come with a clone. Our pauses are not a team's."""
        clean = self.gate.clean
        if self.writer.is_transcribed(turn.ref):
            turn = turn._replace(events=tuple(event for event in turn.events if not event.id))
        if not turn.author:
            return self.gate.admit(turn)
        return self.gate.cleaned(turn)._replace(
            author=clean(turn.author), branch=clean(turn.branch)
        )

    def _stop(self, remaining: str) -> None:
        self.notices.append(
            f"Only the newest sessions were searched: {remaining} and the log are still to be "
            "indexed. Ask again to go further back."
        )

    def _commit(self) -> None:
        excluded.note_reading(self.index)
        self.index.commit()
        self._committed = time.monotonic()
