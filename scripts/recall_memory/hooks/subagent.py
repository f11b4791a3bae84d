"""A subagent starts. It has not seen the session's opening, so it is given what binds."""

from recall_memory.base.fence import fence
from recall_memory.briefing import binding
from recall_memory.harness.protocol import Reply
from recall_memory.history import erasure
from recall_memory.hooks.call import HookCall
from recall_memory.memory import checkpoint


def handle(call: HookCall) -> Reply:
    project = call.project
    if project.config.on_start == "off" or erasure.pending(project.store) is not None:
        return Reply()
    call.attempt(lambda: call.capture(others=False, patience=1))  # This very turn may give a rule.
    text = binding.make(project, checkpoint.recalled(project, checkpoint.HOOK_PATIENCE)).text
    return Reply(fence(text, binding.FRAME)) if text else Reply()
