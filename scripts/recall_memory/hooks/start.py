"""A session starts: catch up, then tell the model what it needs and the user what happened."""

from recall_memory.base.store import FORK_MARKER, session_folder
from recall_memory.harness.protocol import Reply
from recall_memory.history import capture
from recall_memory.history.exclusions import PURGE_PENDING
from recall_memory.hooks import notices, openings
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> Reply:
    project = call.project
    if call.attempt(lambda: project.store.load(PURGE_PENDING)):
        from recall_memory.history import forget

        call.attempt(lambda: forget.finish_interrupted(project))
    call.attempt(lambda: _catch_up(call))
    if call.event.is_fork and project.config.capture_history:  # In a pause too.
        call.attempt(project.store.prepare)
        marker = f"{session_folder(call.session)}/{FORK_MARKER}"
        call.attempt(lambda: project.store.write(marker, ""))
    reply = call.attempt(lambda: openings.for_start(call)) or Reply()
    if call.event.cause == "compact":
        return reply
    return reply._replace(notice=" ".join(filter(None, [reply.notice, *notices.at_start(call)])))


def _catch_up(call: HookCall) -> None:
    if not call.harness.starts_after_prompt:
        call.capture(patience=5)
        return
    for source in capture.behind(call.project):
        if source != call.source:  # Its first prompt must not pass for earlier work.
            capture.catch_up(call.project, source, others=False, patience=5)
