"""UserPromptSubmit. The turn may end in Esc, with no Stop, so a pause is written down now."""

from recall_memory.history import capture
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> None:
    if call.source:
        capture.watch(call.project, call.source, patience=1)
