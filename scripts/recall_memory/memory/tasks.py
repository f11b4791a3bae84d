"""The agent's own task list. Each task is a thread until it is finished or taken off the list."""

from recall_memory.base.turn import Kind, Turn
from recall_memory.language import prose
from recall_memory.memory.item import ItemKind, State
from recall_memory.memory.state import Memory
from recall_memory.memory.thread import is_finished, tasks_of

_LINE_CHARS = 160
_UNFINISHED = ("pending", "in_progress")


def fold_in(memory: Memory, turn: Turn) -> None:
    """Follow this turn's changes to its session's list."""
    for event in turn.of(Kind.TASK, Kind.TASKS):
        if event.kind == Kind.TASK:
            number, _, title = event.text.partition(" ")
            _update(memory, turn, number, title, event.status)
            continue
        checklist = {
            line[len("- [ ] ") :]: "pending" if line.startswith("- [ ]") else "completed"
            for line in event.text.split("\n")
        }
        for task in tasks_of(memory, turn.session):
            if task.details["key"] not in checklist:
                _update(memory, turn, task.details["key"], "", "deleted")
        for title, status in checklist.items():
            _update(memory, turn, title, title, status)


def _update(memory: Memory, turn: Turn, key: str, title: str, status: str) -> None:
    listed = tasks_of(memory, turn.session)
    title = prose.clipped(title, _LINE_CHARS)
    task = next((task for task in listed if task.details["key"] == key), None)
    if not task:
        if not title:
            return
        task = memory.open(turn, ItemKind.THREAD, title, {"key": key, "status": "pending"})
    details = {"key": key, "status": status or task.details["status"], "updated": turn.time}
    task = memory.change(task, text=title or task.text, details=details)
    if details["status"] in _UNFINISHED:
        memory.change(task, state=State.IN_FORCE, ended_by="")
    elif task.stands:
        memory.end(task, turn)
    if is_finished(task):
        # Agents forget to tick off what they began. They show it by finishing newer tasks.
        for other in tasks_of(memory, turn.session):
            is_begun = other.stands and other.details["status"] == "in_progress"
            if is_begun and other.details["updated"] < task.time:
                memory.end(other, turn)
