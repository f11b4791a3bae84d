"""PreCompact. Each step stands alone, and none can stop the compaction."""

from recall_memory.base.fence import fence
from recall_memory.briefing import recovery, retention, todo
from recall_memory.harness.protocol import Reply
from recall_memory.history import backups
from recall_memory.hooks.call import HookCall

_FOR_THE_SUMMARIZER = (
    "The block below holds the user's standing rules, in their own earlier words. "
    "Carry each into the summary word for word."
)


def handle(call: HookCall) -> Reply:
    """The reply's context joins the harness's request for a summary."""
    source, project = call.source, call.project
    if not source:
        return Reply()
    call.attempt(call.capture)
    made = None
    if call.attempt(call.may_store):
        call.attempt(lambda: backups.extend(project, source))
        made = call.attempt(lambda: recovery.write(project, source))
        call.attempt(lambda: todo.stamp(project.store))
        call.attempt(lambda: retention.prune(project.store))
    made = made or recovery.make(project, source)
    rules = made.binding.storable  # Recall keeps the summary among the project's files.
    return Reply(fence(rules, _FOR_THE_SUMMARIZER)) if rules else Reply()
