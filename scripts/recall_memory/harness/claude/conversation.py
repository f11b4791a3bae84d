"""Grouping a transcript's records into turns."""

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
from recall_memory.harness import authorship, jsonl, messages, undoing
from recall_memory.harness.authorship import is_own_output
from recall_memory.harness.claude import headings, lineage, senders, subagents, tools
from recall_memory.harness.claude.queue import Queue
from recall_memory.harness.claude.tools import content_text
from recall_memory.harness.grouping import HEAD_FIELDS, Grouping
from recall_memory.harness.jsonl import object_at, objects_at, text_at
from recall_memory.harness.messages import Message
from recall_memory.harness.protocol import Cursor, Json, Source

_INTERRUPTED = "[Request interrupted by user"
_NOTHING_SAID = Message(By.HARNESS, [])


class Conversation(Grouping):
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

    def _take(self, record: Json) -> bool:
        kind = record.get("type")
        self.time = clock.normal(text_at(record, "timestamp")) or self.time
        self.is_linked |= bool(record.get("parentUuid"))
        if kind == "assistant":
            self._assistant(record)
        elif record.get("isCompactSummary"):
            self.was_compacted = True
            self.queue.compacted()
        elif kind == "user":
            self._user(record)
        elif kind == jsonl.OVERSIZED:
            self._add(record, [Event(Kind.ERROR, record["uuid"], jsonl.OVERSIZED_MARK)])
        elif kind == "queue-operation":
            self.queue.operate(record, self.place)
        elif kind in headings.TYPES:
            self._heading(record)
        elif kind in ("attachment", "system", "progress"):
            self._aside(record)
        is_early = self.early_titles or self.early_messages
        is_waiting = self.calls or self.slash_command or is_early or self.timer_fired
        return not is_waiting and not self.delegated.calls  # Else they must be read again.

    def _finish(self) -> None:
        if not self.queue.may_recur:
            self._absorb_queued()

    def _cursor(self) -> Cursor:
        state = {"queue": self.queue.state(), "headings": dict(self.headings.state)}
        return {**super()._cursor(), **state}

    def _assistant(self, record: Json) -> None:
        self._confirm_slash_command()
        if queued := self.queue.unrecorded(self.time):
            opening = {**record, **queued, "uuid": _id(queued)}
            said = self._message(opening, opening, content_text(queued))
            self._open_unprompted(opening, said, [])
        self._absorb_queued()
        self.timer_fired = False
        message, record_id = object_at(record, "message"), _id(record)
        if self.own and any(map(tools.is_work, objects_at(message, "content"))):
            self.own = False  # One of Recall's commands that goes on to work is like any turn.
            self.events += self.own_prompt
        if not self._has_turn_for(record):
            return
        if record.get("isApiErrorMessage"):
            self._add(record, [Event(Kind.ERROR, record_id, content_text(message))])
            return
        events = []
        for block in objects_at(message, "content"):
            kind = block.get("type")
            if kind == "tool_use" and not tools.is_own(block):
                folders = {"cwd": record.get("cwd"), "launch": Turn(*self.head).folder}
                self.calls[text_at(block, "id")] = {**block, **folders}
                events.append(tools.call_event(record_id, block))
                if scheduled := tools.scheduled_prompt(block):
                    self.timers = lineage.noting(self.timers, scheduled)
            elif kind == "thinking":
                events.append(Event(Kind.REASONING, record_id, text_at(block, "thinking")))
            elif kind == "text" and message.get("model") != "<synthetic>":
                events.append(Event(Kind.REPLY, record_id, text_at(block, "text").strip()))
        if isinstance(message.get("content"), str):
            events.append(Event(Kind.REPLY, record_id, message["content"].strip()))
        self._add(record, [event for event in events if event.text])

    def _user(self, record: Json) -> None:
        message = object_at(record, "message")
        text = content_text(message).strip()
        results = [b for b in objects_at(message, "content") if b.get("type") == "tool_result"]
        if results:
            self._results(record, results, text)
        elif record.get("isMeta") and not self._is_hidden_prompt(record, text):
            self.asides = lineage.with_aside(record, self.asides)
            if not text.startswith("<local-command-"):
                self._confirm_slash_command()
        elif self._is_subagents(record):
            self._delegated(record, text)
        else:
            self._said(record, text)
        if not self.slash_command:
            self.prompt_id = text_at(record, "promptId") or self.prompt_id

    def _results(self, record: Json, results: list[Json], beside: str) -> None:
        """`beside` is any text next to the results, where a comment on an approval stands."""
        events = []
        for result in results:
            if call := self.calls.pop(text_at(result, "tool_use_id"), None):
                events += tools.result_events(_id(record), call, result, record)
                agent_id = text_at(object_at(record, "toolUseResult"), "agentId")
                self._add_subagents_work(call, agent_id)
                if tools.went_to_background(record):
                    self.background = lineage.launched(
                        self.background, text_at(call, "id"), Turn(*self.head)
                    )
        if beside.startswith(_INTERRUPTED):
            events.append(Event(Kind.INTERRUPT, _id(record)))
        elif beside not in tools.FILLERS and not record.get("isMeta"):
            comment = messages.read(_id(record), beside)
            if comment.by == By.PERSON:
                self.queue.recorded(beside, self.place, mid_turn=True)
            events += comment.events
        self._add(record, events)

    def _said(self, record: Json, text: str) -> None:
        if text.startswith(_INTERRUPTED):
            self._add(record, [Event(Kind.INTERRUPT, _id(record))])
        elif text.startswith(("<local-command-", "<command-")):
            self._command(record, text)
        elif text.startswith("<bash-input>"):
            command = _tagged(text, "bash-input")
            self.queue.recorded(command, self.place, mid_turn=False)
            said = Message(senders.sender(record), [Event(Kind.PROMPT, _id(record), f"!{command}")])
            self._open(record, said, own=authorship.is_own_call("", command))
        elif text.startswith("<bash-std"):
            self._add(record, [Event(Kind.OUTPUT, _id(record), text)])
        elif text:
            message = self._message(record, record, text)
            cause = self._hear_of_task(text) if message.by == By.HARNESS else ""
            if message.by != By.HARNESS:
                self.queue.recorded(text, self.place, mid_turn=False)
            if record.get("isMeta"):
                self._open_unprompted(record, message)
            else:
                self._open(record, message)
            self.cause = cause

    def _command(self, record: Json, text: str) -> None:
        """A slash command opens a turn only once the model is seen to get it."""
        if name := _tagged(text, "command-name").lstrip("/"):
            arguments = _tagged(text, "command-args")
            command = f"/{name} {arguments}".strip()
            self.queue.recorded(command, self.place, mid_turn=False)
            parents = lineage.parents(record, self.asides)
            self.slash_command = record, self._message(record, record, command), parents
            if name == "rename":
                self._heading({"customTitle": arguments})
        elif "<local-command-stdout>Goal set" in text and self.slash_command:
            self._open_unprompted(*self.slash_command)
            return
        else:
            self.slash_command = None  # The harness answered it.
        self.asides = lineage.with_aside(record, self.asides)

    def _aside(self, record: Json) -> None:
        attachment, data = object_at(record, "attachment"), object_at(record, "data")
        subtype = record.get("subtype")
        if attachment.get("type") == "queued_command":
            text = content_text({"content": attachment.get("prompt")})
            message = self._message(record, attachment, text)
            if message.by == By.HARNESS:
                self._hear_of_task(text)
            else:
                self.queue.recorded(text, self.place, mid_turn=True)
            self._interject(record, message)
        elif subtype == "local_command":
            self._command(record, text_at(record, "content"))
            if self.slash_command and not self.slash_command[1].words.startswith("/goal "):
                self.slash_command = None
        elif subtype != "compact_boundary":
            self.asides = lineage.with_aside(record, self.asides)
            self.timer_fired |= subtype == "scheduled_task_fire"
        if data.get("type") == "agent_progress" and self.head and not self.own:
            self.events += self.delegated.take(object_at(data, "message"), record)

    def _heading(self, record: Json) -> None:
        if not self.head:
            self.early_titles = [*self.early_titles[-len(headings.TYPES) :], record]
        elif not self.own:
            self._add(record, self.headings.take(record))

    def _message(self, record: Json, fields: Json, text: str) -> Message:
        is_due = self.timer_fired or lineage.has_noted(self.timers, text)
        return senders.message(_id(record), fields, text, is_due=is_due)

    def _is_hidden_prompt(self, record: Json, text: str) -> bool:
        is_due = self.timer_fired or lineage.has_noted(self.timers, text)
        return not self.slash_command and (is_due or senders.is_from_outside(record))

    def _absorb_queued(self) -> None:
        for queued in self.queue.absorbed(self.place):
            self._interject(queued, self._message(queued, queued, content_text(queued)))

    def _interject(self, record: Json, message: Message) -> None:
        """Add what came in mid-turn. The user's words open a turn if the open one is not theirs."""
        if message.by == By.PERSON and (self.own or not self.head or self.is_timers_turn):
            self._open(record, message)
        elif not authorship.is_own_prompt(message.words):
            self._add(record, message.events)

    def _confirm_slash_command(self) -> None:
        if self.slash_command:
            self._open(*self.slash_command)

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
        ref, branch = ref_for(_id(record)), text_at(record, "gitBranch")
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

    def _delegated(self, record: Json, text: str) -> None:
        """A subagent's work is filed under the turn that asked for it, and is excluded with it."""
        if self.source.subagent and (head := self.turn_at(text_at(record, "timestamp"))):
            self._flush()
            self.head = head
        self._add(record, [Event(Kind.SUBAGENT, _id(record), text)])

    def _add_subagents_work(self, call: Json, agent_id: str) -> None:
        if call.get("name") in subagents.TOOLS and not self.source.subagent:
            prompt, began = text_at(object_at(call, "input"), "prompt"), Turn(*self.head).time
            done = subagents.effects(self.source.path, agent_id, prompt)
            self.events += [event for event in done if event.time >= began]

    def _hear_of_task(self, notification: str) -> str:
        """File a background agent's work under the turn that began it, and return that `cause`."""
        cause = lineage.launcher(self.background, _tagged(notification, "tool-use-id"))
        ref, _, began = cause.partition("@")
        done = subagents.effects(self.source.path, _tagged(notification, "task-id")) if ref else []
        if events := tuple(event for event in done if event.time >= began):
            self._flush()
            entry = Turn(*self.head)._replace(ref=ref, time=began, events=events)
            self.finished.append((entry, self._cursor()))
        return cause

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

    def _has_turn_for(self, record: Json) -> bool:
        """A branch starts with the end of a turn that its parent holds whole."""
        if self.early_messages:
            first, message = self.early_messages.pop(0)
            self._open({**first, "uuid": _id(record)}, message)
        elif not self.head and "forkedFrom" not in record:
            self._open(record, _NOTHING_SAID)
        return bool(self.head) and not self.own

    def _is_subagents(self, record: Json) -> bool:
        return self.source.subagent or bool(record.get("isSidechain"))


def _id(record: Json) -> str:
    return text_at(record, "uuid") or fingerprint(jsonl.all_text(record))


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()
