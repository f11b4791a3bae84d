"""The unfinished work that is still open now."""

from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.state import Memory


def still_open(memory: Memory, worktree: str) -> list[Item]:
    """Return the threads that nothing has closed, oldest first."""
    return memory.standing(ItemKind.THREAD)
