"""/clear. The new session is not told which one it follows, but it has the same window."""

import time

from recall_memory.base import clock
from recall_memory.base.project import Project
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import WINDOWS, Store, session_folder
from recall_memory.briefing import remembered, saved
from recall_memory.briefing.budget import fit, listing
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.memory import checkpoint, rules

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
    """This session's digest and no other's, but for the rules that the user gave elsewhere."""
    turns = Log(project.store).turns_of(session)
    if not turns:
        return ""
    text = saved.build(project, turns).text
    holding = rules.holding_in(checkpoint.recalled(project, checkpoint.HOOK_PATIENCE), session)
    elsewhere = remembered.rules([rule for rule in holding if rule.text not in text])
    more = fit([listing("Other standing rules", elsewhere)], project.config.max_context_chars // 6)
    return f"{text}\n\n{Gate(project).clean(more)}".strip()


def _window_file(window: str) -> str:
    return f"{WINDOWS}/{fingerprint(window)}"
