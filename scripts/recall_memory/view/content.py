"""What the page shows, as the data that its script reads."""

import os
from collections.abc import Container
from typing import Any

from recall_memory.base import clock
from recall_memory.base.project import Project
from recall_memory.base.turn import Kind, Turn
from recall_memory.briefing import saved
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log

Json = dict[str, Any]


def gather(project: Project) -> Json:
    gate, log = Gate(project), Log(project.store, read_only=True)
    turns = [_turn(turn, gate) for turn in log.all_turns()]
    digest = gate.clean(saved.current(project).text)
    return {
        "project": gate.clean(os.path.basename(project.root)),
        "written": clock.now(),
        "problems": [gate.clean(problem) for problem in log.problems],
        "digest": sections(digest, {turn["ref"] for turn in turns}),
        "turns": turns,
    }


def sections(digest: str, refs: Container[str]) -> list[Json]:
    """A digest's lines by heading. One that was edited by hand may have any shape."""
    found: list[Json] = [{"heading": "", "lines": []}]
    for line in filter(None, map(str.strip, digest.split("\n"))):
        if line.startswith("## "):
            found.append({"heading": line.removeprefix("## "), "lines": []})
        else:
            found[-1]["lines"].append(_line(line.removeprefix("- "), refs))
    return [section for section in found if section["heading"] or section["lines"]]


def _line(line: str, refs: Container[str]) -> Json:
    text, _, ending = line.rpartition(" [")
    is_cited = text and ending.endswith("]") and ending[:-1] in refs
    return {"text": text, "ref": ending[:-1]} if is_cited else {"text": line, "ref": ""}


def _turn(turn: Turn, gate: Gate) -> Json:
    return {
        "ref": turn.ref,
        "time": turn.time,
        "session": turn.session,
        "harness": turn.harness,
        "branch": gate.clean(turn.branch),
        "author": gate.clean(turn.author),
        "by": turn.by,
        "undone": turn.undone,
        "events": [
            [event.kind, event.text, event.detail, event.status]
            for event in gate.cleaned(turn).events
            if event.kind not in (Kind.UNDONE, Kind.RESTORED)
        ],
    }
