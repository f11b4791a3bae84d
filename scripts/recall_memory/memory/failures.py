"""Commands that failed. Each is a thread until a later run, in any session, covers it.

A check, such as a test, stays open however the work goes on. Any other command does only if its
turn ended on it, since agents try things and route around them all the time.
"""

from typing import Any

from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.history.condense import relative
from recall_memory.language import prose
from recall_memory.language.coverage import clears
from recall_memory.language.shell import Step, steps
from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.state import Memory

COMMAND_CHARS = 120
_DETAIL_CHARS = 200
_CHECK_LAPSES_AFTER = 200  # Turns of work in which nobody ran it again.
_ATTEMPT_LAPSES_AFTER = 10

_Run = tuple[Event, list[Step]]  # An edit, or a command with the steps whose outcome it shows.


def fold_in(memory: Memory, turn: Turn) -> None:
    """Open the failures that this turn leaves, and end those whose commands it runs again."""
    events = turn.of(Kind.COMMAND, Kind.CHANGED)
    if not events:
        return
    memory.working_turns += 1
    runs = [(event, _steps_judged(event)) for event in events]
    runs = [(event, ran) for event, ran in runs if ran or event.kind == Kind.CHANGED]
    for item in filter(is_failure, memory.of_kind(ItemKind.THREAD)):
        if item.stands:
            _follow(memory, item, turn, runs)
    for at, (event, ran) in enumerate(runs):
        later = runs[at + 1 :]
        if ran and not has_passed(event) and (ran[0].purpose or not later):
            details = _after({"steps": ran, "output": event.detail, "edited": False}, later)
            if details["steps"]:
                details.update(is_check=bool(ran[0].purpose), at=memory.working_turns)
                memory.open(turn, ItemKind.THREAD, _described(ran, event.detail, turn), details)


def is_failure(item: Item) -> bool:
    return "steps" in item.details


def age(memory: Memory, failure: Item) -> int:
    """Count the turns of work since the failure."""
    return memory.working_turns - int(failure.details["at"])


def has_passed(event: Event) -> bool:
    return event.kind == Kind.COMMAND and event.status == Status.OK and not event.detail


def way_to(step: Step, turn: Turn) -> str:
    """Return the `cd` that a step needs, if it ran in another folder of the project."""
    folder = relative(f"{step.folder}/x", turn.folder)[:-2] if step.folder else ""
    if folder in ("", ".") or folder[0] in "/~$" or ":" in folder:
        return ""
    return f'cd "{folder}" && ' if " " in folder else f"cd {folder} && "


def _steps_judged(event: Event) -> list[Step]:
    """Return the steps whose outcome a command shows: all if it passed, or else the suspects."""
    if event.kind != Kind.COMMAND or event.status == Status.STOPPED:
        return []
    ran = steps(event.text)
    return ran if has_passed(event) else [step for step in ran if step.purpose] or ran[-1:]


def _follow(memory: Memory, failure: Item, turn: Turn, runs: list[_Run]) -> None:
    failure = memory.change(failure, details=_after(failure.details, runs))
    patience = _CHECK_LAPSES_AFTER if failure.details["is_check"] else _ATTEMPT_LAPSES_AFTER
    if not failure.details["steps"] or age(memory, failure) > patience:
        memory.end(failure, turn)


def _after(details: dict[str, Any], runs: list[_Run]) -> dict[str, Any]:
    """Return a failure's details with only the steps that these later runs do not cover."""
    rerun = {step for _, ran in runs for step in ran}
    left = []
    for text, words, purpose, folder in details["steps"]:
        failed = Step(text, tuple(words), purpose, folder)
        if failed not in rerun and not any(clears(s, failed, details["output"]) for s in rerun):
            left.append(failed)
    is_edited = details["edited"] or any(event.kind == Kind.CHANGED for event, _ in runs)
    return {**details, "steps": left, "edited": is_edited}


def _described(suspects: list[Step], output: str, turn: Turn) -> str:
    ran = " && ".join(step.text.partition(' -m "')[0] for step in suspects)
    command = way_to(suspects[0], turn) + prose.clipped(ran, COMMAND_CHARS)
    lines = [line for line in output.split("\n") if line and not line.startswith("Exit code")]
    lines = [line for line in lines if not prose.tells_of_success(line)]
    telling = prose.clipped(prose.error_line(lines) or "".join(lines[-1:]), _DETAIL_CHARS)
    if not telling:
        return f"`{command}` failed"
    return f"`{command}` failed: {telling.removeprefix('FAILED ')}"
