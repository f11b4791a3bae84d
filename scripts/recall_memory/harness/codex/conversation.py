"""Grouping a rollout's records into turns."""

from __future__ import annotations

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.base.turn import (
    EFFECTS,
    By,
    Event,
    Kind,
    Status,
    Turn,
    as_subagents,
    numbered,
    ref_for,
)
from recall_memory.harness import authorship, jsonl, messages, undoing
from recall_memory.harness.branches import Branches
from recall_memory.harness.codex import calls, forks, items, rollouts
from recall_memory.harness.grouping import Grouping
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.messages import Message
from recall_memory.harness.protocol import Cursor, Json, Source

NAME = "codex"
_OLD_MESSAGES = {"user_message": "UserMessage", "agent_message": "AgentMessage"}
_APPROVAL = "Implement the plan."  # What Codex sends when the user accepts a plan.
_NOTHING_SAID = Message(By.HARNESS, [])


class Conversation(Grouping):
    OWN_FIELDS = (
        *("awaited", "turn_id", "recent", "copies", "is_copy"),
        *("goal", "goal_at", "title", "plan_at", "children"),
    )

    def __init__(self, stretch: rollouts.Stretch, cursor: Cursor) -> None:
        self.stretch = stretch
        self.meta = object_at(rollouts.opening(stretch.path), "payload")
        self.folder = text_at(self.meta, "cwd")
        self.is_subagents = rollouts.is_subagents(self.meta)
        self.is_old = self.meta.get("history_mode") != "paginated"
        super().__init__(Source(NAME, text_at(self.meta, "id"), stretch.path), cursor)
        self.awaited: str = cursor.get("awaited", "")  # A turn that has started, with no item yet.
        self.turn_id: str = cursor.get("turn_id", "")
        self.recent: str = cursor.get("recent", "")
        self.copies: int = cursor.get("copies", 0)  # A fork's copied prompts that are yet to come.
        if not self.head:
            self.copies = forks.copied_prompts(stretch.path, self.meta)
        self.is_copy: bool = cursor.get("is_copy", False)
        self.goal: str = cursor.get("goal", "")
        self.goal_at: int = cursor.get("goal_at", 0)  # The place of one that no turn has yet.
        self.title: str = cursor.get("title", "")
        self.plan_at: int = cursor.get("plan_at", 0)  # The place of the plan last proposed.
        self.children: str = cursor.get("children", "")  # The open turn's subagents.
        self.calls: dict[str, Json] = {}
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
        elif kind in calls.CALLS or kind in calls.OUTPUTS:
            self._call(record, payload)
        elif kind in _OLD_MESSAGES and self.is_old:
            item = {"type": _OLD_MESSAGES[kind], "id": _id(record), "text": payload.get("message")}
            new_turn = _id(record) if kind == "user_message" else ""
            self._item(record, item, self.awaited or new_turn)
        elif kind.startswith("thread_"):
            self._thread_event(record, payload)
        elif record.get("type") == jsonl.OVERSIZED:
            self._add(record, [Event(Kind.ERROR, record["uuid"], jsonl.OVERSIZED_MARK)])
        named = items.subagents(object_at(payload, "item") or payload)
        self.children = " ".join(dict.fromkeys([*self.children.split(), *named]))
        return not self.calls  # Else they must be read again.

    def _finish(self) -> None:
        self._add_subagents_work()
        if self.head and not self.is_subagents and self.stretch.is_latest:
            self._name(rollouts.listed_name(self.source.session))

    def _call(self, record: Json, payload: Json) -> None:
        name, call_id = payload.get("name"), text_at(payload, "call_id")
        if name == "update_plan":
            self._add(record, calls.plan_events(payload))
        elif payload["type"] in calls.CALLS:
            if name == calls.QUESTION or (self.is_old and name in calls.WORK):
                self.calls[call_id] = payload
        elif rejected := calls.rejected_patch(payload):
            self.calls.pop(call_id, None)
            self._add(record, rejected)
        elif call := self.calls.pop(call_id, None):
            if call["name"] == calls.QUESTION:
                self._add(record, calls.answers(call, payload))
            else:
                item = calls.as_item(call, payload, self.folder)
                self._add(record, items.events(item, self.folder))

    def _thread_event(self, record: Json, payload: Json) -> None:
        count = payload.get("num_turns")
        objective = text_at(object_at(payload, "goal"), "objective")
        if payload["type"] == "thread_rolled_back" and isinstance(count, int) and self.head:
            self._flush()
            self.recent, undone = undoing.rolled_back(self.recent, count)
            mark = Event(Kind.UNDONE, _id(record), time=_time(record))
            self._undo(undone, mark, Turn(*self.head))
        elif payload["type"] == "thread_name_updated":
            self._name({**payload, "updated_at": record.get("timestamp")})
        elif objective and undoing.short(objective) != self.goal:
            self.goal = undoing.short(objective)
            if not payload.get("turn_id") and not payload.get("turnId") and not self.copies:
                self.goal_at = self.place  # Else the agent set it.

    def _new_goal(self) -> Message:
        """Hand over the goal that the user has set. It belongs to the turn that works on it."""
        if not self.goal_at:
            return _NOTHING_SAID
        record, self.goal_at = jsonl.record_at(self.stretch.path, self.goal_at), 0
        objective = text_at(object_at(object_at(record, "payload"), "goal"), "objective")
        return self._message(_id(record), f"/goal {objective}")

    def _item(self, record: Json, item: Json, turn_id: str) -> None:
        item_id = text_at(item, "id") or _id(record)
        if item.get("type") != "UserMessage":
            events = items.events({**item, "id": item_id}, self.folder)
            goal = self._new_goal() if events else _NOTHING_SAID
            # A killed or slow command reports late, under the id of a turn that is over.
            if events and (not self.head or self.turn_id != turn_id == self.awaited != ""):
                self._open(record, item_id, turn_id, goal)
                self.recent = undoing.trailed(self.recent, Turn(*self.head).ref)
            self._add(record, goal.events)
            self.plan_at = self.place if item.get("type") == "Plan" else self.plan_at
            self._add(record, events)
            return
        said = self._message(item_id, items.said(item))
        is_copy, self.copies = self.copies > 0, max(self.copies - 1, 0)
        if self.own or not self.head or turn_id != self.turn_id:
            self._open(record, item_id, turn_id, said, is_copy=is_copy)
            self.recent, _ = undoing.followed(self.recent, Turn(*self.head).ref)
        if not authorship.is_own_prompt(said.words):
            self._add(record, said.events)

    def _message(self, item_id: str, text: str) -> Message:
        is_scripted = self.meta.get("source") == "exec"
        if self.meta.get("thread_source") == "automation" and not self.head:
            return messages.sent(item_id, text, By.SCRIPT)
        if text == _APPROVAL and self.plan_at:
            proposal = object_at(jsonl.record_at(self.stretch.path, self.plan_at), "payload")
            text = f"Implement the following plan:\n{items.said(object_at(proposal, 'item'))}"
        return messages.read(item_id, text, By.SCRIPT if is_scripted else By.PERSON)

    def _open(
        self, record: Json, item_id: str, turn_id: str, said: Message, *, is_copy: bool = False
    ) -> None:
        if self.is_subagents and self.head:
            return
        time, ref = _time(record), ref_for(item_id)
        self._add_subagents_work()
        self._flush()
        session, branch = self.source.session, self.branches.at(time)
        self.head = [ref, time, session, NAME, branch, self.folder, said.by]
        self.own, self.turn_id = authorship.is_own_prompt(said.words), turn_id
        self.calls, self.children, self.is_copy = {}, "", is_copy or self.copies > 0
        if self.is_copy:
            self.events.append(Event(Kind.REPEATED, item_id, time=time))
        if rollouts.ordinal(record) >= self.stretch.undone_from:
            self._add(record, [Event(Kind.UNDONE, item_id)])

    def _name(self, naming: Json) -> None:
        title = text_at(naming, "thread_name").strip()
        if title and self.head and not self.own and undoing.short(title) != self.title:
            self.title = undoing.short(title)
            named = Event(Kind.TITLE, f"title-{self.title}", title, status=Status.NAMED)
            time = max(clock.normal(text_at(naming, "updated_at")), Turn(*self.head).time)
            self._add({"timestamp": time}, [named])

    def _add_subagents_work(self) -> None:
        if self.own or self.is_copy or self.is_subagents or not self.head:
            return
        for thread in self.children.split():
            path = rollouts.latest_of(thread, near=self.stretch.path)
            child = Conversation(rollouts.Stretch(path), {"head": self.head})
            try:
                with jsonl.open_transcript(path) as file:
                    entries = list(child.entries(jsonl.records(file))) if child.is_subagents else []
            except (OSError, RecallError):
                continue
            done = (event for entry, _ in entries for event in entry.of(*EFFECTS))
            self.events += [event for event in done if event.time >= Turn(*self.head).time]

    def _add(self, record: Json, events: list[Event]) -> None:
        if self.own or self.is_copy or not self.head:
            return
        time = clock.normal(text_at(record, "timestamp"))
        for event in numbered(as_subagents(events) if self.is_subagents else events):
            if event.text or event.kind in (Kind.INTERRUPT, Kind.UNDONE):
                self.events.append(event._replace(time=time))


def _id(record: Json) -> str:
    return fingerprint(jsonl.all_text(record))


def _time(record: Json) -> str:
    return clock.normal(text_at(record, "timestamp")) or clock.now()
