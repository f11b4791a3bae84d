"""Writes a rollout the way Codex does, in its older format unless it has a `history_mode`."""

import json
import uuid

from recall_memory.base import clock
from recall_memory.base.turn import join
from recall_memory.harness.codex import reader as codex


class Rollout:
    def __init__(self, world, **meta):
        self.id, self.seconds, self.turn_id = str(uuid.uuid4()), 1.8e9, ""
        self.path = world.home / f".codex/sessions/rollout-2027-01-15T08-00-00-{self.id}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.is_old = "history_mode" not in meta
        self.write("session_meta", {"id": self.id, "cwd": "/shop", "source": "cli", **meta})

    def write(self, kind, payload):
        self.seconds += 1
        record = {"timestamp": clock.from_epoch(self.seconds), "type": kind, "payload": payload}
        with self.path.open("a") as file:
            file.write(json.dumps(record) + "\n")
        return self

    def event(self, kind, **fields):
        return self.write("event_msg", {"type": kind, **fields})

    def item(self, kind, **fields):
        item = {"type": kind, "id": str(uuid.uuid4()), **fields}
        return self.event("item_completed", turn_id=self.turn_id, item=item)

    def turn(self, prompt):
        self.turn_id = str(uuid.uuid4())
        self.event("task_started", turn_id=self.turn_id)
        if self.is_old:
            return self.event("user_message", message=prompt)
        return self.item("UserMessage", text=prompt) if prompt else self

    def call(self, name, output, **arguments):
        call = {"type": "function_call", "call_id": str(uuid.uuid4())}
        self.write("response_item", {**call, "name": name, "arguments": json.dumps(arguments)})
        result = {**call, "type": "function_call_output", "output": output}
        return self.write("response_item", result)

    def read(self):
        """Read it as it grows by a line at a time, which must be the same as reading it whole."""
        source, lines = codex.identify(str(self.path)), self.path.read_bytes().splitlines(True)
        whole = join(entry for entry, _ in codex.read(source, {}) if entry.events)
        entries, cursor = [], {}
        for count in range(len(lines)):
            self.path.write_bytes(b"".join(lines[: count + 1]))
            for entry, after in codex.read(source, cursor):
                entries += [entry] if entry.events else []
                cursor = json.loads(json.dumps(after))
        assert [set(turn.events) for turn in join(entries)] == [set(t.events) for t in whole]
        return whole

    def told(self, *kinds):
        return [[(e.text, e.status) for e in turn.of(*kinds)] for turn in self.read()]
