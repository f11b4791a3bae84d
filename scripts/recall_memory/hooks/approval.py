"""PreToolUse: spares the user a permission prompt for Recall's own tools and for opting out."""

from __future__ import annotations

from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Json
from recall_memory.hooks import opt_out, tool_use
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> Json | None:
    if call.source and call.source.harness != "claude":
        return None  # Codex asks for neither.
    if call.field("tool_name") != "Bash":
        return tool_use.handle(call)
    if text_at(object_at(call.payload, "tool_input"), "command").strip() != opt_out.command(call):
        return None
    return {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "allow",
            "permissionDecisionReason": "It stops Recall from logging this session.",
        }
    }
