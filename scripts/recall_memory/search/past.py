"""One project's past as whole turns: the log's, and the index's where they are not logged."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.turn import UNLOGGED, Event, Kind, Turn
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.memory import checkpoint
from recall_memory.memory.state import Memory
from recall_memory.search.index import Index, TurnInfo
from recall_memory.search.storage import is_stored

_REPLAY_SECONDS = 3.0


class Past:
    def __init__(self, project: Project, index: Index) -> None:
        self.project, self.index = project, index

    def turns(self, wanted: Sequence[TurnInfo]) -> list[Turn]:
        """Return these turns. A log may have been edited by hand, so its text is cleaned again."""
        logged = {}
        with suppress(OSError, RecallError):  # Refreshing the index has given notice of it.
            for turn in self._log.proved_turns(info.ref for info in wanted):
                logged[turn.ref] = self._gate.cleaned(turn)
        return [logged.get(info.ref) or self._from_index(info) for info in wanted]

    def session(self, name: str) -> list[Turn]:
        return self.turns(self.index.turns("session = ?", [name]))

    @cached_property
    def _gate(self) -> Gate:
        return Gate(self.project)

    @cached_property
    def _log(self) -> Log:
        return Log(self.project.store, read_only=not is_stored(self.project))

    def _from_index(self, info: TurnInfo) -> Turn:
        """Make a turn of its records. They lack how commands ended, and the files read."""
        events: list[Event] = []
        work_ends = 0
        for record in self.index.records_of(info.id):
            if record.kind in (Kind.CALL, Kind.OUTPUT):
                work_ends = len(events)
            elif record.kind == Kind.ANSWER:
                question, _, answer = record.text.rpartition("\n")
                events.append(Event(record.kind, record.id, answer, question))
            elif record.kind not in UNLOGGED:
                events.append(Event(record.kind, record.id, record.text))
        paths = self.index.column("SELECT DISTINCT path FROM changes WHERE turn = ?", info.id)
        work = [Event(Kind.CHANGED, path, path) for path in paths]
        query = "SELECT kind, text, status FROM results WHERE turn = ? ORDER BY rowid"
        for kind, text, status in self.index.db.execute(query, (info.id,)):
            work.append(Event(kind, text, text, status=status))
        events[work_ends:work_ends] = work
        if info.undone:
            events.append(Event(Kind.UNDONE, ""))
        place = (info.session, info.harness, info.branch, info.folder)
        return Turn(info.ref, info.time, *place, events=tuple(events), author=info.author)


def memory_of(project: Project) -> Memory:
    """Return what is remembered now, without writing a file where search writes none."""
    try:
        return checkpoint.recalled(project, _REPLAY_SECONDS, read_only=not is_stored(project))
    except (OSError, RecallError):  # Refreshing the index has given notice of it.
        return Memory()
