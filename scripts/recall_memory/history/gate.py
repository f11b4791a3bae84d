"""The one gate between a reader and everything that stores or returns its text."""

from __future__ import annotations

from collections.abc import Iterator

from recall_memory import harness
from recall_memory.base.project import Project
from recall_memory.base.redact import redact
from recall_memory.base.text import plain
from recall_memory.base.turn import UNLOGGED, Event, Kind, Status, Turn
from recall_memory.harness.grouping import HEAD_FIELDS
from recall_memory.harness.protocol import Cursor, Source
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.private import PrivateSpans, without_closed

# What the gate adds to a reader's cursor, since a later read does not see the earlier turns.
WITHHELD = "withheld"  # Something was kept out, which a title that a model wrote may retell.
_PRIVATE = "private"


class Gate:
    """Drops what was paused, forgotten or marked private, and redacts the rest. Writes nothing."""

    def __init__(self, project: Project, *, logged_only: bool = False) -> None:
        self.exclusions = Exclusions(project.store)
        self.redacts = project.config.redact
        self.skipped = UNLOGGED if logged_only else frozenset()
        self.withheld: set[str] = set()  # The refs of turns that were paused or forgotten.
        self.opted_out: set[str] = set()  # Those of them that a fork could bring back.
        self.masked: set[str] = set()  # The refs of turns that passed without a private span.
        self._spans: dict[str, PrivateSpans] = {}  # By session.
        self._scanned: set[str] = set()  # The sessions whose every span is known.
        self._listed: dict[tuple[str, str], list[Source]] = {}  # By harness and folder.

    def skipping(self, kinds: frozenset[str]) -> Gate:
        """Return the same gate for a caller that has no use for these kinds of event."""
        from copy import copy  # Stop has no need of it, and no time to spare.

        gate = copy(self)
        gate.skipped = kinds
        return gate

    def read(self, source: Source, cursor: Cursor | None = None) -> Iterator[tuple[Turn, Cursor]]:
        """Yield the entries after `cursor`. One that is kept out comes without its events."""
        reader, cursor = harness.reader(source.harness), dict(cursor or {})
        flags = {name: True for name in (WITHHELD, _PRIVATE) if cursor.pop(name, False)}
        spans = self._spans.setdefault(source.session, PrivateSpans())
        if _PRIVATE in flags or (source.subagent and not cursor):
            self._learn_spans(source)
        for entry, after in reader.read(source, cursor):
            admitted = self.admit(entry)
            if spans.phrases:
                flags[_PRIVATE] = True
            if entry.ref in self.withheld or entry.ref in self.masked:
                flags[WITHHELD] = True
            if flags:
                admitted = without_generated_titles(admitted)
            if admitted.branch != entry.branch:
                yield admitted, {**without_branch(after), **flags}
            else:
                yield admitted, {**after, **flags}
        if not source.subagent:
            self._scanned.add(source.session)

    def entries(self, source: Source) -> Iterator[Turn]:
        """Yield every entry of a transcript that passes."""
        return (entry for entry, _ in self.read(source) if entry.events)

    def admit(self, entry: Turn) -> Turn:
        spans = self._spans.setdefault(entry.session, PrivateSpans())
        shown = spans.hide(entry.events)
        is_forgotten = self.exclusions.is_forgotten(entry)
        cutoff = "" if is_forgotten else self.exclusions.cutoff(entry)
        if shown != entry.events:
            self.masked.add(entry.ref)
        events = []
        for event in shown:
            if event.kind == Kind.UNDONE or (entry.time < cutoff and event.time < cutoff):
                if event.kind not in self.skipped:
                    events.append(self._cleaned(event))
            else:
                self.withheld.add(entry.ref)
                if self.exclusions.is_opted_out(entry):
                    self.opted_out.add(entry.ref)
        branch = "" if is_forgotten else self.clean(spans.without_repeats(entry.branch))
        return entry._replace(session=plain(entry.session), branch=branch, events=tuple(events))

    def cleaned(self, turn: Turn) -> Turn:
        """Clean a turn from the log, which may have been edited by hand or come with a clone."""
        return turn._replace(events=tuple(map(self._cleaned, turn.events)))

    def clean(self, text: str) -> str:
        """Remove escapes, and then private spans and secrets, which an escape would hide."""
        text = without_closed(plain(text))
        return redact(text) if self.redacts and text else text

    def _learn_spans(self, source: Source) -> None:
        """Read the session's prompts again. Spans are text, so no cursor may hold them."""
        if source.session in self._scanned:
            return
        reader = harness.reader(source.harness)
        for transcript in self._parents(source) if source.subagent else [source]:
            for entry, _ in reader.read(transcript, {}):
                self._spans[source.session].learn(entry.events)
        self._scanned.add(source.session)

    def _parents(self, subagent: Source) -> list[Source]:
        reader = harness.reader(subagent.harness)
        folder = reader.launch_folder(subagent)
        place = subagent.harness, folder
        if place not in self._listed:
            self._listed[place] = [s for s in reader.sources([folder]) if not s.subagent]
        return [source for source in self._listed[place] if source.session == subagent.session]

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


def without_generated_titles(entry: Turn) -> Turn:
    kept = (e for e in entry.events if e.kind != Kind.TITLE or e.status == Status.NAMED)
    return entry._replace(events=tuple(kept))


def without_branch(cursor: Cursor) -> Cursor:
    """Blank the open turn's branch, the one thing in a cursor that a person has worded."""
    if not cursor.get("head"):
        return cursor
    return {**cursor, "head": list(Turn(*cursor["head"])._replace(branch="")[:HEAD_FIELDS])}
