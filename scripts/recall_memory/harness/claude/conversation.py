"""What each record of a transcript says, and who said it."""

from __future__ import annotations

from recall_memory.base import clock
from recall_memory.base.turn import (
    By,
    Event,
    Kind,
    Turn,
)
from recall_memory.harness import authorship, jsonl, messages
from recall_memory.harness.claude import headings, lineage, senders, subagents, tools
from recall_memory.harness.claude.tools import content_text
from recall_memory.harness.claude.turns import Turns, id_of
from recall_memory.harness.jsonl import object_at, objects_at, text_at
from recall_memory.harness.messages import Message
from recall_memory.harness.protocol import Json

_INTERRUPTED = "[Request interrupted by user"


class Conversation(Turns):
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

    def _assistant(self, record: Json) -> None:
        self._settle_waiting(record)
        message, record_id = object_at(record, "message"), id_of(record)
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
                events += tools.result_events(id_of(record), call, result, record)
                agent_id = text_at(object_at(record, "toolUseResult"), "agentId")
                self._add_subagents_work(call, agent_id)
                if tools.went_to_background(record):
                    self.background = lineage.launched(
                        self.background, text_at(call, "id"), Turn(*self.head)
                    )
        if beside.startswith(_INTERRUPTED):
            events.append(Event(Kind.INTERRUPT, id_of(record)))
        elif beside not in tools.FILLERS and not record.get("isMeta"):
            comment = messages.read(id_of(record), beside)
            if comment.by == By.PERSON:
                self.queue.recorded(beside, self.place, mid_turn=True)
            events += comment.events
        self._add(record, events)

    def _said(self, record: Json, text: str) -> None:
        if text.startswith(_INTERRUPTED):
            self._add(record, [Event(Kind.INTERRUPT, id_of(record))])
        elif text.startswith(("<local-command-", "<command-")):
            self._command(record, text)
        elif text.startswith("<bash-input>"):
            command = _tagged(text, "bash-input")
            self.queue.recorded(command, self.place, mid_turn=False)
            said = Message(
                senders.sender(record), [Event(Kind.PROMPT, id_of(record), f"!{command}")]
            )
            self._open(record, said, own=authorship.is_own_call("", command))
        elif text.startswith("<bash-std"):
            self._add(record, [Event(Kind.OUTPUT, id_of(record), text)])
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

    def _is_hidden_prompt(self, record: Json, text: str) -> bool:
        is_due = self.timer_fired or lineage.has_noted(self.timers, text)
        return not self.slash_command and (is_due or senders.is_from_outside(record))

    def _delegated(self, record: Json, text: str) -> None:
        """A subagent's work is filed under the turn that asked for it, and is excluded with it."""
        if self.source.subagent and (head := self.turn_at(text_at(record, "timestamp"))):
            self._flush()
            self.head = head
        self._add(record, [Event(Kind.SUBAGENT, id_of(record), text)])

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


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()
