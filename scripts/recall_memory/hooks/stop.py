"""The end of a turn."""

from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> None:
    call.capture()
