"""Grouping Gemini's records into turns."""

from __future__ import annotations

from collections.abc import Iterator

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.turn import EFFECTS, Event, Kind, Turn, as_subagents, numbered, ref_for
from recall_memory.harness import authorship, jsonl, undoing
from recall_memory.harness.branches import Branches
from recall_memory.harness.gemini import chats, records, senders, tools
from recall_memory.harness.grouping import Grouping
from recall_memory.harness.jsonl import all_text, object_at, objects_at, text_at
from recall_memory.harness.protocol import Cursor, Json, Source

_CANCELLED = "Request cancelled."


class Conversation(Grouping):
    OWN_FIELDS = ("recent", "prompt")

    def __init__(self, source: Source, cursor: Cursor) -> None:
        super().__init__(source, cursor)
        self.folder = chats.project_of(chats.folder_of(source.path))
        self.branches = Branches(self.folder)
        self.recent: str = cursor.get("recent", "")
        self.prompt: str = cursor.get("prompt", "")  # The key of the open turn's.
        self.seen: set[tuple[str, str]] = set()  # Each change to a message repeats all of it.

    def _take(self, record: Json) -> bool:
        kind, record_id = text_at(record, "type"), text_at(record, "id")
        if kind == "user":
            self._message(record)
        elif kind == "gemini" and self.head and _time(record) >= Turn(*self.head).time:
            self._reply(record)
        elif kind == "error":
            self._add(record, [Event(Kind.ERROR, record_id, records.words(record))])
        elif kind == "info" and records.words(record) == _CANCELLED:
            self._add(record, [Event(Kind.INTERRUPT, record_id)])
        elif kind == records.REWIND and self.head:
            self._rewind(record_id)
        elif kind == jsonl.OVERSIZED:
            self._add(record, [Event(Kind.ERROR, record["uuid"], jsonl.OVERSIZED_MARK)])
        elif title := text_at(object_at(record, "$set"), "summary").strip():
            self._add(record, [Event(Kind.TITLE, f"title-{undoing.short(title)}", title)])
        return True

    def _finish(self) -> None:
        """Every record is whole by itself."""

    def _message(self, record: Json) -> None:
        said = senders.read(record, self.prompt)
        if not said:
            return
        if not self.source.subagent and (said.opens_turn or self.own or not self.head):
            self._flush()
            ref, time = ref_for(text_at(record, "id")), _time(record) or clock.now()
            session, branch = self.source.session, self.branches.at(time)
            self.head = [ref, time, session, chats.NAME, branch, self.folder, said.message.by]
            self.own = authorship.is_own_prompt(said.message.words)
            self.recent, _ = undoing.followed(self.recent, ref)
            self.prompt, self.seen = said.key, set()
        self._add(record, said.message.events)

    def _reply(self, record: Json) -> None:
        record_id = text_at(record, "id")
        thoughts = [
            [t.get("subject"), t.get("description")] for t in objects_at(record, "thoughts")
        ]
        self._add(record, [Event(Kind.REASONING, record_id, all_text(thoughts))])
        self._add(record, [Event(Kind.REPLY, record_id, records.words(record))])
        for call in objects_at(record, "toolCalls"):
            is_new = (Kind.CALL, text_at(call, "id")) not in self.seen
            if is_new and call.get("status") in tools.FINISHED:
                self._add(call, tools.events(call, self.folder))
                self._add_plan(call)
                self._add_subagents_work(call)

    def _add_plan(self, call: Json) -> None:
        """An approval names only the file, so the plan is what was last written to that."""
        if name := tools.approved_plan(call):
            plan = tools.last_written(self._earlier(), name)
            self._add(call, [Event(Kind.PLAN, text_at(call, "id"), plan)])

    def _add_subagents_work(self, call: Json) -> None:
        agent = text_at(call, "agentId")
        if not agent or self.source.subagent:
            return
        path = chats.of_subagent(self.source.path, self.source.session, agent)
        child = Conversation(self.source._replace(path=path, subagent=True), {"head": self.head})
        try:
            with jsonl.open_transcript(path) as file:
                entries = list(child.entries(records.read(path, file)))
        except (OSError, RecallError):
            return
        done = [event for entry, _ in entries for event in entry.of(*EFFECTS)]
        self._add(call, [event._replace(id=text_at(call, "id")) for event in done])

    def _rewind(self, target: str) -> None:
        """Undo the turns from a message on, or from the one that it is a copy of."""
        said = [r for r in self._earlier() if r.get("type") in ("user", records.COPY)]
        at = next((at for at, record in enumerate(said) if record.get("id") == target), len(said))
        if said[at:] and said[at]["type"] == records.COPY:
            originals = (n for n in range(at) if _is_original(said[n], said[at]))
            at = max(originals, default=at)
        taken = {ref_for(text_at(record, "id")) for record in said[at:]}
        self._flush()
        count = sum(ref in taken for ref in self.recent.split())
        self.recent, undone = undoing.rolled_back(self.recent, count)
        last = Turn(*self.head)
        self._undo(undone, Event(Kind.UNDONE, f"rewind-{self.place}", time=last.time), last)

    def _earlier(self) -> Iterator[Json]:
        """Read the records before this one again, which only rare ones need."""
        with jsonl.open_transcript(self.source.path) as file:
            for record, end in records.read(self.source.path, file):
                if end > self.place:
                    return
                yield record

    def _add(self, record: Json, events: list[Event]) -> None:
        if self.own or not self.head:
            return
        time = max(_time(record), Turn(*self.head).time)
        for event in numbered(as_subagents(events) if self.source.subagent else events):
            is_new = (event.kind, event.id) not in self.seen
            if is_new and (event.text or event.kind == Kind.INTERRUPT):
                self.seen.add((event.kind, event.id))
                self.events.append(event._replace(time=time))


def _is_original(record: Json, copy: Json) -> bool:
    return record["type"] == "user" and records.words(record) == records.words(copy)


def _time(record: Json) -> str:
    return clock.normal(text_at(record, "timestamp"))
