"""SessionEnd, which may be killed after a second. The most urgent step comes first."""

from contextlib import suppress

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.briefing import handoff, retention, saved
from recall_memory.hooks import background
from recall_memory.hooks.call import HookCall
from recall_memory.memory import checkpoint

_FOLDING_SECONDS = 0.5  # What is left of a long replay falls to the next start.


def handle(call: HookCall) -> None:
    project = call.project
    hands_off = call.event.cause == "clear" and call.may_store()
    if hands_off:
        handoff.leave(project.store, call.event.window, call.session)
    call.capture(others=False, patience=1)
    if call.may_store():
        tidy(project, call.session if hands_off else "")


def tidy(project: Project, cleared: str = "") -> None:
    """Prepare the next start. `cleared` is a session whose window goes on after a /clear."""
    background.sync(project)
    if not project.config.capture_history or checkpoint.advance(project, _FOLDING_SECONDS):
        if cleared:
            handoff.write(project, cleared)
        saved.save_if_automatic(project)
        if project.config.capture_history:
            with suppress(OSError, RecallError):  # A busy store only costs the next start time.
                saved.prepare(project)
    retention.prune(project.store)
