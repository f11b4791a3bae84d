"""The one wrapper around every hook. Trouble leaves a trace, and never stops a session."""

import json
import os
import sys
from importlib import import_module
from typing import cast

from recall_memory import harness
from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import root_of
from recall_memory.base.text import displayable
from recall_memory.harness.jsonl import text_at
from recall_memory.harness.protocol import HookEvent, Json, Moment, Reply
from recall_memory.history import trace
from recall_memory.hooks import told
from recall_memory.hooks.call import HookCall

# Each names a module with `handle(call)`. Most need the digest's code, which Stop must not load.
HANDLERS = {
    Moment.SETUP: "setup",
    Moment.COMMAND_LIST: "command_list",
    Moment.START: "start",
    Moment.PROMPT: "prompt",
    Moment.TOOL_USE: "tool_use",
    Moment.TOOL_RESULT: "tool_result",
    Moment.SUBAGENT_START: "subagent",
    Moment.STOP: "stop",
    Moment.PRE_COMPACT: "pre_compact",
    Moment.POST_COMPACT: "post_compact",
    Moment.END: "end",
}
_OPENINGS = (Moment.START, Moment.SUBAGENT_START)
_TOO_FREQUENT_TO_NOTE = (Moment.TOOL_USE, Moment.TOOL_RESULT)
_CAUSE_KEYS = {Moment.START: "source", Moment.END: "reason"}  # In events.jsonl.


def main(expected: str, already_read: bytes = b"") -> None:
    output = respond(already_read or sys.stdin.buffer.read(), expected)
    try:
        sys.stdout.buffer.write(output.encode("utf-8", "replace"))
        sys.stdout.buffer.flush()
    finally:
        os._exit(0)  # Tidying up the interpreter would take a seventh of a Stop.


def respond(stdin: bytes, expected: str) -> str:
    """Handle a payload, and return what to print. `expected` is the moment if it names none."""
    call = receive(stdin, expected)
    reply = handle(call) if call.event.moment else Reply()
    notice = displayable(reply.notice).replace("/recall:", call.harness.command_prefix)
    return call.harness.hooks.render(call.event, reply._replace(notice=notice))


def receive(stdin: bytes, expected: str) -> HookCall:
    sender, payload = harness.DEFAULT, {}
    try:
        payload = _payload(stdin)
        sender = harness.sender_of(payload)
        return HookCall(sender, sender.hooks.parse(payload, expected))
    except Exception as error:
        call = HookCall(sender, HookEvent(expected, "", text_at(payload, "cwd") or os.curdir))
        call.failures.append(trace.describe(error))
        return call


def _payload(stdin: bytes) -> Json:
    try:
        payload = json.loads(files.decode(stdin))
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        raise RecallError("A hook's input was not a JSON object. Update the harness and Recall.")
    return payload


def handle(call: HookCall) -> Reply:
    reply, moment = None, call.event.moment
    if not call.failures:
        reply = call.attempt(lambda: _reply(call))
        if moment in _OPENINGS:
            call.attempt(lambda: told.begin(call, reply.context if reply else ""))
        call.attempt(lambda: _note_outcome(call))
    call.attempt(lambda: _note_health(call))
    if moment == Moment.START and call.failures and not any(reply or ()):
        return Reply(notice=f"Recall is not working. {call.failures[0]} See /recall:doctor.")
    return reply or Reply()


def _reply(call: HookCall) -> "Reply | None":
    handler = import_module(f"{__name__}.{HANDLERS[call.event.moment]}").handle
    if call.harness.lapse_after and call.event.moment in (Moment.PROMPT, Moment.TOOL_RESULT):
        from recall_memory.hooks import late

        return late.handle(call, handler)
    return cast("Reply | None", handler(call))


def _note_outcome(call: HookCall) -> None:
    event = call.event
    is_routine = event.moment in _TOO_FREQUENT_TO_NOTE and call.outcome == "ok"
    if is_routine or not call.may_store():
        return
    record = {"event": event.name, "outcome": "failed" if call.failures else call.outcome}
    if event.cause:
        record[_CAUSE_KEYS.get(event.moment, "trigger")] = event.cause
    trace.note_event(call.project.store, call.session, record)


def _note_health(call: HookCall) -> None:
    event, root = call.event, root_of(call.event.folder)
    store = call.attempt(lambda: call.project.store)
    if call.failures:
        trace.note_failure(root, store, event.moment, call.failures[0])
    elif store:
        trace.note_success(root, store, event.moment)
    if event.unknown_transcript and call.project.config.capture_history:
        trace.note_unknown_transcript(root, store, event.unknown_transcript)
