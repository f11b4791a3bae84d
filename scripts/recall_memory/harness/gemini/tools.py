"""What Gemini's tool calls and their results mean."""

import os
import re
from collections.abc import Iterable

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.harness import authorship, jsonl, messages
from recall_memory.harness.gemini.records import without_hooks
from recall_memory.harness.jsonl import all_text, object_at, objects_at, text_at
from recall_memory.harness.protocol import Json
from recall_memory.harness.shell import command_events, failure_event, tool_events
from recall_memory.harness.tasks import checklist

SHELL = "run_shell_command"
OWN_PREFIX = "mcp_recall_"
FINISHED = ("success", "error", "cancelled")
_FILE_TOOLS = {"read_file": Kind.READ, "write_file": Kind.CHANGED, "replace": Kind.CHANGED}
_UNFINISHED = ("Command was ", "Command is running in background", "Command moved to background")
_TRAILER = r"(?:\n(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): .*)+\Z"
_FEEDBACK = "Plan rejected. User feedback:"


def unwrapped(output: str) -> str:
    text = without_hooks(output).strip()
    return text.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()


def command_outcome(output: str) -> tuple[str, str]:
    """Return what a command printed, and its status. One that fails is a call that succeeds."""
    found = re.search(_TRAILER, output[-2000:])
    trailer = found[0] if found else ""
    printed = output.removesuffix(trailer).removeprefix("Output: ")
    if output.startswith(_UNFINISHED) or re.search(r"\nSignal: (?!\(none)", trailer):
        return printed, Status.STOPPED
    has_failed = re.search(r"\nExit Code: -?[1-9]", trailer)
    return printed, Status.FAILED if has_failed else Status.OK


def events(call: Json, folder: str) -> list[Event]:
    """Read a finished call. Its paths may be relative to `folder`."""
    call_id, tool, arguments = text_at(call, "id"), text_at(call, "name"), object_at(call, "args")
    subject = text_at(arguments, "command", "file_path", "absolute_path", "dir_path")
    if authorship.is_own_call(tool.removeprefix(OWN_PREFIX), subject):
        return []
    output, done = _output(call), []
    if tool == SHELL:
        printed, status = command_outcome(output)
        cwd = folder and os.path.join(folder, text_at(arguments, "dir_path", "directory"))
        status = status if call["status"] == "success" else Status.STOPPED
        done = command_events(call_id, subject, printed, status, cwd)
    elif call["status"] == "error":
        done = [failure_event(call_id, tool, subject, output)]
    elif call["status"] == "success" and tool in _FILE_TOOLS and subject:
        done = [Event(_FILE_TOOLS[tool], call_id, os.path.normpath(os.path.join(folder, subject)))]
    elif call["status"] == "success":
        done = _accomplished(call_id, tool, arguments, output)
    asked = Event(Kind.CALL, call_id, f"{tool} {all_text(arguments)}")
    return [asked, *done, Event(Kind.OUTPUT, call_id, output)]


def approved_plan(call: Json) -> str:
    """Return the name of the plan's file, if the user approved one in this call."""
    if call.get("name") != "exit_plan_mode" or not _output(call).startswith("Plan approved"):
        return ""
    return os.path.basename(text_at(object_at(call, "args"), "plan_filename", "plan_path"))


def last_written(records: Iterable[Json], name: str) -> str:
    """Return the text that the calls in these records left in the file of this name."""
    calls = {text_at(c, "id"): c for record in records for c in objects_at(record, "toolCalls")}
    text = ""
    for call in calls.values():
        given = object_at(call, "args")
        if (
            call.get("status") == "success"
            and os.path.basename(text_at(given, "file_path")) == name
        ):
            old, new = text_at(given, "old_string"), text_at(given, "new_string")
            text = text.replace(old, new) if old else text_at(given, "content") or text
    return text


def _output(call: Json) -> str:
    """The result lists those of the calls that were made beside this one, too."""
    results = [object_at(part, "functionResponse") for part in objects_at(call, "result")]
    own = next((result for result in results if result.get("id") == call.get("id")), {})
    output = unwrapped(text_at(object_at(own, "response"), "output", "error"))
    return "" if authorship.is_own_output(output) else output


def _accomplished(call_id: str, tool: str, arguments: Json, output: str) -> list[Event]:
    if tool == "ask_user":
        return _answers(call_id, objects_at(arguments, "questions"), output)
    if tool == "write_todos":
        return [
            Event(Kind.TASKS, call_id, checklist(objects_at(arguments, "todos"), "description"))
        ]
    if tool == "exit_plan_mode" and output.startswith(_FEEDBACK):
        feedback = output.removeprefix(_FEEDBACK).partition("\n\nThe plan is stored at:")[0]
        return messages.read(call_id, feedback).events
    title, body = text_at(arguments, "title"), text_at(arguments, "body", "description")
    return tool_events(call_id, tool, title, body, output)


def _answers(call_id: str, questions: list[Json], output: str) -> list[Event]:
    given, found = object_at(jsonl.decoded(output), "answers"), []
    for number, asked in enumerate(questions):
        labels = [text_at(option, "label") for option in objects_at(asked, "options")]
        labels += ["Yes", "No"] if asked.get("type") == "yesno" else []
        answers = [text_at(given, str(number))]
        if asked.get("multiSelect"):  # The choices are joined by commas, with anything typed.
            pieces = answers[0].split(", ")
            typed = ", ".join(piece for piece in pieces if piece not in labels)
            answers = [*(piece for piece in pieces if piece in labels), typed]
        found += messages.answered(call_id, text_at(asked, "question"), answers, labels)
    return found
