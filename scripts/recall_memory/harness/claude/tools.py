"""What Claude Code's tool calls and their results mean."""

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.harness import authorship
from recall_memory.harness.claude import answers
from recall_memory.harness.jsonl import all_text, object_at, objects_at, text_at
from recall_memory.harness.protocol import Json
from recall_memory.harness.shell import command_events, failure_event, tool_events
from recall_memory.harness.tasks import checklist

_SHELLS = ("Bash", "PowerShell")
_FILE_TOOLS = {
    "Read": Kind.READ,
    "Write": Kind.CHANGED,
    "Edit": Kind.CHANGED,
    "MultiEdit": Kind.CHANGED,
    "NotebookEdit": Kind.CHANGED,
}
_REFUSALS = ("The user doesn't want", "[Request interrupted", "Interrupted by user", "Permission ")
_NOT_RUN = "<tool_use_error>"
_CANCELLED = ("Sibling tool call errored", "Cancelled: parallel tool call")
_SCHEDULERS = ("CronCreate", "ScheduleWakeup")
FILLERS = ("", "[image]", "Tool loaded.")  # What the harness itself puts beside a result.


def content_text(message: Json) -> str:
    """The text of a message or a result, whose content is a string or a list of blocks."""
    content = message.get("content")
    if isinstance(content, str):
        return content
    blocks = objects_at(message, "content")
    text = "\n".join(text_at(block, "text") for block in blocks if block.get("type") == "text")
    has_image = any(block.get("type") == "image" for block in blocks)
    return "[image]" if has_image and not text else text


def is_own(call: Json) -> bool:
    subject = text_at(object_at(call, "input"), "command", "file_path", "path")
    return authorship.is_own_call(text_at(call, "name"), subject)


def is_work(call: Json) -> bool:
    name = text_at(call, "name")
    return (name in _SHELLS or _FILE_TOOLS.get(name) == Kind.CHANGED) and not is_own(call)


def scheduled_prompt(call: Json) -> str:
    return text_at(object_at(call, "input"), "prompt") if call.get("name") in _SCHEDULERS else ""


def went_to_background(record: Json) -> bool:
    data = record.get("toolUseResult")
    return isinstance(data, dict) and ("isAsync" in data or "backgroundTaskId" in data)


def call_event(record_id: str, call: Json) -> Event:
    return Event(Kind.CALL, record_id, f"{text_at(call, 'name')} {all_text(call.get('input'))}")


def abandoned_events(call_id: str, call: Json) -> list[Event]:
    """For a call that never got its result."""
    if call.get("name") not in _SHELLS:
        return []
    return command_events(call_id, text_at(object_at(call, "input"), "command"), "", Status.STOPPED)


def result_events(record_id: str, call: Json, result: Json, record: Json) -> list[Event]:
    """`call` is the block that asked, with its record's `cwd` and the session's `launch` folder."""
    tool, arguments = text_at(call, "name"), object_at(call, "input")
    output, data = content_text(result), object_at(record, "toolUseResult")
    if authorship.is_own_output(output):
        output = ""
    failed = bool(result.get("is_error"))
    refused = failed and output.startswith(_REFUSALS)
    events = []
    if tool in _SHELLS:
        never_ran = refused or (failed and output.startswith(_NOT_RUN))
        unfinished = never_ran or data.get("interrupted") or data.get("backgroundTaskId")
        status = Status.STOPPED if unfinished else Status.FAILED if failed else Status.OK
        command, cwd = text_at(arguments, "command"), text_at(call, "cwd")
        events = command_events(record_id, command, output, status, cwd, text_at(call, "launch"))
    elif not failed:
        events = _accomplished(record_id, tool, arguments, data, output)
    elif not refused or output.startswith("Permission denied"):
        error = output.removeprefix(_NOT_RUN).removesuffix("</tool_use_error>")
        subject = text_at(arguments, "file_path", "notebook_path", "path", "url", "skill")
        if not error.startswith(_CANCELLED):
            events = [failure_event(record_id, tool, subject, error)]
    if refused and (said := answers.on_refusal(record_id, arguments, output)):
        return [*events, *said]
    if events and events[0].kind == Kind.ANSWER:
        return events
    return [*events, Event(Kind.OUTPUT, record_id, output)]


def _accomplished(
    record_id: str, tool: str, arguments: Json, data: Json, output: str
) -> list[Event]:
    if tool in _FILE_TOOLS:
        path = text_at(arguments, "file_path", "notebook_path")
        return [Event(_FILE_TOOLS[tool], record_id, path)]
    if tool.endswith("AskUserQuestion"):
        return answers.to_questions(record_id, arguments, data, output)
    if tool == "ExitPlanMode":
        return [Event(Kind.PLAN, record_id, text_at(data, "plan") or text_at(arguments, "plan"))]
    if tool in ("TaskCreate", "TaskUpdate"):
        created = output.partition("#")[2].partition(" ")[0]
        number = arguments.get("taskId") or object_at(data, "task").get("id") or created
        text = f"#{number} {text_at(arguments, 'subject')}".strip()
        status = "pending" if tool == "TaskCreate" else text_at(arguments, "status")
        return [Event(Kind.TASK, record_id, text, status=status)]
    if tool == "TodoWrite":
        return [Event(Kind.TASKS, record_id, checklist(objects_at(arguments, "todos")))]
    title, body = text_at(arguments, "title"), text_at(arguments, "body", "description")
    return tool_events(record_id, tool, title, body, output)
