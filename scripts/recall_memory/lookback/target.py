"""Reads the PATH or PATH:LINE that `why` is asked about."""

import os
import re
from typing import NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project, is_within
from recall_memory.base.text import plain
from recall_memory.search.filters import quoted
from recall_memory.search.index import Index, TurnInfo

# As compilers, editors and forges write it. Of a column or a range, the first line counts.
_WITH_LINE = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[:,-]L?\d+)?:?")
_SHOWN_NAMES = 8
_CHANGING = "id IN (SELECT turn FROM changes WHERE instr(path || '/', ?) = 1 AND by_commit = ?)"


class Target(NamedTuple):
    path: str  # From the top of the checkout, with forward slashes.
    line: int = 0


def parse(written: str, project: Project) -> Target:
    """Take a path from the current folder or, if it is not there, from the top of the checkout."""
    path, line = plain(written).strip().strip("`'\"").replace("\\", "/"), 0
    match = _WITH_LINE.fullmatch(path)
    if match and not os.path.exists(os.path.join(project.start, path)):
        path, line = match[1], int(match[2])
        if not line:
            raise RecallError("Lines are counted from 1.")
    if not path:
        raise RecallError("The path is empty. Name a file, such as src/app.py or src/app.py:42.")
    bases = (project.start, project.worktree)
    readings = [os.path.join(base, name) for name in (path, path.lstrip("@")) for base in bases]
    usual = os.path.join(project.start if path.startswith(".") else project.worktree, path)
    whole = os.path.realpath(next(filter(os.path.exists, readings), usual))
    tops = [top for top in (project.worktree, *project.folders()) if is_within(whole, top)]
    if not tops:
        raise RecallError(f"{quoted(path)} is outside this project. Ask in its own project.")
    return Target(os.path.relpath(whole, max(tops, key=len)).replace(os.sep, "/"), line)


def completed(target: Target, index: Index, project: Project) -> Target:
    """Let the end of a path stand for the one changed file that ends so."""
    changed = index.column("SELECT DISTINCT path FROM changes")
    if target.path in changed or os.path.exists(os.path.join(project.worktree, target.path)):
        return target
    inside = (path for path in changed if not os.path.isabs(path) and ":" not in path)
    fitting = sorted(path for path in inside if path.endswith(f"/{target.path}"))
    if len(fitting) > 1:
        names = ", ".join(quoted(path) for path in fitting[:_SHOWN_NAMES])
        raise RecallError(f"{len(fitting)} changed files end so. Name one: {names}.")
    return target._replace(path=fitting[0]) if fitting else target


def changers(names: list[str], index: Index, project: Project) -> list[TurnInfo]:
    """Return the turns that changed a file or folder of these names, in any of the worktrees.

    A turn that only committed the file counts if no edit on record leads up to it.
    """
    others = [folder for folder in project.folders() if folder != project.root]
    tops = ["", *(f"{top.removeprefix(project.root + os.sep)}/" for top in others)]
    starts = [(top + name).replace(os.sep, "/") + "/" for top in tops for name in names]
    if names == ["."]:
        starts = [""]

    def matching(by_commit: bool) -> set[TurnInfo]:
        return {turn for start in starts for turn in index.turns(_CHANGING, [start, by_commit])}

    editing, committing = matching(False), matching(True)
    found, has_edits = [], False
    for turn in sorted(editing | committing, key=lambda turn: turn.time):
        if turn in editing or not has_edits:
            found.append(turn)
        has_edits = turn not in committing
    return found


def text_of_line(target: Target, project: Project) -> str:
    whole = os.path.join(project.worktree, target.path)
    if not os.path.isfile(whole):
        raise RecallError(f"There is no file {quoted(target.path)}. Leave out the line.")
    count = 0
    with open(whole, encoding="utf-8-sig", errors="replace", newline="\n") as file:
        for count, line in enumerate(file, 1):
            if count == target.line:
                return line
    raise RecallError(f"{quoted(target.path)} ends at line {count}.")
