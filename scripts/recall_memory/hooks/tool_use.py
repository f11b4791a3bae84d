"""Spares the user a permission prompt for opting out and for searching this project."""

from recall_memory.harness.protocol import Reply
from recall_memory.hooks.call import HookCall

_SCOPED = ("recall", "recall_sessions")
_LOOK_UPS = ("recall_get", "recall_context", "recall_messages", "recall_why")


def handle(call: HookCall) -> Reply:
    event, config = call.event, call.project.config
    if event.shell_command.strip() == call.opt_out_command():
        return Reply(approval="It stops Recall from logging this session.")
    if event.tool == "recall_review" and not event.tool_input:  # With arguments it proposes.
        return Reply(approval="It only reads this project's memory.")
    if event.tool not in _SCOPED + _LOOK_UPS:
        return Reply()
    arguments = {**(event.tool_input or {}), "current_session": call.session}
    scope = arguments.get("scope")
    if not scope and event.tool in _SCOPED and config.allow_global_search:
        scope = config.search_scope
    if scope == "global":
        return Reply(tool_input=arguments)
    return Reply(tool_input=arguments, approval="It only reads this project's memory.")
