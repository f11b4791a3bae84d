"""SessionEnd, which may be killed after a second. The most urgent step comes first."""

from recall_memory.base.project import Project
from recall_memory.briefing import handoff, retention, saved
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> None:
    project = call.project
    hands_off = call.event.cause == "clear" and call.may_store()
    if hands_off:
        handoff.leave(project.store, call.event.window, call.session)
    call.capture(others=False, patience=1)
    if hands_off:
        handoff.write(project, call.session)
    if call.may_store():
        tidy(project)


def tidy(project: Project) -> None:
    saved.save_if_automatic(project)
    retention.prune(project.store)
