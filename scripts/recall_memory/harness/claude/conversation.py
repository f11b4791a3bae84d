"""Grouping a transcript's records into turns."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from recall_memory.base import clock
from recall_memory.base.seal import fingerprint
from recall_memory.base.turn import By, Event, Kind, Turn, as_subagents, numbered, ref_for
from recall_memory.harness import authorship, jsonl
from recall_memory.harness.authorship import is_own_output
from recall_memory.harness.claude import lineage, tools
from recall_memory.harness.claude.tools import content_text
from recall_memory.harness.grouping import HEAD_FIELDS, Grouping
from recall_memory.harness.jsonl import object_at, objects_at, text_at
from recall_memory.harness.protocol import Cursor, Json, Source


class Conversation(Grouping):
    OWN_FIELDS = ("prompt_id", "lineage", "background", "cause")

    def __init__(self, source: Source, cursor: Cursor, turn_at: Callable[[str], list[Any]]) -> None:
        """`turn_at` gives the head of the parent session's turn at a time, for a subagent."""
        self.turn_at = turn_at
        super().__init__(source, cursor)
        self.prompt_id: str = cursor.get("prompt_id", "")
        self.lineage: str = cursor.get("lineage", "")
        self.background: str = cursor.get("background", "")
        self.cause: str = cursor.get("cause", "")
        self.own_prompt: Event | None = None
        self.calls: dict[str, Json] = {}
        self.slash_command: tuple[Json, str] | None = None

    def _take(self, record: Json) -> bool:
        kind = record.get("type")
        if kind == "assistant":
            self._assistant(record)
        elif kind == "user" and not record.get("isCompactSummary"):
            self._user(record)
        elif kind == "attachment":
            self._attachment(record)
        elif kind == "system" and record.get("subtype") == "local_command":
            self.slash_command = None
        elif kind == jsonl.OVERSIZED:
            self._add(record, [Event(Kind.ERROR, record["uuid"], jsonl.OVERSIZED_MARK)])
        return not self.calls and not self.slash_command  # Else they must be read again.

    def _assistant(self, record: Json) -> None:
        self._confirm_slash_command()
        message, record_id = object_at(record, "message"), _id(record)
        if self.own:
            self._take_over(message)
        if not self._has_turn_for(record):
            return
        if record.get("isApiErrorMessage"):
            self._add(record, [Event(Kind.ERROR, record_id, content_text(message))])
            return
        events = []
        for block in objects_at(message, "content"):
            kind = block.get("type")
            if kind == "tool_use" and not tools.is_own(block):
                self.calls[text_at(block, "id")] = block
                events.append(tools.call_event(record_id, block))
            elif kind == "thinking":
                events.append(Event(Kind.REASONING, record_id, text_at(block, "thinking")))
            elif kind == "text" and message.get("model") != "<synthetic>":
                events.append(Event(Kind.REPLY, record_id, text_at(block, "text").strip()))
        if isinstance(message.get("content"), str):
            events.append(Event(Kind.REPLY, record_id, message["content"].strip()))
        self._add(record, [event for event in events if event.text])

    def _user(self, record: Json) -> None:
        message = object_at(record, "message")
        results = [b for b in objects_at(message, "content") if b.get("type") == "tool_result"]
        if results:
            self._results(record, results)
        elif record.get("isMeta"):
            if not content_text(message).startswith("<local-command-"):
                self._confirm_slash_command()
        elif self._is_subagents(record):
            self._delegated(record, content_text(message))
        else:
            self._said(record, content_text(message).strip())
        if not self.slash_command:
            self.prompt_id = text_at(record, "promptId") or self.prompt_id

    def _results(self, record: Json, results: list[Json]) -> None:
        events = []
        for result in results:
            if call := self.calls.pop(text_at(result, "tool_use_id"), None):
                events += tools.result_events(_id(record), call, result, record)
                if tools.went_to_background(record):
                    self.background = lineage.launched(
                        self.background, text_at(call, "id"), Turn(*self.head)
                    )
        self._add(record, events)

    def _said(self, record: Json, text: str) -> None:
        record_id = _id(record)
        if text.startswith("[Request interrupted by user"):
            self._add(record, [Event(Kind.INTERRUPT, record_id)])
        elif text.startswith("<local-command-"):
            self.slash_command = None  # The harness answered it, and the model never saw it.
        elif text.startswith("<command-") and (name := _tagged(text, "command-name")):
            command = f"/{name.lstrip('/')} {_tagged(text, 'command-args')}"
            self.slash_command = record, command.strip()
        elif text.startswith("<bash-input>"):
            command = _tagged(text, "bash-input")
            self._open(record, f"!{command}", own=authorship.is_own_call("", command))
        elif text.startswith("<bash-std"):
            self._add(record, [Event(Kind.OUTPUT, record_id, text)])
        elif words := _users_words(record, text):
            self._open(record, words)
        elif text:
            self._open(record, "")
            self.cause = lineage.launcher(self.background, _tagged(text, "tool-use-id"))
            self._add(record, [Event(Kind.OUTPUT, record_id, text)])

    def _attachment(self, record: Json) -> None:
        attachment = object_at(record, "attachment")
        if attachment.get("type") != "queued_command":
            return
        text = content_text({"content": attachment.get("prompt")})
        is_typed = attachment.get("commandMode", "prompt") == "prompt"
        words = _users_words(attachment, text) if is_typed else ""
        if not words:
            self._add(record, [Event(Kind.OUTPUT, _id(record), text)])
        elif self.own or not self.head:
            self._open(record, words)
        elif not authorship.is_own_prompt(words):
            self._add(record, [Event(Kind.PROMPT, _id(record), words)])

    def _confirm_slash_command(self) -> None:
        if self.slash_command:
            self._open(*self.slash_command)

    def _open(self, record: Json, prompt: str, *, own: bool = False) -> None:
        for call_id, call in self.calls.items():
            self._add({}, tools.abandoned_events(call_id, call))
        self._flush()
        self.calls, self.slash_command, self.cause = {}, None, ""
        time = clock.normal(text_at(record, "timestamp")) or clock.now()
        ref, branch = ref_for(_id(record)), text_at(record, "gitBranch")
        folder = Turn(*self.head).folder if self.head else text_at(record, "cwd")
        by = By.SCRIPT if _is_scripted(record) else By.PERSON if prompt else By.HARNESS
        session, harness = self.source.session, self.source.harness
        turn = Turn(ref, time, session, harness, "" if branch == "HEAD" else branch, folder, by)
        self._undo_rewound(turn, text_at(record, "parentUuid") if prompt else "")
        self.head = list(turn[:HEAD_FIELDS])
        self.own = own or authorship.is_own_prompt(prompt)
        self.prompt_id = text_at(record, "promptId")
        self.own_prompt = Event(Kind.PROMPT, _id(record), prompt, time=time) if self.own else None
        if prompt:
            self._add(record, [Event(Kind.PROMPT, _id(record), prompt)])

    def _undo_rewound(self, turn: Turn, parent_id: str) -> None:
        self.lineage, undone = lineage.followed(self.lineage, turn.ref, parent_id)
        mark = Event(Kind.UNDONE, turn.ref, time=turn.time)
        for ref in undone:
            self.finished.append((turn._replace(ref=ref, events=(mark,)), self._cursor()))

    def _delegated(self, record: Json, text: str) -> None:
        """A subagent's work is filed under the turn that asked for it, and is excluded with it."""
        if self.source.subagent and (head := self.turn_at(text_at(record, "timestamp"))):
            self._flush()
            self.head = head
        self._add(record, [Event(Kind.SUBAGENT, _id(record), text)])

    def _take_over(self, message: Json) -> None:
        """One of Recall's commands that goes on to real work is a turn like any other."""
        if any(map(tools.is_work, objects_at(message, "content"))):
            self.own = False
            if self.own_prompt:
                self.events.append(self.own_prompt)

    def _add(self, record: Json, events: list[Event]) -> None:
        if not events or not self._has_turn_for(record):
            return
        if self._is_subagents(record):
            events = as_subagents(events)
        time = clock.normal(text_at(record, "timestamp"))
        for event in numbered(events):
            if event.kind != Kind.OUTPUT or (event.text and not is_own_output(event.text)):
                self.events.append(event._replace(time=time))

    def _has_turn_for(self, record: Json) -> bool:
        """A branch starts with the end of a turn that its parent holds whole."""
        if not self.head and "forkedFrom" not in record:
            self._open(record, "")
        return bool(self.head) and not self.own

    def _is_subagents(self, record: Json) -> bool:
        return self.source.subagent or bool(record.get("isSidechain"))


def _id(record: Json) -> str:
    return text_at(record, "uuid") or fingerprint(jsonl.all_text(record))


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()


def _users_words(record: Json, text: str) -> str:
    """Older versions mark a notification only by its tag, and add advice after it."""
    is_human = object_at(record, "origin").get("kind", "human") == "human"
    is_notice = record.get("promptSource") == "system" or text.startswith("<task-notification>")
    return authorship.own_words(text) if is_human and not is_notice else ""


def _is_scripted(record: Json) -> bool:
    is_human = object_at(record, "origin").get("kind") == "human"
    return record.get("entrypoint") == "sdk-cli" and not is_human
