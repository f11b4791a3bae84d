"""Commands that failed. Each is a thread until a later run, in any session, covers it.

A check, such as a test, stays open however the work goes on. Any other command does only if its
turn ended on it, since agents try things and route around them all the time.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.history.condense import relative
from recall_memory.language import prose
from recall_memory.language.coverage import clears
from recall_memory.language.shell import Step, steps
from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.state import Memory
from recall_memory.memory.thread import age, is_failure

COMMAND_CHARS = 120
_DETAIL_CHARS = 200
_CHECK_LAPSES_AFTER = 200  # Turns of work in which nobody ran it again.
_ATTEMPT_LAPSES_AFTER = 10
_MOST_FOLLOWED = 20
# A linked worktree inside the project is gone before long, and so is the way to it.
_WORKTREE = r"^(?:.*/)?(?:\.git/.*|\.?worktrees/[^/]+/?)"

_Run = tuple[Event, list[Step]]  # An edit, or a command with the steps whose outcome it shows.


class _Sequel(NamedTuple):
    """What came after a failure. Steps are filed so that it meets only those that can clear it."""

    steps: dict[str, set[Step]]
    has_edits: bool

    @classmethod
    def of(cls, runs: list[_Run]) -> _Sequel:
        filed: dict[str, set[Step]] = {}
        for _, ran in runs:
            for step in ran:
                filed.setdefault(step.purpose or step.words[0], set()).add(step)
        return cls(filed, any(event.kind == Kind.CHANGED for event, _ in runs))

    def covers(self, failed: Step, output: str) -> bool:
        names = (failed.purpose, "all") if failed.purpose else failed.words[:1]
        alike = (step for name in names for step in self.steps.get(name, ()))
        return any(step == failed or clears(step, failed, output) for step in alike)


def fold_in(memory: Memory, turn: Turn) -> None:
    """Open the failures that this turn leaves, and end those whose commands it runs again."""
    events = turn.of(Kind.COMMAND, Kind.CHANGED)
    if not events:
        return
    memory.working_turns += 1
    runs = [(event, _steps_judged(event)) for event in events]
    runs = [(event, ran) for event, ran in runs if ran or event.kind == Kind.CHANGED]
    sequel = _Sequel.of(runs)
    standing = [
        item for item in memory.of_kind(ItemKind.THREAD) if is_failure(item) and item.stands
    ]
    for item in standing[:-_MOST_FOLLOWED]:
        memory.end(item, turn)
    for item in standing[-_MOST_FOLLOWED:]:
        _follow(memory, item, turn, sequel)
    for at, (event, ran) in enumerate(runs):
        later = runs[at + 1 :]
        if ran and not has_passed(event) and (ran[0].purpose or not later):
            details = _after(
                {"steps": ran, "output": event.detail, "edited": False}, _Sequel.of(later)
            )
            if details["steps"]:
                details.update(is_check=bool(ran[0].purpose), at=memory.working_turns)
                memory.open(turn, ItemKind.THREAD, _described(ran, event.detail, turn), details)


def has_passed(event: Event) -> bool:
    return event.kind == Kind.COMMAND and event.status == Status.OK and not event.detail


def way_to(step: Step, turn: Turn) -> str:
    """Return the `cd` that a step needs, if it ran in another folder of the project."""
    folder = relative(f"{step.folder}/x", turn.folder)[:-2] if step.folder else ""
    folder = re.sub(_WORKTREE, "", folder)
    if folder in ("", ".") or folder[0] in "/~$" or ":" in folder:
        return ""
    return f'cd "{folder}" && ' if " " in folder else f"cd {folder} && "


def _steps_judged(event: Event) -> list[Step]:
    """Return the steps whose outcome a command shows: all if it passed, or else the suspects."""
    if event.kind != Kind.COMMAND or event.status == Status.STOPPED:
        return []
    ran = steps(event.text)
    return ran if has_passed(event) else [step for step in ran if step.purpose] or ran[-1:]


def _follow(memory: Memory, failure: Item, turn: Turn, sequel: _Sequel) -> None:
    details = _after(failure.details, sequel)
    patience = _CHECK_LAPSES_AFTER if details["is_check"] else _ATTEMPT_LAPSES_AFTER
    if not details["steps"] or age(memory, failure) > patience:
        memory.end(failure, turn)
    elif details != failure.details:
        memory.change(failure, details=details)


def _after(details: dict[str, Any], sequel: _Sequel) -> dict[str, Any]:
    """Return a failure's details with only the steps that later runs do not cover."""
    left = []
    for saved in details["steps"]:
        text, words, *rest = saved
        if not sequel.covers(Step(text, tuple(words), *rest), details["output"]):
            left.append(saved)
    return {**details, "steps": left, "edited": details["edited"] or sequel.has_edits}


def _described(suspects: list[Step], output: str, turn: Turn) -> str:
    ran = " && ".join(step.text.partition(' -m "')[0] for step in suspects)
    command = way_to(suspects[0], turn) + prose.clipped(ran, COMMAND_CHARS)
    lines = [line for line in output.split("\n") if line and not line.startswith("Exit code")]
    lines = [line for line in lines if not prose.tells_of_success(line)]
    telling = prose.clipped(prose.error_line(lines) or "".join(lines[-1:]), _DETAIL_CHARS)
    if not telling:
        return f"`{command}` failed"
    return f"`{command}` failed: {telling.removeprefix('FAILED ')}"
