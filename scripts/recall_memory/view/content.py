"""What the page shows, as the data that its script reads."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from recall_memory.base import checkout, clock
from recall_memory.base.project import Project
from recall_memory.base.turn import MARKS, Kind, Turn
from recall_memory.briefing import saved
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.memory import checkpoint, outlining
from recall_memory.memory.state import Memory
from recall_memory.search import titles
from recall_memory.view import digest, remembered

Json = dict[str, Any]


def gather(project: Project) -> Json:
    """The page is one of the project's files, so it holds no personal rule."""
    gate, log = Gate(project), Log(project.store, read_only=True)
    turns = [gate.cleaned(turn) for turn in log.all_turns()]
    context = saved.current(project)
    memory = context.memory or checkpoint.recalled(project)
    return {
        "project": gate.clean(os.path.basename(project.root)),
        "branch": gate.clean(checkout.branch(project.worktree)),
        "written": clock.now(),
        "problems": [gate.clean(problem) for problem in log.problems],
        "digest": digest.sections(gate.clean(context.storable), {turn.ref for turn in turns}),
        "memory": remembered.groups(project, memory),
        "sessions": _sessions(turns, memory, gate),
        "turns": [_turn(turn, gate) for turn in turns],
    }


def _sessions(turns: Sequence[Turn], memory: Memory, gate: Gate) -> list[Json]:
    """Only the sessions that memory still outlines get an outcome: finding one is slow."""
    sessions = defaultdict(list)
    for turn in turns:
        sessions[turn.author, turn.session].append(turn)
    found = []
    for (author, session), its_turns in sessions.items():
        recent = memory.outlines.get((session, author))
        outline = recent or outlining.of_turns(map(_unanswered, its_turns))
        title = titles.of_outline(outline) or titles.of(its_turns)
        outcome = "" if outline.outcome == title else outline.outcome
        texts = {"author": author, "title": title, "outcome": outcome}
        found.append({"session": session, **{name: gate.clean(texts[name]) for name in texts}})
    return found


def _unanswered(turn: Turn) -> Turn:
    return turn._replace(events=tuple(event for event in turn.events if event.kind != Kind.REPLY))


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
            for event in turn.events
            if event.kind not in MARKS
        ],
    }
