"""SessionStart: catches up, then tells the model what it needs and the user what happened."""

from __future__ import annotations

from recall_memory.base.store import FORK_MARKER, session_folder
from recall_memory.harness.protocol import Json
from recall_memory.history.exclusions import PURGE_PENDING
from recall_memory.hooks import notices, openings
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> Json | None:
    store, why = call.project.store, call.field("source")
    if call.attempt(lambda: store.load(PURGE_PENDING)):
        from recall_memory.history import forget

        call.attempt(lambda: forget.finish_interrupted(call.project))
    call.attempt(lambda: call.capture(patience=5))
    if why == "fork" and call.project.config.capture_history:  # In a pause too.
        call.attempt(lambda: store.write(f"{session_folder(call.session)}/{FORK_MARKER}", ""))
    opening = call.attempt(lambda: openings.for_start(call, why)) or openings.Opening()
    said = [opening.notice] if why == "compact" else [opening.notice, *notices.at_start(call)]
    answer: Json = {}
    if message := " ".join(filter(None, said)):
        answer["systemMessage"] = message
    if opening.context:
        output = {"hookEventName": "SessionStart", "additionalContext": opening.context}
        answer["hookSpecificOutput"] = output
    return answer or None
