"""A tool call has passed or failed. Most have passed, and then nothing more is loaded or read."""

from recall_memory.harness.protocol import Reply
from recall_memory.hooks.call import HookCall
from recall_memory.language.verdict import hidden_failure


def handle(call: HookCall) -> Reply:
    result = call.event.result
    if not result or not result.output.strip():
        return Reply()
    is_hidden = not result.failed and bool(hidden_failure(result.subject, result.output))
    if result.failed is False and not is_hidden:
        return Reply()
    from recall_memory.hooks import reminders

    return reminders.on_failure(call, result, is_hidden=is_hidden)
