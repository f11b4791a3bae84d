"""Claude Code's hook payloads and replies."""

from __future__ import annotations

import os
from functools import partial

from recall_memory.base import clock
from recall_memory.base.turn import Event, Kind, Turn
from recall_memory.harness import json_hooks
from recall_memory.harness.claude import reader
from recall_memory.harness.grouping import entry_for
from recall_memory.harness.jsonl import all_text, object_at, text_at
from recall_memory.harness.protocol import Cursor, HookEvent, Json, Moment, Reply, ToolResult

COMMAND_PREFIX = "/recall:"
MOMENTS = {
    **json_hooks.MOMENTS,
    "Setup": Moment.SETUP,
    "UserPromptExpansion": Moment.PROMPT,
    "PreToolUse": Moment.TOOL_USE,
    "PostToolUseFailure": Moment.TOOL_RESULT,
    "StopFailure": Moment.STOP,
}


def recognizes(payload: Json) -> bool:
    """Agents that Recall does not know run Claude Code's plugins too. `parse` tells them apart."""
    return True


def is_unmistakable(payload: Json) -> bool:
    """No other known agent names a transcript by the bare id of its session."""
    name = os.path.basename(text_at(payload, "transcript_path"))
    return name == f"{text_at(payload, 'session_id')}.jsonl"


def parse(payload: Json, expected: str) -> HookEvent:
    source = json_hooks.transcript(payload, reader.NAME)
    if reader.is_foreign(source.path):
        event = json_hooks.parse(payload, expected, MOMENTS, launched_in="")
        return event._replace(unknown_transcript=source.path)
    event = json_hooks.parse(payload, expected, MOMENTS, reader.launch_folder(source))
    tool, tool_input = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    idle = payload.get("seconds_since_last_response")
    return event._replace(
        source=source if source.path else None,
        window=os.environ.get("CLAUDE_PID", ""),
        is_headless=os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk-"),
        idle_seconds=idle if isinstance(idle, (int, float)) else None,
        command=_after("recall:", text_at(payload, "command_name")),
        arguments=text_at(payload, "command_args"),
        tool=_after("mcp__plugin_recall_recall__", tool),
        tool_input=tool_input,
        shell_command=text_at(tool_input, "command") if tool in ("Bash", "PowerShell") else "",
        result=_result(payload) if event.moment == Moment.TOOL_RESULT else None,
        unwritten=partial(_last_reply, payload) if event.name == "Stop" else None,
        summary=text_at(payload, "compact_summary"),
    )


def render(event: HookEvent, reply: Reply) -> str:
    specific: Json = {}
    if reply.command_output:
        specific["suppressOriginalPrompt"] = True
    if reply.tool_input:
        specific["updatedInput"] = reply.tool_input
    if reply.approval:
        specific.update(permissionDecision="allow", permissionDecisionReason=reply.approval)
    return json_hooks.render(event, reply, **specific)


def _after(prefix: str, name: str) -> str:
    """Return "" for another plugin's command or tool, even if that is also called "recall"."""
    return name.removeprefix(prefix) if name.startswith(prefix) else ""


def _result(payload: Json) -> ToolResult | None:
    """Return None for a call that the user stopped, which neither passed nor failed."""
    if payload.get("is_interrupt"):
        return None
    tool, arguments = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    subject = text_at(arguments, "command") or all_text(arguments)
    if error := text_at(payload, "error"):
        return ToolResult(tool, subject, error, failed=True)
    response = object_at(payload, "tool_response")
    output = f"{text_at(response, 'stdout')}\n{text_at(response, 'stderr')}"
    return ToolResult(tool, subject, output, failed=False)


def _last_reply(payload: Json, cursor: Cursor) -> Turn | None:
    """Stop can fire before the last reply is on disk."""
    reply = text_at(payload, "last_assistant_message").strip()
    prompt_ids = {payload.get("prompt_id"), cursor.get("prompt_id")} - {None, ""}
    is_this_turn = cursor.get("head") and not cursor["own"] and len(prompt_ids) <= 1
    if not reply or not is_this_turn:
        return None
    return entry_for(cursor, Event(Kind.REPLY, "", reply, time=clock.now()))
