"""What Codex's completed items mean. They keep their shape in code mode, unlike its raw calls."""

import os

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.harness import authorship
from recall_memory.harness.jsonl import all_text, object_at, objects_at, text_at
from recall_memory.harness.protocol import Json
from recall_memory.harness.shell import command_events, failure_event, tool_events

_SILENT = ("ContextCompaction", "HookPrompt")
_SCRIPT_FLAGS = ("-c", "-lc", "-command", "/c")
_KILLED = -1


def said(item: Json) -> str:
    parts = objects_at(item, "content")
    text = "\n".join(filter(None, (text_at(part, "text") for part in parts))).strip()
    has_image = any("image" in text_at(part, "type").lower() for part in parts)
    return text or text_at(item, "text").strip() or ("[image]" if has_image else "")


def events(item: Json, folder: str) -> list[Event]:
    kind, item_id = text_at(item, "type"), text_at(item, "id")
    if kind in ("AgentMessage", "Plan"):
        return [Event(Kind.REPLY, item_id, said(item))]
    if kind == "CommandExecution":
        return _command(item_id, item, folder)
    if kind == "FileChange":
        return _patch(item_id, item)
    if kind == "McpToolCall":
        return _tool_call(item_id, item)
    if kind == "Reasoning":
        return [Event(Kind.REASONING, item_id, all_text(item.get("summary_text")))]
    if kind in _SILENT:
        return []
    rest = {key: value for key, value in item.items() if key not in ("type", "id", "result")}
    found = [Event(Kind.CALL, item_id, f"{kind} {all_text(rest)}")]
    if item.get("status") == "failed":
        error = all_text(item.get("error") or item.get("content_items"))
        found.append(failure_event(item_id, text_at(item, "tool") or kind, "", error))
    return found


def subagents(item: Json) -> list[str]:
    """Return the threads of the subagents that an item or an event names."""
    listed = item.get("receiver_thread_ids")
    named = text_at(item, "new_thread_id", "receiver_thread_id", "agent_thread_id")
    return f"{named} {all_text(listed) if listed else ''}".split()


def _command(item_id: str, item: Json, folder: str) -> list[Event]:
    command, output = _command_line(item.get("command")), text_at(item, "aggregated_output")
    if authorship.is_own_call("", command) or authorship.is_own_output(output):
        return []
    code = item.get("exit_code")
    is_unfinished = code in (None, _KILLED) or item.get("status") == "declined"
    status = Status.STOPPED if is_unfinished else Status.FAILED if code else Status.OK
    reads = [part for part in objects_at(item, "parsed_cmd") if part.get("type") == "read"]
    paths = [text_at(part, "path") for part in reads if status == Status.OK]
    return [
        Event(Kind.CALL, item_id, f"exec_command {command}"),
        *command_events(item_id, command, output, status, _absolute(".", item, folder), folder),
        *(Event(Kind.READ, item_id, _absolute(path, item, folder)) for path in paths if path),
        Event(Kind.OUTPUT, item_id, output),
    ]


def _command_line(argv: object) -> str:
    words = [str(word) for word in argv] if isinstance(argv, list) else [all_text(argv)]
    is_script = len(words) > 2 and words[-2].lower() in _SCRIPT_FLAGS
    return words[-1] if is_script else " ".join(words)


def _absolute(path: str, item: Json, folder: str) -> str:
    cwd = text_at(item, "cwd").removeprefix("file://")
    if "%" in cwd:
        from urllib.parse import unquote  # Too slow to load at every Stop.

        cwd = unquote(cwd)
    cwd = cwd[1:] if cwd[2:3] == ":" else cwd  # /C:/work
    return os.path.normpath(os.path.join(folder, cwd, path))


def _patch(item_id: str, item: Json) -> list[Event]:
    changes = object_at(item, "changes")
    changes = {p: change for p, change in changes.items() if not authorship.is_own_call("", p)}
    if not changes:
        return []
    found = [Event(Kind.CALL, item_id, "\n".join(["apply_patch", *changes, all_text(changes)]))]
    error = text_at(item, "stderr")
    if item.get("status") == "completed":
        moves = {path: text_at(object_at(changes, path), "move_path") for path in changes}
        for path, moved in moves.items():
            is_gone = moved or object_at(changes, path).get("type") == "delete"
            found.append(Event(Kind.CHANGED, item_id, path, "", Status.REMOVED if is_gone else ""))
        found += [Event(Kind.CHANGED, item_id, moved) for moved in moves.values() if moved]
    elif item.get("status") == "failed":
        found.append(failure_event(item_id, "apply_patch", next(iter(changes)), error))
    return [*found, Event(Kind.OUTPUT, item_id, error)]


def _tool_call(item_id: str, item: Json) -> list[Event]:
    name = f"mcp__{text_at(item, 'server')}__{text_at(item, 'tool')}"
    output = said(object_at(item, "result")) or text_at(object_at(item, "error"), "message")
    if authorship.is_own_call(name, "") or authorship.is_own_output(output):
        return []
    result, arguments = object_at(item, "result"), object_at(item, "arguments")
    if item.get("error") or item.get("status") == "failed" or result.get("isError"):
        outcome = [failure_event(item_id, name, text_at(arguments, "path", "url"), output)]
    else:
        title, body = text_at(arguments, "title"), text_at(arguments, "body", "description")
        outcome = tool_events(item_id, name, title, body, output)
    return [
        Event(Kind.CALL, item_id, f"{name} {all_text(item.get('arguments'))}"),
        *outcome,
        Event(Kind.OUTPUT, item_id, output),
    ]
