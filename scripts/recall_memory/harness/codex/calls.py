"""Codex's raw calls, for what leaves no item: questions, and all work in the older format."""

from __future__ import annotations

import os
import re

from recall_memory.base.turn import Event, Kind
from recall_memory.harness import messages
from recall_memory.harness.jsonl import all_text, decoded, object_at, objects_at, text_at
from recall_memory.harness.protocol import Json
from recall_memory.harness.shell import failure_event
from recall_memory.harness.tasks import checklist

CALLS = ("function_call", "custom_tool_call")
OUTPUTS = ("function_call_output", "custom_tool_call_output")
QUESTION = "request_user_input"
_SHELLS = ("shell", "shell_command", "exec_command")
WORK = (*_SHELLS, "apply_patch")
_REJECTED_PATCH = "apply_patch verification failed"
_EXIT_CODE = r"(?m)^(?:Exit code:|Process exited with code) (-?\d{1,10})$"
_PATCHED = r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)(?:\n\*\*\* Move to: (.+))?"


def plan_events(call: Json) -> list[Event]:
    steps = objects_at(decoded(text_at(call, "arguments")), "plan")
    return [Event(Kind.TASKS, text_at(call, "call_id"), checklist(steps, "step"))]


def answers(call: Json, result: Json) -> list[Event]:
    given, events = object_at(decoded(text_at(result, "output")), "answers"), []
    for asked in objects_at(decoded(text_at(call, "arguments")), "questions"):
        if asked.get("isSecret"):
            continue
        lines = all_text(object_at(given, text_at(asked, "id")).get("answers")).split("\n")
        said = [line.removeprefix("user_note: ") for line in lines]
        labels = [text_at(option, "label") for option in objects_at(asked, "options")]
        labels.append("None of the above")
        events += messages.answered(
            text_at(call, "call_id"), text_at(asked, "question"), said, labels
        )
    return events


def rejected_patch(result: Json) -> list[Event]:
    """A patch that does not apply leaves no item in any format."""
    output = text_at(result, "output")
    if not output.startswith(_REJECTED_PATCH):
        return []
    return [failure_event(text_at(result, "call_id"), "apply_patch", "", output)]


def as_item(call: Json, result: Json, folder: str) -> Json:
    """Return the item that a newer Codex would have written for a command or a patch."""
    arguments, raw = decoded(text_at(call, "arguments")), text_at(result, "output")
    wrapped = decoded(raw)
    heading, _, printed = raw.partition("Output:\n")
    stated = re.search(_EXIT_CODE, heading)
    code = int(stated[1]) if stated else object_at(wrapped, "metadata").get("exit_code")
    output = text_at(wrapped, "output") or printed
    item = {"id": text_at(call, "call_id")}
    if call.get("name") in _SHELLS:
        command = arguments.get("command") or arguments.get("cmd")
        ran = {"command": command, "exit_code": code, "cwd": text_at(arguments, "workdir")}
        return {**item, **ran, "type": "CommandExecution", "aggregated_output": output}
    changes = {}
    for verb, path, moved in re.findall(_PATCHED, text_at({**arguments, **call}, "input")):
        move_path = moved and os.path.join(folder, moved)
        changes[os.path.join(folder, path)] = {"type": verb.lower(), "move_path": move_path}
    status = "completed" if code == 0 or raw.startswith("Success") else "failed"
    return {**item, "type": "FileChange", "changes": changes, "status": status, "stderr": output}
