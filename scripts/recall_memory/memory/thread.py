"""Tells the kinds of thread apart: work on its way out, a failure and a task."""

from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.outline import Commit
from recall_memory.memory.state import Memory

EDITS, COMMIT, PULL_REQUEST = "edits", "commit", "pull-request"  # The stages of the way out.
_NAMED_FILES = 3


def stage(item: Item) -> str:
    return str(item.details.get("stage", ""))


def as_edits(paths: list[str]) -> str:
    more = f" and {len(paths) - _NAMED_FILES} more" if paths[_NAMED_FILES:] else ""
    return f"Not committed: {', '.join(paths[:_NAMED_FILES])}{more}"


def as_commit(commit: Commit) -> str:
    return f"Not pushed: {commit.text}"


def is_failure(item: Item) -> bool:
    return "steps" in item.details


def age(memory: Memory, failure: Item) -> int:
    """Count the turns of work since the failure."""
    return memory.working_turns - int(failure.details["at"])


def is_task(item: Item) -> bool:
    return "status" in item.details


def is_finished(task: Item) -> bool:
    return bool(task.details["status"] == "completed")


def tasks_of(memory: Memory, session: str) -> list[Item]:
    """Return the session's tasks, finished or not, in the order in which they were listed."""
    threads = memory.of_kind(ItemKind.THREAD)
    return [item for item in threads if item.session == session and is_task(item)]
