"""Codex's hook payloads and replies."""

import os

from recall_memory.harness import json_hooks
from recall_memory.harness.codex import reader, rollouts
from recall_memory.harness.codex.conversation import NAME
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import HookEvent, Json, Moment, ToolResult

COMMAND_PREFIX = "$recall:"
MOMENTS = {**json_hooks.MOMENTS, "Interrupt": Moment.STOP}
render = json_hooks.render


def recognizes(payload: Json) -> bool:
    """A rollout may not exist yet, and is then known by its name."""
    path = text_at(payload, "transcript_path")
    return os.path.basename(path).startswith(rollouts.PREFIX) or bool(rollouts.opening(path))


def parse(payload: Json, expected: str) -> HookEvent:
    named = json_hooks.transcript(payload, NAME)
    source = reader.identify(named.path) or named  # Only the file tells if it is a subagent's.
    meta = rollouts.about(source.path)
    event = json_hooks.parse(payload, expected, MOMENTS, text_at(meta, "cwd"))
    event = json_hooks.with_command(event, text_at(payload, "prompt"), COMMAND_PREFIX)
    if event.moment == Moment.TOOL_RESULT:
        command = text_at(object_at(payload, "tool_input"), "command")
        output = text_at(payload, "tool_response")
        result = ToolResult(text_at(payload, "tool_name"), command, output, failed=None)
        event = event._replace(result=result)
    if event.moment == Moment.POST_COMPACT:
        event = event._replace(summary=reader.summary(source))
    return event._replace(source=source, is_headless=meta.get("source") == "exec")
