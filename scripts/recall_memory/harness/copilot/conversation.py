"""Grouping Copilot's events into turns."""

from __future__ import annotations

from recall_memory.base import clock
from recall_memory.base.turn import By, Event, Kind, Status, Turn, as_subagents, numbered, ref_for
from recall_memory.harness import authorship, jsonl, undoing
from recall_memory.harness.branches import Branches
from recall_memory.harness.copilot import senders, sessions, tools
from recall_memory.harness.grouping import Grouping
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Cursor, Json, Source

# For each type of record that is plain text, the kind of event that each of its fields gives.
TEXTS = {
    "assistant.message": {"content": Kind.REPLY, "reasoningText": Kind.REASONING},
    "assistant.reasoning": {"content": Kind.REASONING},
    "session.task_complete": {"summary": Kind.REPLY},
    "session.error": {"message": Kind.ERROR},
    "system.notification": {"content": Kind.OUTPUT},
}
CALLS = ("tool.execution_start", "tool.user_requested")


class Conversation(Grouping):
    OWN_FIELDS = ("recent", "title", "retry", "moved_to", "is_headless")

    def __init__(self, source: Source, cursor: Cursor) -> None:
        super().__init__(source, cursor)
        about = sessions.about(source.path)
        context = object_at(about, "context")
        self.folder = text_at(context, "cwd")
        self.began = clock.normal(text_at(about, "startTime"))
        self.branches = Branches(self.folder, text_at(context, "branch"))
        self.recent: str = cursor.get("recent", "")
        self.title: str = cursor.get("title", "")
        self.retry: str = cursor.get("retry", "")  # What a hook has asked to be sent next.
        self.moved_to: str = cursor.get("moved_to", "")  # Where commands run, after a /cd.
        self.is_headless: bool = cursor.get("is_headless", False)
        self.calls: dict[str, Json] = {}

    def _take(self, record: Json) -> bool:
        kind, data = text_at(record, "type"), object_at(record, "data")
        record_id, call_id = text_at(record, "id"), text_at(data, "toolCallId")
        if kind == "user.message":
            self._message(record, data)
        elif kind in TEXTS:
            if self.own and kind == "system.notification":  # The work that follows is not Recall's.
                self._open(record, By.HARNESS)
            texts = TEXTS[kind].items()
            self._add(record, [Event(k, record_id, text_at(data, f).strip()) for f, k in texts])
        elif kind in CALLS:
            self.calls[call_id] = data
            self._add(record, tools.call_events(data))
        elif kind == "tool.execution_complete":
            call = self.calls.pop(call_id, {})
            self._add(record, tools.result_events(call, data, self.moved_to or self.folder))
        elif kind == "human_response.recorded":
            self._add({"timestamp": record.get("timestamp")}, senders.answers(record_id, data))
        elif kind == jsonl.OVERSIZED:
            self._add(record, [Event(Kind.ERROR, record["uuid"], jsonl.OVERSIZED_MARK)])
        elif not is_subagents(record):
            self._session_event(record, kind, data)
        return not self.calls  # Else they must be read again.

    def _finish(self) -> None:
        title, is_chosen = sessions.title(self.source.path)
        if not (title and self.head) or self.own or undoing.short(title) == self.title:
            return
        self.title = undoing.short(title)
        if is_chosen or not self._is_borrowed(title):
            status = Status.NAMED if is_chosen else ""
            self._add({}, [Event(Kind.TITLE, f"title-{self.title}", title, status=status)])

    def _is_borrowed(self, title: str) -> bool:
        """Until a model has named it, a session bears its first prompt or its parent's name."""
        first = next(sessions.prompts(self.source.path), {})
        words = text_at(object_at(first, "data"), "content").split()
        is_prompt = " ".join(words).startswith(" ".join(title.rstrip(".…").split()))
        return is_prompt or title.endswith("(fork)")

    def _session_event(self, record: Json, kind: str, data: Json) -> None:
        if kind == "abort":
            self._abandon_calls()
            self._add(record, [Event(Kind.INTERRUPT, text_at(record, "id"))])
        elif kind == "hook.end" and data.get("hookType") == "agentStop":
            reason = text_at(object_at(data, "output"), "reason").strip()
            self.retry = reason and undoing.short(reason)
        elif kind in ("session.context_changed", "session.resume"):
            self.moved_to = text_at(object_at(data, "context") or data, "cwd")

    def _message(self, record: Json, data: Json) -> None:
        is_hooks = undoing.short(text_at(data, "content").strip()) == self.retry
        said = senders.message(text_at(record, "id"), data, is_hooks=is_hooks)
        is_own = authorship.is_own_prompt(said.words)
        is_steering = data.get("delivery") == "steering" and said.by == By.PERSON
        joins = self.head and not self.own and (is_steering or said.by == By.HARNESS)
        if not joins and not is_subagents(record):
            self._open(record, said.by, is_own=is_own)
        if not is_own:
            self._add(record, said.events)

    def _open(self, record: Json, by: str, *, is_own: bool = False) -> None:
        self._abandon_calls()
        self._flush()
        if instructions := sessions.instructions_for(self.source.path, self.place):
            self.is_headless = senders.is_headless(instructions)
        if by == By.PERSON and self.is_headless:
            by = By.SCRIPT
        ref = ref_for(text_at(record, "id"))
        time = clock.normal(text_at(record, "timestamp")) or clock.now()
        session, branch = self.source.session, self.branches.at(time)
        self.head = [ref, time, session, sessions.NAME, branch, self.folder, by]
        self.own = is_own
        if time >= self.began:  # A rewind in a fork takes nothing from its parent.
            self.recent, _ = undoing.followed(self.recent, ref)

    def _abandon_calls(self) -> None:
        for call in self.calls.values():
            self._add({"data": call}, tools.abandoned_events(call))
        self.calls = {}

    def _add(self, record: Json, events: list[Event]) -> None:
        if self.own or not self.head:
            return
        time = max(clock.normal(text_at(record, "timestamp")), Turn(*self.head).time)
        for event in numbered(as_subagents(events) if is_subagents(record) else events):
            if event.text or event.kind == Kind.INTERRUPT:
                self.events.append(event._replace(time=time))


def is_subagents(record: Json) -> bool:
    """A subagent's records stand among its parent's."""
    return bool(record.get("agentId") or object_at(record, "data").get("parentToolCallId"))
