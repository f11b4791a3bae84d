"""All that is remembered at one point in the log."""

from __future__ import annotations

from typing import Any

from recall_memory.base.turn import By, Turn
from recall_memory.memory.item import Item, ItemKind, State, id_for
from recall_memory.memory.outlines import Outline, Outlines

# Memory is bounded, so that a start costs the same after any number of sessions.
_MOST_RULES = 1000
_MOST_OF_A_KIND = 150  # In each state.


class Memory:
    """Items in the order in which they were said, and an outline of each recent session."""

    def __init__(self) -> None:
        self.items: dict[str, Item] = {}
        self.outlines = Outlines()
        self.last_ref = ""  # The turn that was folded in last.
        self.working_turns = 0  # How many turns have run a command or changed a file.

    def of_kind(self, kind: str) -> list[Item]:
        return [item for item in self.items.values() if item.kind == kind]

    def standing(self, kind: str, session: str = "") -> list[Item]:
        """Return what has not ended, oldest first.

        Where people work too, what a script gave counts only in the script's own `session`.
        """
        items = [item for item in self.of_kind(kind) if item.stands]
        if all(outline.is_scripted for outline in self.outlines.values()):
            return items
        return [item for item in items if not item.scripted or item.session == session]

    def revisable(self, kind: str, turn: Turn) -> list[Item]:
        """Return what this turn's words may end: never what someone with a better right said."""
        return [
            item
            for item in self.of_kind(kind)
            if item.stands
            and item.author == turn.author
            and (turn.proved or not item.proved)
            and (item.scripted or turn.by != By.SCRIPT)
        ]

    def open(
        self, turn: Turn, kind: str, text: str, details: dict[str, Any], **fields: Any
    ) -> Item:
        """Remember something from `turn`. `fields` are the optional ones of an `Item`."""
        item = Item(
            id=id_for(turn.ref, kind, fields.get("quote") or text),
            kind=kind,
            text=" ".join(text.split()),
            ref=turn.ref,
            time=turn.time,
            session=turn.session,
            branch=turn.branch,
            author=turn.author,
            proved=turn.proved,
            scripted=self.outlines.of(turn).is_scripted,
            details=details,
            **fields,
        )
        self.items[item.id] = item
        self._make_room(item)
        return item

    def change(self, item: Item, **fields: Any) -> Item:
        changed = self.items[item.id] = item._replace(**fields)
        if changed.state != item.state:
            self._make_room(changed)
        return changed

    def end(self, item: Item, turn: Turn) -> None:
        self.change(item, state=State.ENDED, ended_by=turn.ref)

    def quotes(self, session: str, *, standing: bool) -> set[str]:
        """Return the user's sentences in `session` whose items all ended, or those that stand."""
        items = [item for item in self.items.values() if item.quote and item.session == session]
        held = {item.quote for item in items if item.stands}
        return held if standing else {item.quote for item in items} - held

    def as_json(self) -> dict[str, Any]:
        tables = {"items": list(self.items.values()), "outlines": list(self.outlines.values())}
        return {**vars(self), **tables}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Memory:
        memory = cls()
        vars(memory).update(saved)
        memory.items = {item.id: item for item in map(Item._make, saved["items"])}
        memory.outlines = Outlines((o.key, o) for o in map(Outline._make, saved["outlines"]))
        return memory

    def _make_room(self, new: Item) -> None:
        """Let go of the oldest of the slightest items like `new`, if there are too many."""
        alike = [item for item in self.of_kind(new.kind) if item.state == new.state]
        is_rule = (new.kind, new.state) == (ItemKind.RULE, State.IN_FORCE)
        if len(alike) > (_MOST_RULES if is_rule else _MOST_OF_A_KIND):
            older = alike[: len(alike) // 2]
            del self.items[min(older, key=lambda item: item.weight).id]
