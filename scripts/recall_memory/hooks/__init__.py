"""The one wrapper around every hook. Trouble leaves a trace, and never stops a session."""

from __future__ import annotations

import json
import os
import sys
from typing import NoReturn

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import root_of
from recall_memory.harness.protocol import Json
from recall_memory.history import trace
from recall_memory.hooks.call import HookCall

# Each names a module with `handle(call)`. Only the one that is needed is imported.
HANDLERS = {
    "Setup": "setup",
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "UserPromptExpansion": "slash_command",
    "PreToolUse": "approval",
    "Stop": "stop",
    "StopFailure": "stop",
    "Interrupt": "stop",
    "PreCompact": "pre_compact",
    "PostCompact": "post_compact",
    "SessionEnd": "end",
}
_UNTRACED = ("PreToolUse",)  # It can fire before every command.


def main(default_event: str) -> NoReturn:
    answer = respond(sys.stdin.buffer.read(), default_event)
    text = answer if isinstance(answer, str) else json.dumps(answer) if answer else ""
    try:
        sys.stdout.buffer.write(text.encode("utf-8", "replace"))
        sys.stdout.buffer.flush()
    finally:
        os._exit(0)  # All is written, and tidying up the interpreter takes a tenth of a Stop.


def respond(stdin: bytes, event: str) -> Json | str | None:
    try:
        call = HookCall(_payload(stdin))
    except Exception as error:
        call = HookCall({})
        call.failures.append(trace.describe(error))
    return handle(call.field("hook_event_name") or event, call)


def handle(event: str, call: HookCall) -> Json | str | None:
    answer = None
    if event in HANDLERS and not call.failures:
        answer = call.attempt(lambda: _dispatch(event, call))
        if event not in _UNTRACED:
            call.attempt(lambda: _note_outcome(event, call))
    call.attempt(lambda: _note_health(event, call))
    if event == "SessionStart" and call.failures and not answer:
        answer = {"systemMessage": f"Recall is not working. {call.failures[0]} See /recall:doctor."}
    if isinstance(answer, dict) and (notice := answer.get("systemMessage")):
        answer["systemMessage"] = notice.replace("/recall:", call.reader.COMMAND_PREFIX)
    return answer


def _dispatch(event: str, call: HookCall) -> Json | str | None:
    module = f"{__name__}.{HANDLERS[event]}"
    __import__(module)
    answer: Json | str | None = sys.modules[module].handle(call)
    return answer


def _payload(stdin: bytes) -> Json:
    try:
        payload = json.loads(files.decode(stdin))
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        raise RecallError("A hook's input was not a JSON object. Update the harness and Recall.")
    return payload


def _note_outcome(event: str, call: HookCall) -> None:
    if call.may_store():
        causes = {name: call.field(name)[:40] for name in ("source", "trigger", "reason")}
        record = {"event": event, "outcome": "failed" if call.failures else call.outcome}
        record |= {name: cause for name, cause in causes.items() if cause}
        trace.note_event(call.project.store, call.session, record)


def _note_health(event: str, call: HookCall) -> None:
    project = call.attempt(lambda: call.project)
    if project and not call.failures:
        trace.note_success(project.root, project.store, event)
    else:
        store = project.store if project else None
        trace.note_failure(root_of(call.folder), store, event, call.failures[0])
