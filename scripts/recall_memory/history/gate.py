"""The one gate between a reader and everything that stores or returns its text."""

from __future__ import annotations

from collections.abc import Iterator

from recall_memory import harness
from recall_memory.base.project import Project
from recall_memory.base.redact import redact
from recall_memory.base.text import plain
from recall_memory.base.turn import UNLOGGED, Event, Kind, Turn
from recall_memory.harness.protocol import Cursor, Source
from recall_memory.history.exclusions import Exclusions


class Gate:
    """Drops what was paused or forgotten, and redacts the rest. Writes nothing."""

    def __init__(self, project: Project, *, logged_only: bool = False) -> None:
        self.exclusions = Exclusions(project.store)
        self.redacts = project.config.redact
        self.skipped = UNLOGGED if logged_only else frozenset()
        self.withheld: set[str] = set()  # The refs of turns that did not pass whole.
        self.opted_out: set[str] = set()  # Those of them that a fork could bring back.

    def skipping(self, kinds: frozenset[str]) -> Gate:
        """Return the same gate for a caller that has no use for these kinds of event."""
        from copy import copy  # Stop has no need of it, and no time to spare.

        gate = copy(self)
        gate.skipped = kinds
        return gate

    def read(self, source: Source, cursor: Cursor | None = None) -> Iterator[tuple[Turn, Cursor]]:
        """Yield the entries after `cursor`. One that is kept out comes without its events."""
        reader = harness.reader(source.harness)
        for entry, after in reader.read(source, cursor or {}):
            yield self.admit(entry), after

    def entries(self, source: Source) -> Iterator[Turn]:
        """Yield every entry of a transcript that passes."""
        return (entry for entry, _ in self.read(source) if entry.events)

    def admit(self, entry: Turn) -> Turn:
        if not entry.events:
            return entry
        cutoff = "" if self.exclusions.is_forgotten(entry) else self.exclusions.cutoff(entry)
        events = []
        for event in entry.events:
            if event.kind == Kind.UNDONE or (entry.time < cutoff and event.time < cutoff):
                if event.kind not in self.skipped:
                    events.append(self._cleaned(event))
            else:
                self.withheld.add(entry.ref)
                if self.exclusions.is_opted_out(entry):
                    self.opted_out.add(entry.ref)
        return entry._replace(
            session=plain(entry.session), branch=self.clean(entry.branch), events=tuple(events)
        )

    def cleaned(self, turn: Turn) -> Turn:
        """Clean a turn from the log, which may have been edited by hand or come with a clone."""
        return turn._replace(events=tuple(map(self._cleaned, turn.events)))

    def clean(self, text: str) -> str:
        """Remove escapes and then secrets, since an escape inside a secret would hide it."""
        return redact(plain(text)) if self.redacts and text else plain(text)

    def _cleaned(self, event: Event) -> Event:
        text = event.text
        if event.kind == Kind.ANSWER and event.detail:
            text = self._answer(event.detail, text)
        text, detail = self.clean(text), self.clean(event.detail)
        return event._replace(
            id=plain(event.id), text=text, detail=detail, status=plain(event.status), time=""
        )

    def _answer(self, question: str, answer: str) -> str:
        """Redact an answer of one word as a value that the question names."""
        if len(answer.split()) != 1:
            return answer
        name = question.rstrip(" ?:").rpartition("\n")[2]
        return self.clean(f"{name}: {answer.strip()}").rpartition(" ")[2]
