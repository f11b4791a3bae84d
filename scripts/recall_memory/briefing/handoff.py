"""/clear. The new session is not told which one it follows, but it has the same window."""

import time

from recall_memory.base import clock
from recall_memory.base.project import Project
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import WINDOWS, Store, session_folder
from recall_memory.briefing import saved
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.memory import checkpoint

HANDOFF = "handoff.md"
_HANDOVER_SECONDS = 5 * clock.MINUTE


def leave(store: Store, window: str, session: str) -> None:
    store.prepare()
    store.save(_window_file(window), {"session": session, "time": time.time()})


def write(project: Project, session: str) -> None:
    with project.store.lock():
        if text := _make(project, session):
            project.store.write(f"{session_folder(session)}/{HANDOFF}", f"{saved.BANNER}{text}\n")


def take(project: Project, window: str) -> str:
    """The work of the session that was just cleared in this window, or ""."""
    left = project.store.load(_window_file(window))
    if not left or time.time() - left["time"] > _HANDOVER_SECONDS:
        return ""
    project.store.remove(_window_file(window))
    written = project.store.read(f"{session_folder(left['session'])}/{HANDOFF}")
    return Gate(project).clean(written).removeprefix(saved.BANNER) or _make(
        project, left["session"]
    )


def _make(project: Project, session: str) -> str:
    """This session's digest and no other's. What binds is left to the start."""
    turns = Log(project.store).turns_of(session)
    return saved.build(project, turns, patience=checkpoint.HOOK_PATIENCE).reference if turns else ""


def _window_file(window: str) -> str:
    return f"{WINDOWS}/{fingerprint(window)}"
