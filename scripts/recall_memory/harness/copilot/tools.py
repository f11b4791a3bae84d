"""What Copilot's tool calls and their results mean."""

import re

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.harness import authorship, messages
from recall_memory.harness.jsonl import all_text, object_at, objects_at, text_at
from recall_memory.harness.protocol import Json
from recall_memory.harness.shell import command_events, failure_event, tool_events

_SHELLS = ("bash", "powershell", "local_shell")
_EDITORS = ("create", "edit")
_REFUSALS = ("denied", "rejected")
_FEEDBACK = "The user rejected this tool call. User feedback:"
_EXIT = r"\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d{1,10})>\s*\Z"
_FROM_HOOKS = r'\n*Tool "[^"\n]*" \w+\. Additional guidance from postToolUse\w* hooks:\n'


def without_exit_code(output: str) -> tuple[str, str]:
    """Return what a command printed, and the status that Copilot's last line gives it."""
    stated = re.search(_EXIT, output)
    if not stated:
        return output, Status.STOPPED
    return output[: stated.start()], Status.OK if stated[1] == "0" else Status.FAILED


def is_own(call: Json) -> bool:
    subject = text_at(object_at(call, "arguments"), "command", "path")
    return authorship.is_own_call(_name(call), subject)


def call_events(call: Json) -> list[Event]:
    text = f"{_name(call)} {all_text(call.get('arguments'))}"
    return [] if is_own(call) else [Event(Kind.CALL, text_at(call, "toolCallId"), text)]


def abandoned_events(call: Json) -> list[Event]:
    """Return the command of a call that never got its result."""
    if _name(call) not in _SHELLS or is_own(call):
        return []
    command = text_at(object_at(call, "arguments"), "command")
    return command_events(text_at(call, "toolCallId"), command, "", Status.STOPPED)


def result_events(call: Json, result: Json, folder: str) -> list[Event]:
    if is_own(call):
        return []
    call_id, error = text_at(result, "toolCallId"), object_at(result, "error")
    output = text_at(object_at(result, "result"), "content") or text_at(error, "message")
    output = re.split(_FROM_HOOKS, output)[0]
    if output.startswith(_FEEDBACK) and error:
        return [*abandoned_events(call), *messages.read(call_id, output[len(_FEEDBACK) :]).events]
    if authorship.is_own_output(output):
        output = ""
    if error.get("code") in _REFUSALS:
        events = abandoned_events(call)
    elif _name(call) in _SHELLS:
        events = _command(call, result, output, folder)
    elif result.get("success"):
        events = _accomplished(call, result, output)
    else:
        subject = text_at(object_at(call, "arguments"), "path", "url")
        events = [failure_event(call_id, _name(call), subject, output)]
    return [*events, Event(Kind.OUTPUT, call_id, output)]


def _name(call: Json) -> str:
    if server := text_at(call, "mcpServerName"):
        return f"mcp__{server}__{text_at(call, 'mcpToolName')}"
    return text_at(call, "toolName")


def _command(call: Json, result: Json, output: str, folder: str) -> list[Event]:
    """A command that fails is a call that succeeds, and one in the background has no exit code."""
    printed, status = without_exit_code(output)
    code = object_at(result, "shellExecution").get("exitCode")
    if isinstance(code, int):
        status = Status.FAILED if code else Status.OK
    command = text_at(object_at(call, "arguments"), "command")
    return command_events(text_at(result, "toolCallId"), command, printed, status, folder)


def _accomplished(call: Json, result: Json, output: str) -> list[Event]:
    call_id, arguments = text_at(result, "toolCallId"), object_at(call, "arguments")
    edits = objects_at(result, "fileEdits") or ([arguments] if _name(call) in _EDITORS else [])
    if edits:
        return [_changed(call_id, edit) for edit in edits]
    if _name(call) == "view":
        return [Event(Kind.READ, call_id, text_at(arguments, "path"))]
    title, body = text_at(arguments, "title"), text_at(arguments, "body")
    return tool_events(call_id, _name(call), title, body, output)


def _changed(call_id: str, edit: Json) -> Event:
    status = Status.REMOVED if edit.get("kind") == "delete" else ""
    return Event(Kind.CHANGED, call_id, text_at(edit, "path"), status=status)
