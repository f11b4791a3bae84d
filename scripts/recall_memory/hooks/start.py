"""A session starts: catch up, then tell the model what it needs and the user what happened."""

from recall_memory.base.store import FORK_MARKER, session_folder
from recall_memory.harness.protocol import Reply
from recall_memory.history import capture, erasure, watchlist
from recall_memory.hooks import background, notices, openings
from recall_memory.hooks.call import HookCall

_STILL_ERASING = "Recall could not finish a `forget`, and hands the agent nothing until it has."


def handle(call: HookCall) -> Reply:
    project = call.project
    is_erasing = call.attempt(lambda: _is_left_erasing(call))
    call.attempt(lambda: _catch_up(call))
    if call.event.is_fork and project.config.capture_history:  # In a pause too.
        call.attempt(project.store.prepare)
        marker = f"{session_folder(call.session)}/{FORK_MARKER}"
        call.attempt(lambda: project.store.write(marker, ""))
    if is_erasing:
        return Reply(notice=f"{_STILL_ERASING} {' '.join(call.failures[:1])} See /recall:doctor.")
    reply = call.attempt(lambda: _opening(call)) or Reply()
    if call.event.cause == "compact":
        return reply
    call.attempt(lambda: background.sync(project))
    return reply._replace(notice=" ".join(filter(None, [reply.notice, *notices.at_start(call)])))


def _opening(call: HookCall) -> Reply:
    if not call.harness.opens_with_prompt:
        return openings.for_start(call)
    from recall_memory.hooks import late

    return late.put_off(call)


def _is_left_erasing(call: HookCall) -> bool:
    """Finish a `forget` that was cut short, and tell whether that failed too."""
    if erasure.pending(call.project.store) is None:
        return False
    from recall_memory.cli import erasing

    call.attempt(lambda: erasing.finish(call.project))
    return erasure.pending(call.project.store) is not None


def _catch_up(call: HookCall) -> None:
    if not call.harness.starts_after_prompt:
        call.capture(patience=5)
        return
    for source in watchlist.behind(call.project):
        if source != call.source:  # Its first prompt must not pass for earlier work.
            capture.catch_up(call.project, source, others=False, patience=5)
