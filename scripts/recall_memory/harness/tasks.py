"""An agent's task list, whichever harness keeps it."""

from recall_memory.harness.jsonl import text_at
from recall_memory.harness.protocol import Json


def checklist(tasks: list[Json], subject: str = "content") -> str:
    def line(task: Json) -> str:
        is_closed = task.get("status") in ("completed", "cancelled")
        return f"- [{'x' if is_closed else ' '}] {' '.join(text_at(task, subject).split())}"

    return "\n".join(map(line, tasks))
