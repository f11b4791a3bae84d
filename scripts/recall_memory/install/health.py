"""Whether each addition is set up and working, for `recall doctor`."""

import json
import os
from typing import NamedTuple

from recall_memory.base import clock, files
from recall_memory.base.project import Project
from recall_memory.base.store import SMALL_FILE
from recall_memory.base.text import one_line
from recall_memory.harness.jsonl import text_at
from recall_memory.harness.opencode import ledger
from recall_memory.install import codex, opencode

ABSENT = "not set up"
_REINSTALL = "Run `recall install --opencode` in the project, and restart OpenCode."


class State(NamedTuple):
    detail: str
    remedy: str = ""
    is_broken: bool = False


def of_opencode(project: Project) -> State:
    """The plugin may have come with a clone, so what it names is looked for and never run."""
    facts = opencode.record(project.start) or opencode.record(project.worktree)
    if not facts:
        return State(ABSENT, "`recall install --opencode` adds it.")
    for path in (text_at(facts, "python"), text_at(facts, "main")):
        if not os.path.isfile(path):
            return State(f"its plugin names {one_line(path, 200)}, which is gone", _REINSTALL, True)
    reported = ledger.load(ledger.name_for(project.root))["reported"]
    if failure := _failure_since(project, reported):
        return State(f"its plugin failed: {failure}", _REINSTALL, True)
    if not reported:
        return State(
            "set up, and not heard from yet", "Send a prompt in OpenCode, in this project."
        )
    return State(f"set up, last heard from {clock.age(clock.from_epoch(reported))}")


def of_codex(project: Project) -> State:
    if not codex.is_installed():
        return State(ABSENT, "`recall install --codex` adds it.")
    if not codex.was_trusted():
        return State("installed, but its hooks are not trusted", codex.TRUST, True)
    return State("installed; if turns go unlogged after an update, trust its hooks again in /hooks")


def _failure_since(project: Project, reported: float) -> str:
    """The plugin writes this file itself when it cannot reach Python."""
    path = os.path.join(ledger.folder(), "failure.json")
    try:
        failure = dict(json.loads(files.read_text(path, SMALL_FILE)))
    except (ValueError, TypeError):
        return ""
    is_current = files.modified(path) > reported and project.owns(text_at(failure, "directory"))
    return one_line(text_at(failure, "error"), 200) if is_current else ""
