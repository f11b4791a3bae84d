"""UserPromptSubmit. The turn may end in Esc, with no Stop, so a pause is written down now."""

from __future__ import annotations

from recall_memory.harness.protocol import Json
from recall_memory.history import capture
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> Json | None:
    if call.source and call.source.subagent:
        return None  # A model wrote this prompt, so it is no command.
    if call.source:
        capture.watch(call.project, call.source, patience=1)
    prompt = call.field("prompt").strip()
    if call.harness != "codex" or not prompt.startswith(call.reader.COMMAND_PREFIX):
        return None
    from recall_memory.hooks import slash_command  # Codex has no other hook for commands.

    name, *typed = prompt.removeprefix(call.reader.COMMAND_PREFIX).split(None, 1) or [""]
    if name not in slash_command.ANSWERED_HERE:
        return None
    return {"decision": "block", "reason": slash_command.output(call, name, "".join(typed))}
