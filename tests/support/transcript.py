"""Writes a transcript the way Claude Code does, a record at a time."""

import json
import re
import time
import uuid

from recall_memory.base import clock


class Transcript:
    """Records carry the real time, or count on in seconds from `start`, an ISO time."""

    def __init__(self, home, folder, session=None, *, branch="main", start=None, entrypoint="cli"):
        self.session = session or str(uuid.uuid4())
        self.folder, self.branch, self.entrypoint = folder, branch, entrypoint
        name = re.sub(r"[^A-Za-z0-9]", "-", str(folder))[:200]
        self.path = home / ".claude/projects" / name / f"{self.session}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.seconds = clock.to_epoch(clock.normal(start)) if start else None
        self.last_id = self.prompt_id = None

    def record(self, kind, **fields):
        previous, self.last_id = self.last_id, str(uuid.uuid4())
        record = {
            "parentUuid": previous,
            "isSidechain": False,
            "type": kind,
            "uuid": self.last_id,
            "timestamp": self._time(),
            "entrypoint": self.entrypoint,
            "cwd": str(self.folder),
            "sessionId": self.session,
            "gitBranch": self.branch,
            **fields,
        }
        return self.raw(json.dumps(record).encode() + b"\n")

    def raw(self, data):
        with self.path.open("ab") as file:
            file.write(data)
        return self

    def user(self, content, **fields):
        message = {"role": "user", "content": content}
        return self.record("user", message=message, promptId=self.prompt_id, **fields)

    def assistant(self, block, **fields):
        return self.record("assistant", message={"role": "assistant", "content": [block]}, **fields)

    def prompt(self, text, **fields):
        self.prompt_id = str(uuid.uuid4())
        return self.user(text, **fields)

    def reply(self, text, **fields):
        return self.assistant({"type": "text", "text": text}, **fields)

    def turn(self, prompt, reply="Done."):
        return self.prompt(prompt).reply(reply)

    def queue(self, text):
        attachment = {"type": "queued_command", "commandMode": "prompt", "prompt": text}
        return self.record("attachment", attachment=attachment)

    def call(self, tool, **arguments):
        self.call_id = f"toolu_{uuid.uuid4().hex}"
        block = {"type": "tool_use", "id": self.call_id, "name": tool, "input": arguments}
        return self.assistant(block)

    def result(self, output="", *, failed=False, data=None):
        block = {"type": "tool_result", "tool_use_id": self.call_id, "content": output}
        return self.user([{**block, "is_error": failed}], toolUseResult=data)

    def run(self, command, output="", *, failed=False):
        return self.call("Bash", command=command).result(output, failed=failed)

    def edit(self, name):
        return self.call("Edit", file_path=str(self.folder / name)).result("Updated.")

    def _time(self):
        if self.seconds is not None:
            self.seconds += 1
            return clock.from_epoch(self.seconds)
        moment = clock.now()
        time.sleep(0.001)
        return moment
