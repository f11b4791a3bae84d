"""The items of memory that stand, as the user is shown them in the terminal and the page."""

from recall_memory.base.project import Project
from recall_memory.base.text import one_line
from recall_memory.briefing import threads
from recall_memory.memory.item import Item, ItemKind, Scope, State
from recall_memory.memory.state import Memory


def items(project: Project, memory: Memory) -> list[Item]:
    """Return what a session could be given: no closed thread, and no rule of a mere script."""
    found = threads.still_open(memory, project.git_worktree)
    for kind in (ItemKind.RULE, ItemKind.DECISION, ItemKind.LESSON):
        found += memory.standing(kind)
    ids = {item.id for item in found}
    return [i for i in memory.items.values() if i.id in ids or (i.written and i.stands)]


def rank(item: Item) -> tuple[bool, float, str]:
    """Sort last what the user kept, then the likeliest suggestions, then the latest items."""
    return item.confirmed, item.weight if item.state == State.SUGGESTED else 0, item.time


def remarks(item: Item) -> list[str]:
    """Say where an item holds, whose it is, and why it does not bind."""
    found = []
    if item.scope == Scope.PERSONAL:
        found.append("all projects" if item.confirmed else "for all projects: keep --personal")
    elif item.scope == Scope.BRANCH:
        found.append(f"on {one_line(item.branch, 60)}")
    if item.author:
        found.append(f"from {one_line(item.author, 40)}")
    elif item.written and item.state == State.SUGGESTED:
        found.append("proposed")
    elif (item.kind, item.state) == (ItemKind.RULE, State.IN_FORCE) and not item.proved:
        found.append("not proved yours, so it does not bind until you keep it")
    if item.ended_by:
        found.append(f"ended by {item.ended_by}")
    return found
