"""What the parts of OpenCode's messages mean."""

import os

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.harness import authorship, messages
from recall_memory.harness.jsonl import all_text, object_at, objects_at, text_at
from recall_memory.harness.protocol import Json
from recall_memory.harness.shell import command_events, failure_event, tool_events
from recall_memory.harness.tasks import checklist

_FILE_TOOLS = {
    "read": Kind.READ,
    "write": Kind.CHANGED,
    "edit": Kind.CHANGED,
    "multiedit": Kind.CHANGED,
}
_TEXTS = {"text": Kind.REPLY, "reasoning": Kind.REASONING}
TYPES = (
    *("text", "reasoning", "tool", "patch", "file", "subtask", "agent", "compaction"),
    *("step-start", "step-finish", "snapshot", "retry"),
)
_MAX_PATCHED = 100
_STOPPED = ("The user rejected", "The user dismissed", "Tool execution aborted")
FEEDBACK = "with the following feedback:"


def said(message: Json, *, is_scripted: bool) -> str:
    """A user message without what OpenCode added, such as the files that it names."""
    parts = [
        p for p in objects_at(message, "parts") if not (p.get("synthetic") or p.get("ignored"))
    ]
    text = "\n".join(text_at(part, "text") for part in parts if part.get("type") == "text").strip()
    text = text or "\n".join(text_at(p, "prompt") for p in parts if p.get("type") == "subtask")
    if not text and any(part.get("type") == "file" for part in parts):
        return "[attachment]"
    return unquoted(text) if is_scripted else text


def events(message_id: str, part: Json, folder: str, *, is_over: bool) -> list[Event]:
    """Nothing for a part that is still growing, since the log keeps the first copy it sees."""
    kind = text_at(part, "type")
    if kind == "tool":
        return _tool(message_id, text_at(part, "tool"), object_at(part, "state"), folder, is_over)
    if kind == "patch" and isinstance(part.get("files"), list):
        paths = [path for path in part["files"][:_MAX_PATCHED] if isinstance(path, str)]
        ours = (path for path in paths if not authorship.is_own_call("", path))
        return [Event(Kind.CHANGED, message_id, path) for path in ours]
    is_whole = is_over or "end" in object_at(part, "time")
    if kind in _TEXTS and is_whole and not part.get("synthetic"):
        return [Event(_TEXTS[kind], message_id, text_at(part, "text").strip())]
    return []


def subagent(part: Json) -> str:
    """The session that this part started, or ""."""
    metadata = object_at(object_at(part, "state"), "metadata")
    return text_at(metadata, "sessionId") if part.get("tool") == "task" else ""


def unquoted(text: str) -> str:
    """`opencode run` puts quotes around an argument that has a space, and escapes those in it."""
    inner = text[1:-1]
    is_quoted = (
        text[:1] == text[-1:] == '"' and " " in inner and '"' not in inner.replace('\\"', "")
    )
    return inner.replace('\\"', '"') if is_quoted else text


def _tool(message_id: str, tool: str, state: Json, folder: str, is_over: bool) -> list[Event]:
    arguments, status = object_at(state, "input"), state.get("status")
    output = text_at(state, "output", "error")
    subject = text_at(arguments, "command", "filePath", "path")
    if authorship.is_own_call(tool, subject) or authorship.is_own_output(output):
        return []
    if status not in ("completed", "error") and not is_over:
        return []
    found = [Event(Kind.CALL, message_id, f"{tool} {all_text(arguments)}")]
    if tool == "bash":
        cwd = os.path.join(folder, text_at(arguments, "workdir"))
        found += command_events(message_id, subject, output, _outcome(state), cwd, folder)
    elif status == "completed":
        found += _accomplished(message_id, tool, arguments, object_at(state, "metadata"))
        title, body = text_at(arguments, "title"), text_at(arguments, "body", "description")
        found += tool_events(message_id, tool, title, body, output)
    elif status == "error" and not output.startswith(_STOPPED):
        found.append(failure_event(message_id, tool, subject or text_at(arguments, "url"), output))
    if text_at(state, "error").startswith("The user rejected") and FEEDBACK in output:
        return [*found, *messages.read(message_id, output.partition(FEEDBACK)[2]).events]
    if any(event.kind == Kind.ANSWER for event in found):
        return found
    return [*found, Event(Kind.OUTPUT, message_id, output)]


def _outcome(state: Json) -> str:
    """A command that the user ran has no exit status, and one that was killed has null."""
    code = object_at(state, "metadata").get("exit", 0)
    if state.get("status") != "completed" or code is None:
        return Status.STOPPED
    return Status.FAILED if code else Status.OK


def _accomplished(message_id: str, tool: str, arguments: Json, metadata: Json) -> list[Event]:
    if tool in _FILE_TOOLS:
        return [Event(_FILE_TOOLS[tool], message_id, text_at(arguments, "filePath"))]
    if tool == "apply_patch":
        return [e for file in objects_at(metadata, "files") for e in _patched(message_id, file)]
    if tool == "todowrite":
        return [Event(Kind.TASKS, message_id, checklist(objects_at(arguments, "todos")))]
    if tool == "question" and isinstance(answers := metadata.get("answers"), list):
        found = []
        for asked, answer in zip(objects_at(arguments, "questions"), answers):
            labels = [text_at(option, "label") for option in objects_at(asked, "options")]
            given = all_text(answer).split("\n")
            found += messages.answered(message_id, text_at(asked, "question"), given, labels)
        return found
    return []


def _patched(message_id: str, file: Json) -> list[Event]:
    moved = text_at(file, "movePath")
    how = Status.REMOVED if moved or file.get("type") == "delete" else ""
    changes = ((text_at(file, "filePath"), how), (moved, ""))
    return [Event(Kind.CHANGED, message_id, path, status=how) for path, how in changes if path]
