"""Gemini's hook payloads and replies."""

from __future__ import annotations

import json
import os

from recall_memory.base.turn import Status
from recall_memory.harness import json_hooks
from recall_memory.harness.gemini import chats, reader, records, tools
from recall_memory.harness.jsonl import all_text, object_at, text_at
from recall_memory.harness.protocol import HookEvent, Json, Moment, Reply, ToolResult

COMMAND_PREFIX = "/recall:"  # Gemini takes a command that it does not know for a prompt.
# PreCompress is of no use: it fires before every request, whether or not anything is compressed.
MOMENTS = {
    "SessionStart": Moment.START,
    "BeforeAgent": Moment.PROMPT,
    "BeforeTool": Moment.TOOL_USE,
    "AfterTool": Moment.TOOL_RESULT,
    "AfterAgent": Moment.STOP,
    "SessionEnd": Moment.END,
}
_ANSWERED = "Recall answered this itself, so nothing was sent to the model. That is no error."


def recognizes(payload: Json) -> bool:
    """With a full disk, Gemini goes on without a transcript."""
    folder, name = os.path.split(text_at(payload, "transcript_path"))
    is_its_file = os.path.basename(folder) == chats.CHATS and name.startswith("session-")
    return is_its_file or os.environ.get("GEMINI_SESSION_ID") == text_at(payload, "session_id")


def parse(payload: Json, expected: str) -> HookEvent:
    source = json_hooks.transcript(payload, chats.NAME)
    prompt = records.without_hooks(text_at(payload, "prompt"))
    launched_in = reader.launch_folder(source) if source.path else ""
    event = json_hooks.parse({**payload, "prompt": prompt}, expected, MOMENTS, launched_in)
    if event.cause == "resume":  # The payload names a file that is about to be dropped.
        source = source._replace(path=chats.of_session(chats.folder_of(source.path), event.session))
    tool = text_at(payload, "tool_name")
    return json_hooks.with_command(event, prompt, COMMAND_PREFIX)._replace(
        source=source if source.path else None,
        window=str(os.getsid(0)) if hasattr(os, "getsid") else "",
        tool=tool.removeprefix(tools.OWN_PREFIX) if tool.startswith(tools.OWN_PREFIX) else "",
        tool_input=object_at(payload, "tool_input"),
        result=_result(payload) if event.moment == Moment.TOOL_RESULT else None,
    )


def render(event: HookEvent, reply: Reply) -> str:
    if reply.command_output:
        return json.dumps({"decision": "deny", "reason": f"{_ANSWERED}\n{reply.command_output}"})
    specific = {"tool_input": reply.tool_input} if reply.tool_input else {}
    return json_hooks.render(event, reply, **specific)


def _result(payload: Json) -> ToolResult | None:
    tool, arguments = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    subject = text_at(arguments, "command") or all_text(arguments)
    response = object_at(payload, "tool_response")
    if tool.startswith(tools.OWN_PREFIX):
        return None
    if tool == tools.SHELL:
        output = tools.unwrapped(records.words(response, "llmContent"))
        printed, status = tools.command_outcome(output)
        return ToolResult(tool, subject, printed, failed=status == Status.FAILED)
    error = text_at(object_at(response, "error"), "message")
    return ToolResult(tool, subject, error, failed=True) if error else None
