"""PreToolUse on the search tools: no prompt for this project, and the session's id passed on."""

from __future__ import annotations

from recall_memory.harness.jsonl import object_at
from recall_memory.harness.protocol import Json
from recall_memory.hooks.call import HookCall

# The whole name counts: another server's tool that is also called "recall" is not ours to allow.
_PREFIX = "mcp__plugin_recall_recall__"
_SCOPED = ("recall", "recall_sessions")
_LOOK_UPS = ("recall_get", "recall_context", "recall_messages")


def handle(call: HookCall) -> Json | None:
    before, _, tool = call.field("tool_name").partition(_PREFIX)
    if before or tool not in _SCOPED + _LOOK_UPS:
        return None
    arguments = object_at(call.payload, "tool_input")
    output = {
        "hookEventName": "PreToolUse",
        "updatedInput": {**arguments, "current_session": call.session},
    }
    config = call.project.config
    scope = arguments.get("scope") or (config.search_scope if tool in _SCOPED else "project")
    if scope != "global" or not (config.allow_global_search or arguments.get("scope")):
        output["permissionDecision"] = "allow"
    return {"hookSpecificOutput": output}
