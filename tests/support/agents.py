"""Sessions of Copilot CLI and Gemini CLI: a recording in its place, more records, and hooks."""

import json
import os
import time
import uuid
from unittest import mock

from recall_memory import harness, hooks
from recall_memory.base import clock
from recall_memory.base.turn import UNLOGGED, join
from support.fake_opencode import recorded


class _Session:
    name: str

    def __init__(self, world, recording, lines=None):
        """Place a recording, or so many of its first `lines`."""
        self.world = world
        text = self.recorded(recording)
        self.path = self.place(json.loads(text.partition("\n")[0]))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes("".join(text.splitlines(True)[:lines]).encode())
        self.time = max(time.time(), clock.to_epoch("2027-01-01T00:00:00.000Z"))

    def recorded(self, recording):
        return recorded(f"{self.name}/{recording}.jsonl", self.world.root)

    def append(self, *records):
        with self.path.open("ab") as file:
            file.writelines(json.dumps(record).encode() + b"\n" for record in records)
        return self

    def stamp(self):
        self.time += 1
        return {"id": str(uuid.uuid4()), "timestamp": clock.from_epoch(self.time)}

    def fire(self, payload, **environment):
        fired = clock.from_epoch(time.time() - 60)  # So that no hook waits for a late write.
        payload = {"timestamp": fired, "cwd": str(self.world.root), **payload}
        with mock.patch.dict(os.environ, environment):
            printed = hooks.respond(json.dumps(payload).encode(), "Stop")
        return {k: v for line in printed.splitlines() for k, v in json.loads(line).items()}

    def turns(self):
        source = harness.identify(str(self.path))
        return join(
            entry for entry, _ in harness.reader(self.name).read(source, {}) if entry.events
        )

    def logged(self, turn=-1):
        """The kind, text and any status of a turn's events that reach the log."""
        events = (event for event in self.turns()[turn].events if event.kind not in UNLOGGED)
        return [tuple(filter(None, (event.kind, event.text, event.status))) for event in events]

    def typed(self):
        return [event.text for turn in self.turns() if not turn.undone for event in turn.typed]


class Copilot(_Session):
    name = "copilot"

    def place(self, first):
        self.session = first["data"]["sessionId"]
        return self.world.home / ".copilot/session-state" / self.session / "events.jsonl"

    def event(self, kind, /, **data):
        return self.append({"type": kind, "data": data, **self.stamp()})

    def turn(self, prompt, reply="Done.", **data):
        self.event("user.message", content=prompt, **data)
        return self.event("assistant.message", content=reply)

    def call(self, tool, arguments, **result):
        call_id = str(uuid.uuid4())
        self.event("tool.execution_start", toolCallId=call_id, toolName=tool, arguments=arguments)
        return self.event("tool.execution_complete", toolCallId=call_id, **result)

    def hook(self, event, **fields):
        payload = {"hook_event_name": event, "session_id": self.session, **fields}
        return self.fire(payload, COPILOT_PLUGIN_ROOT="plugin")


class Gemini(_Session):
    name = "gemini"

    def place(self, first):
        self.session, folder = first["sessionId"], self.world.home / ".gemini/tmp/project"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".project_root").write_text(str(self.world.root), encoding="utf-8")
        if first["kind"] == "subagent":
            parent = json.loads(self.recorded("parent").partition("\n")[0])["sessionId"]
            return folder / "chats" / parent / f"{self.session}.jsonl"
        return folder / f"chats/session-2026-12-29T05-00-{self.session[:8]}.jsonl"

    def stamped(self, record):
        return self.append(record, {"$set": {"lastUpdated": clock.now()}})

    def message(self, kind, content, **fields):
        self.last = {**self.stamp(), "type": kind, "content": content, **fields}
        return self.stamped(self.last)

    def prompt(self, text, shown=None):
        display = {"displayContent": [{"text": shown}]} if shown else {}
        self.message("user", [{"text": text}], **display)
        self.prompt_id = self.last["id"]
        return self

    def turn(self, prompt, reply="Done.", shown=None):
        return self.prompt(prompt, shown).message("gemini", reply, model="a-model")

    def call(self, tool, arguments, output="", status="success"):
        call = {**self.stamp(), "name": tool, "args": arguments, "status": status}
        call["result"] = [{"functionResponse": {"id": call["id"], "response": {"output": output}}}]
        return self.message("gemini", "", model="a-model", toolCalls=[call])

    def hook(self, event, **fields):
        named = {"session_id": self.session, "transcript_path": str(self.path)}
        answer = self.fire({"hook_event_name": event, **named, **fields})
        return {**answer, **answer.get("hookSpecificOutput", {})}
