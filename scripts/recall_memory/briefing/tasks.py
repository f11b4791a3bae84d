"""The agent's own task list."""

from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base.turn import Event, Kind, Turn
from recall_memory.briefing.fact import Fact
from recall_memory.language import prose

_LINE_CHARS = 160


class _Task(NamedTuple):
    title: str
    ref: str
    status: str
    created: int  # The index of a turn.
    updated: int


def open_tasks(turns: Sequence[Turn]) -> list[Fact]:
    """The unfinished items, in the list's order."""
    tasks = _latest_state(turns)
    moved_on = max((task.created for task in tasks if task.status == "completed"), default=-1)
    # Agents forget to tick off what they began. They show it by finishing newer tasks.
    left = [
        task
        for task in tasks
        if task.status == "pending" or (task.status == "in_progress" and task.updated >= moved_on)
    ]
    return [Fact(task.title, task.ref, 2.0 / (1 + n / 4), n) for n, task in enumerate(left)]


def finished_tasks(turns: Sequence[Turn]) -> list[Fact]:
    finished = [task for task in _latest_state(turns) if task.status == "completed"]
    return [
        Fact(task.title, task.ref, 0.8 / (1 + age / 12), -1 - age, "Tasks finished")
        for age, task in enumerate(reversed(finished))
    ]


def _latest_state(turns: Sequence[Turn]) -> list[_Task]:
    by_session: dict[str, dict[str, _Task]] = {}
    for at, turn in enumerate(turns):
        for event in () if turn.undone else turn.of(Kind.TASK, Kind.TASKS):
            _apply(
                event,
                by_session.setdefault(turn.session, {}),
                _Task("", turn.ref, "pending", at, at),
            )
    tasks = (task for listed in by_session.values() for task in listed.values() if task.title)
    return [task._replace(title=prose.clipped(task.title, _LINE_CHARS)) for task in tasks]


def _apply(event: Event, tasks: dict[str, _Task], new: _Task) -> None:
    if event.kind == Kind.TASKS:
        tasks.clear()
        for line in event.text.split("\n"):
            status = "pending" if line.startswith("- [ ]") else "completed"
            tasks[line] = new._replace(title=line[len("- [ ] ") :], status=status)
    else:
        number, _, title = event.text.partition(" ")
        task = tasks.get(number, new)
        tasks[number] = task._replace(
            title=title or task.title, status=event.status or task.status, updated=new.updated
        )
