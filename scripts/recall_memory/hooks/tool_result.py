"""A tool call has passed or failed."""

from recall_memory.harness.protocol import Reply
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> Reply:
    return Reply()
