"""What memory holds today of work that was done earlier."""

from __future__ import annotations

from collections.abc import Sequence

from recall_memory.base.project import Project
from recall_memory.base.turn import Turn
from recall_memory.briefing import threads
from recall_memory.memory.fold import folded
from recall_memory.memory.item import Item, ItemKind, State
from recall_memory.memory.state import Memory
from recall_memory.search.past import memory_of


class Today:
    def __init__(self, project: Project) -> None:
        self._memory = memory_of(project)
        self.open_threads = threads.still_open(self._memory, project.git_worktree)

    def left_by(self, session: str) -> list[Item]:
        return [thread for thread in self.open_threads if thread.session == session]

    def view_of(self, turns: Sequence[Turn]) -> Memory:
        """Fold these turns alone, then end what later work or the user has ended since."""
        alone = folded(turns)
        still_open = {thread.id: thread for thread in self.open_threads}
        for item in list(alone.items.values()):
            known = still_open.get(item.id) or self._memory.items.get(item.id)
            if known:
                item = alone.add(known)
            is_closed = item.kind == ItemKind.THREAD and item.id not in still_open
            if is_closed and item.stands and (known or self._has_seen(item)):
                alone.overrule(item, state=State.ENDED)
        return alone

    def decisions_with(self, turns: Sequence[Turn]) -> list[Item]:
        """Return the decisions that memory holds, and those of these turns, oldest first."""
        items = (self.view_of(turns).items | self._memory.items).values()
        decisions = (item for item in items if item.kind == ItemKind.DECISION)
        return sorted(decisions, key=lambda item: item.time)

    def _has_seen(self, item: Item) -> bool:
        """Memory lets go of old threads, but it knows nothing of a turn that is not logged."""
        return any(outline.session == item.session for outline in self._memory.outlines.values())
