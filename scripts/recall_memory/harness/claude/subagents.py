"""What Claude Code's subagents changed, which counts as the work of the turn that started them."""

from __future__ import annotations

import os

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.turn import EFFECTS, Event, Kind, numbered
from recall_memory.harness import jsonl
from recall_memory.harness.claude import tools
from recall_memory.harness.detours import with_detours_only
from recall_memory.harness.jsonl import object_at, objects_at, text_at
from recall_memory.harness.protocol import Json

TOOLS = ("Agent", "Task")


class Effects:
    """Pairs a subagent's calls with their results, a record at a time."""

    def __init__(self) -> None:
        self.calls: dict[str, Json] = {}

    def take(self, record: Json, outer: Json, also: str = "") -> list[Event]:
        """`outer` is the progress record that carries this one, or the record itself.

        `also` is a kind of event to give besides the effects.
        """
        events = []
        for block in objects_at(object_at(record, "message"), "content"):
            if block.get("type") == "tool_use" and tools.is_work(block):
                self.calls[text_at(block, "id")] = {**block, "cwd": outer.get("cwd")}
            elif call := self.calls.pop(text_at(block, "tool_use_id"), None):
                record_id = text_at(record, "uuid") or text_at(call, "id")
                events += tools.result_events(record_id, call, block, record)
        time = clock.normal(text_at(outer, "timestamp"))
        return [e._replace(time=time) for e in numbered(events) if e.kind in (*EFFECTS, also)]


def effects(transcript: str, agent_id: str, prompt: str = "") -> list[Event]:
    """Read the subagent with this id or, where a call was cut short and has none, this prompt."""
    found, events = Effects(), []
    for path in _transcripts(transcript, agent_id, prompt):
        try:
            with jsonl.open_transcript(path) as file:
                for record, _ in jsonl.records(file):
                    events += found.take(record, record, Kind.COMMAND)
        except (OSError, RecallError):
            continue
    return with_detours_only(events)


def _transcripts(parent: str, agent_id: str, prompt: str) -> list[str]:
    folder = os.path.join(os.path.splitext(parent)[0], "subagents")
    if agent_id.replace("-", "").replace("_", "").isalnum():
        name = f"agent-{agent_id}.jsonl"
        return [os.path.join(folder, name), os.path.join(os.path.dirname(parent), name)]
    from glob import escape, glob  # Few turns have a subagent.

    paths = glob(os.path.join(escape(folder), "agent-*.jsonl")) if prompt else []
    tasks = {path: object_at(jsonl.first_with(path, "uuid"), "message") for path in sorted(paths)}
    return [path for path, task in tasks.items() if tools.content_text(task) == prompt]
