"""Where a transcript's turns begin, and what goes into the open one."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from recall_memory.base import clock
from recall_memory.base.seal import fingerprint
from recall_memory.base.turn import (
    EFFECTS,
    By,
    Event,
    Kind,
    Turn,
    as_subagents,
    numbered,
    ref_for,
)
from recall_memory.harness import authorship, jsonl, undoing
from recall_memory.harness.authorship import is_own_output
from recall_memory.harness.claude import headings, lineage, senders, subagents, tools
from recall_memory.harness.claude.queue import Queue
from recall_memory.harness.claude.tools import content_text
from recall_memory.harness.grouping import HEAD_FIELDS, Grouping
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.messages import Message
from recall_memory.harness.protocol import Cursor, Json, Source

_NOTHING_SAID = Message(By.HARNESS, [])


class Turns(Grouping):
    OWN_FIELDS = (
        *("prompt_id", "lineage", "asides", "background", "cause"),
        *("timers", "time", "is_timers_turn", "was_compacted", "formerly"),
    )

    def __init__(self, source: Source, cursor: Cursor, turn_at: Callable[[str], list[Any]]) -> None:
        """`turn_at` gives the head of the parent session's turn at a time, for a subagent."""
        self.turn_at = turn_at
        super().__init__(source, cursor)
        self.prompt_id: str = cursor.get("prompt_id", "")
        self.lineage: str = cursor.get("lineage", "")
        self.asides: str = cursor.get("asides", "")
        self.background: str = cursor.get("background", "")
        self.cause: str = cursor.get("cause", "")
        self.timers: str = cursor.get("timers", "")  # The prompts that the agent has scheduled.
        self.time: str = cursor.get("time", "")  # Of the latest record that has one.
        self.is_timers_turn: bool = cursor.get("is_timers_turn", False)
        self.was_compacted: bool = cursor.get("was_compacted", False)
        self.formerly: str = cursor.get("formerly", "")
        self.is_linked = bool(self.head)  # Whether records name their parents.
        self.queue = Queue(cursor.get("queue", {}), partial(jsonl.record_at, source.path))
        self.headings = headings.Headings(cursor.get("headings", {}))
        self.early_titles: list[Json] = []
        self.early_messages: list[tuple[Json, Message]] = []
        self.delegated = subagents.Effects()
        self.own_prompt: list[Event] = []
        self.calls: dict[str, Json] = {}
        self.slash_command: tuple[Json, Message, list[str]] | None = None
        self.timer_fired = False

    def _finish(self) -> None:
        if not self.queue.may_recur:
            self._absorb_queued()

    def _cursor(self) -> Cursor:
        state = {"queue": self.queue.state(), "headings": dict(self.headings.state)}
        return {**super()._cursor(), **state}

    def _settle_waiting(self, reply: Json) -> None:
        """The model has answered, so it got the messages that were waiting for it."""
        self._confirm_slash_command()
        if queued := self.queue.unrecorded(self.time):
            opening = {**reply, **queued, "uuid": id_of(queued)}
            said = self._message(opening, opening, content_text(queued))
            self._open_unprompted(opening, said, [])
        self._absorb_queued()
        self.timer_fired = False

    def _confirm_slash_command(self) -> None:
        if self.slash_command:
            self._open(*self.slash_command)

    def _absorb_queued(self) -> None:
        for queued in self.queue.absorbed(self.place):
            self._interject(queued, self._message(queued, queued, content_text(queued)))

    def _interject(self, record: Json, message: Message) -> None:
        """Add what came in mid-turn. The user's words open a turn if the open one is not theirs."""
        if message.by == By.PERSON and (self.own or not self.head or self.is_timers_turn):
            self._open(record, message)
        elif not authorship.is_own_prompt(message.words):
            self._add(record, message.events)

    def _open_unprompted(
        self, record: Json, message: Message, parents: list[str] | None = None
    ) -> None:
        """Open a turn on a message that is no ordinary prompt, which release 0.1.0 did not see.

        It filed the work under the turn before or, at a session's start, under the first reply's
        id. Logs and exclusions hold those refs, so the one is noted and the other is kept.
        """
        if self.head or self.was_compacted:
            formerly = self.formerly or (Turn(*self.head).ref if self.head else "")
            self._open(record, message, parents)
            self.formerly = formerly
        else:
            self.early_messages.append((record, message))
            self.slash_command, self.timer_fired = None, False

    def _open(
        self, record: Json, message: Message, parents: list[str] | None = None, *, own: bool = False
    ) -> None:
        if self.head:
            self._absorb_queued()
        for call_id, call in self.calls.items():
            self._add({}, tools.abandoned_events(call_id, call))
            self._add_subagents_work(call, "")
        self._flush()
        self.calls, self.slash_command, self.cause, self.timer_fired = {}, None, "", False
        self.delegated = subagents.Effects()
        self.queue.turn_began()
        self.formerly = ""
        time = clock.normal(text_at(record, "timestamp")) or clock.now()
        ref, branch = ref_for(id_of(record)), text_at(record, "gitBranch")
        folder = Turn(*self.head).folder if self.head else text_at(record, "cwd")
        by = By.SCRIPT if senders.is_headless(record) else message.by
        session, harness = self.source.session, self.source.harness
        turn = Turn(ref, time, session, harness, "" if branch == "HEAD" else branch, folder, by)
        self.is_timers_turn = message.by == By.SCRIPT and not message.words
        if message.by == By.HARNESS or self.is_timers_turn or (self.head and not self.is_linked):
            parents = []
        elif parents is None:
            parents = lineage.parents(record, self.asides)
        self.lineage, undone = undoing.followed(self.lineage, ref, parents)
        self._undo(undone, Event(Kind.UNDONE, ref, time=time), turn)
        self.head = list(turn[:HEAD_FIELDS])
        self.own = own or authorship.is_own_prompt(message.words)
        self.prompt_id = text_at(record, "promptId")
        self.own_prompt = [event._replace(time=time) for event in numbered(message.events)]
        self._add(record, message.events)
        earlier, self.early_messages = self.early_messages, []
        for early_record, early_message in earlier:
            self._add(early_record, early_message.events)
        titles, self.early_titles = self.early_titles, []
        for title in titles:
            self._heading(title)

    def _has_turn_for(self, record: Json) -> bool:
        """A branch starts with the end of a turn that its parent holds whole."""
        if self.early_messages:
            first, message = self.early_messages.pop(0)
            self._open({**first, "uuid": id_of(record)}, message)
        elif not self.head and "forkedFrom" not in record:
            self._open(record, _NOTHING_SAID)
        return bool(self.head) and not self.own

    def _add(self, record: Json, events: list[Event]) -> None:
        if not events or not self._has_turn_for(record):
            return
        if self._is_subagents(record):
            events = as_subagents(events)
        if self.source.subagent and self.lineage:  # Its parent, and so its turn, is gone.
            events = [event for event in events if event.kind not in EFFECTS]
        time = clock.normal(text_at(record, "timestamp")) or self.time
        for event in numbered(events):
            if event.kind == Kind.PULL_REQUEST:
                self.headings.note(event)
            if event.kind != Kind.OUTPUT or (event.text and not is_own_output(event.text)):
                self.events.append(event._replace(time=time))

    def _heading(self, record: Json) -> None:
        if not self.head:
            self.early_titles = [*self.early_titles[-len(headings.TYPES) :], record]
        elif not self.own:
            self._add(record, self.headings.take(record))

    def _add_subagents_work(self, call: Json, agent_id: str) -> None:
        if call.get("name") in subagents.TOOLS and not self.source.subagent:
            prompt, began = text_at(object_at(call, "input"), "prompt"), Turn(*self.head).time
            done = subagents.effects(self.source.path, agent_id, prompt)
            self.events += [event for event in done if event.time >= began]

    def _message(self, record: Json, fields: Json, text: str) -> Message:
        is_due = self.timer_fired or lineage.has_noted(self.timers, text)
        return senders.message(id_of(record), fields, text, is_due=is_due)

    def _is_subagents(self, record: Json) -> bool:
        return self.source.subagent or bool(record.get("isSidechain"))


def id_of(record: Json) -> str:
    return text_at(record, "uuid") or fingerprint(jsonl.all_text(record))
