"""Grouping a rollout's records into turns."""

from recall_memory.base import clock
from recall_memory.base.seal import fingerprint
from recall_memory.base.turn import By, Event, Kind, as_subagents, numbered, ref_for
from recall_memory.harness import authorship, jsonl
from recall_memory.harness.branches import Branches
from recall_memory.harness.codex import items, rollouts
from recall_memory.harness.grouping import Grouping
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Cursor, Json, Source

NAME = "codex"
_OLD_MESSAGES = {"user_message": "UserMessage", "agent_message": "AgentMessage"}


class Conversation(Grouping):
    OWN_FIELDS = ("awaited", "turn_id")

    def __init__(self, stretch: rollouts.Stretch, cursor: Cursor) -> None:
        self.stretch = stretch
        self.meta = object_at(rollouts.opening(stretch.path), "payload")
        self.folder = text_at(self.meta, "cwd")
        self.is_subagents = rollouts.is_subagents(self.meta)
        super().__init__(Source(NAME, text_at(self.meta, "id"), stretch.path), cursor)
        self.awaited: str = cursor.get("awaited", "")  # A turn that has started, with no item yet.
        self.turn_id: str = cursor.get("turn_id", "")
        self.branches = Branches(self.folder, text_at(object_at(self.meta, "git"), "branch"))

    def _take(self, record: Json) -> bool:
        payload = object_at(record, "payload")
        kind, turn_id = text_at(payload, "type"), text_at(payload, "turn_id")
        if kind == "item_completed":
            self._item(record, object_at(payload, "item"), turn_id)
        elif kind == "task_started":
            self.awaited = turn_id
        elif kind == "turn_aborted" and turn_id == self.turn_id:
            self._add(record, [Event(Kind.INTERRUPT, turn_id or _id(record))])
        elif kind == "task_complete" and turn_id == self.turn_id:
            error = text_at(object_at(payload, "error"), "message")
            self._add(record, [Event(Kind.ERROR, turn_id, error)])
        elif kind == "function_call" and payload.get("name") == "update_plan":
            self._add(record, items.plan_events(payload))
        elif kind in _OLD_MESSAGES and self.meta.get("history_mode") != "paginated":
            item = {"type": _OLD_MESSAGES[kind], "id": _id(record), "text": payload.get("message")}
            new_turn = _id(record) if kind == "user_message" else ""
            self._item(record, item, self.awaited or new_turn)
        elif record.get("type") == jsonl.OVERSIZED:
            self._add(record, [Event(Kind.ERROR, record["uuid"], jsonl.OVERSIZED_MARK)])
        return True

    def _item(self, record: Json, item: Json, turn_id: str) -> None:
        item_id = text_at(item, "id") or _id(record)
        if item.get("type") != "UserMessage":
            events = items.events({**item, "id": item_id}, self.folder)
            # A killed or slow command reports late, under the id of a turn that is over.
            if events and (not self.head or self.turn_id != turn_id == self.awaited != ""):
                self._open(record, item_id, turn_id, "")
            self._add(record, events)
            return
        words = authorship.own_words(items.said(item))
        if self.own or not self.head or turn_id != self.turn_id:
            self._open(record, item_id, turn_id, words)
        if not authorship.is_own_prompt(words):
            self._add(record, [Event(Kind.PROMPT, item_id, words)])

    def _open(self, record: Json, item_id: str, turn_id: str, prompt: str) -> None:
        if self.is_subagents and self.head:
            return
        self._flush()
        time = clock.normal(text_at(record, "timestamp")) or clock.now()
        is_scripted = self.meta.get("source") == "exec"
        by = By.HARNESS if not prompt else By.SCRIPT if is_scripted else By.PERSON
        session, branch = self.source.session, self.branches.at(time)
        self.head = [ref_for(item_id), time, session, NAME, branch, self.folder, by]
        self.own, self.turn_id = authorship.is_own_prompt(prompt), turn_id
        if rollouts.ordinal(record) >= self.stretch.undone_from:
            self._add(record, [Event(Kind.UNDONE, item_id)])

    def _add(self, record: Json, events: list[Event]) -> None:
        if self.own or not self.head:
            return
        time = clock.normal(text_at(record, "timestamp"))
        for event in numbered(as_subagents(events) if self.is_subagents else events):
            if event.text or event.kind in (Kind.INTERRUPT, Kind.UNDONE):
                self.events.append(event._replace(time=time))


def _id(record: Json) -> str:
    return fingerprint(jsonl.all_text(record))
