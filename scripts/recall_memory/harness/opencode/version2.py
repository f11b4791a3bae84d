"""A session of OpenCode 2, put in the shape of OpenCode 1, which the rest of the reader knows."""

import os

from recall_memory.harness.jsonl import object_at, objects_at, text_at
from recall_memory.harness.opencode import parts
from recall_memory.harness.protocol import Json

_TOOLS = {"shell": "bash", "subagent": "task", "patch": "apply_patch"}
_NO_QUESTIONS = {"permission": "question", "action": "deny"}
_STOPPED = "aborted"


def folder(info: Json) -> str:
    """Return where a session of either version was launched."""
    return text_at(info, "directory") or text_at(object_at(info, "location"), "directory")


def as_version1(export: Json) -> Json:
    info = object_at(export, "info")
    if "location" not in info:
        return export
    stored = objects_at(export, "messages")
    messages = [new for message in stored for new in _messages(message, info)]
    # The quotes that `opencode run` puts round a prompt are the only sign that it was scripted.
    first = next((text_at(m, "text") for m in stored if m.get("type") == "user"), "")
    rules = [_NO_QUESTIONS] if parts.unquoted(first) != first else []
    return {"info": {**info, "directory": folder(info), "permission": rules}, "messages": messages}


def _messages(message: Json, session: Json) -> list[Json]:
    kind, text = message.get("type"), text_at(message, "text")
    if kind == "user":
        files = [{"type": "file"} for _ in objects_at(message, "files")]
        return [
            _message(message, "user", [*([{"type": "text", "text": text}] * bool(text)), *files])
        ]
    if kind == "assistant":
        return [_assistants(message, session)]
    if kind == "shell":
        opening = {"type": "text", "synthetic": True}
        return [
            _message(message, "user", [opening]),
            _message(message, "assistant", [_ran(message)]),
        ]
    if kind == "compaction" and message.get("status") == "completed":
        summary = {"type": "text", "text": text_at(message, "summary")}
        return [_message(message, "assistant", [summary], summary=True, finish="stop")]
    return []


def _message(message: Json, role: str, content: list[Json], **more: object) -> Json:
    info = {"id": message.get("id"), "role": role, "time": message.get("time"), **more}
    return {"info": info, "parts": content}


def _assistants(message: Json, session: Json) -> Json:
    # An event's id holds its part's position, which must survive an upgrade of OpenCode.
    content: list[Json] = [{"type": "step-start"}]
    for part in objects_at(message, "content"):
        is_tool = part.get("type") == "tool"
        content.append(_tool(part, folder(session)) if is_tool else part)
    changed = object_at(message, "snapshot").get("files")
    if isinstance(changed, list):
        root = os.path.normpath(folder(session))
        root = root.removesuffix(os.path.normpath(text_at(session, "subpath") or os.sep))
        paths = [
            os.path.normpath(os.path.join(root, path)) for path in changed if isinstance(path, str)
        ]
        content += [{"type": "step-finish"}, {"type": "patch", "files": paths}]
    error = object_at(message, "error")
    name = "MessageAbortedError" if error.get("type") == _STOPPED else error.get("type")
    return _message(message, "assistant", content, error=error and {"name": name, "data": error})


def _tool(part: Json, launch_folder: str) -> Json:
    name, state = text_at(part, "name"), object_at(part, "state")
    arguments, metadata = dict(object_at(state, "input")), object_at(state, "metadata")
    if text_at(arguments, "path"):
        arguments["filePath"] = os.path.normpath(os.path.join(launch_folder, arguments.pop("path")))
    output = "\n".join(text_at(block, "text") for block in objects_at(state, "content"))
    error = _error(object_at(state, "error"))
    state = {
        "status": state.get("status"),
        "input": arguments,
        "metadata": {**metadata, "sessionId": metadata.get("sessionID")},
        "time": {"end": object_at(part, "time").get("completed")},
        **({"error": error} if error else {"output": output}),
    }
    return {"type": "tool", "tool": _TOOLS.get(name, name), "state": state}


def _error(error: Json) -> str:
    text = text_at(error, "message")
    if error.get("type") == "permission.rejected" and not text.startswith("Permission denied"):
        return f"The user rejected this {parts.FEEDBACK} {text}"
    return "Tool execution aborted" if error.get("type") == _STOPPED else text


def _ran(shell: Json) -> Json:
    """A command that the user ran."""
    state = {
        "status": "running" if shell.get("status") == "running" else "completed",
        "input": {"command": shell.get("command")},
        "output": text_at(object_at(shell, "output"), "output"),
        "metadata": {"exit": shell.get("exit")},
    }
    return {"type": "tool", "tool": "bash", "state": state}
