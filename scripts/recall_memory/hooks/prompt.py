"""A prompt was sent. The turn may end in Esc, with no Stop, so a pause is written down now."""

from recall_memory.harness.protocol import Reply
from recall_memory.history import capture
from recall_memory.hooks import reminders
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> Reply:
    source = call.source
    if source and source.subagent:
        return Reply()  # A model wrote this prompt, so it is no command.
    if source:
        call.attempt(lambda: capture.watch(call.project, source, patience=1))
    if not call.event.command:
        return reminders.on_prompt(call)
    from recall_memory.hooks import slash_command

    return slash_command.answer(call)
