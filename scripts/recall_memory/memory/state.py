"""All that is remembered at one point in the log."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from recall_memory.base.turn import By, Turn
from recall_memory.memory.item import Item, ItemKind, State, id_for
from recall_memory.memory.outline import Outline, Outlines

# Memory is bounded, and with it the cost of a start.
_MOST_RULES = 1000
_MOST_OF_A_KIND = 150  # In each state.


class Memory:
    """Items in the order in which they were said, and an outline of each recent session."""

    def __init__(self) -> None:
        self.items: dict[str, Item] = {}
        self.outlines = Outlines()
        self.last_ref = ""  # The turn that was folded in last.
        self.working_turns = 0  # How many turns have run a command or changed a file.
        self.interrupted: list[str] = []  # The sessions whose last turn the user cut short.
        self.corrections_applied = 0
        self.routines: dict[str, Any] = {}  # Rows of `experience.Routine`, by name.
        self.findings: list[Any] = []  # Rows of `experience.Finding`.
        self.documents: list[Any] = []  # Rows of `experience.Document`, the most used first.
        self.troubles: list[Any] = []  # The latest failures that may yet teach a lesson.
        self.moved_shells: list[str] = []  # The latest sessions that have run `cd`.
        self._index = _Index()

    def of_kind(self, kind: str) -> list[Item]:
        """Return the items that this kind's extractor can read: its own, and any rule."""
        items = (self.items[name] for name in self._index.by_kind[kind])
        return [item for item in items if kind == ItemKind.RULE or not item.written]

    def confirmed(self) -> list[Item]:
        """Return what the user kept, reworded or added and still stands, of every kind."""
        return [item for item in self.items.values() if item.confirmed and item.stands]

    def standing(self, kind: str, session: str = "") -> list[Item]:
        """Return what has not ended, oldest first.

        Where people work too, what a script gave counts only in the script's own `session`.
        """
        items = [item for item in self.of_kind(kind) if item.stands]
        if all(outline.is_scripted for outline in self.outlines.values()):
            return items
        return [item for item in items if not item.scripted or item.session == session]

    def revisable(self, kind: str, turn: Turn, terms: Iterable[str] | None = None) -> list[Item]:
        """Return what this turn's words may end: never what someone with a better right said.

        With `terms`, only the items whose `details["terms"]` hold one of them.
        """
        return [
            item
            for item in (self.of_kind(kind) if terms is None else self._about(kind, terms))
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
        return self.add(item)

    def add(self, item: Item) -> Item:
        former = self.items.get(item.id)
        self.items[item.id] = item
        self._index.put(item, former)
        if not former or _group(former) != _group(item):
            self._make_room(item)
        return item

    def remove(self, item: Item) -> None:
        self._index.take(self.items.pop(item.id))

    def change(self, item: Item, **fields: Any) -> Item:
        """Change an item as an extractor may, which is never against the user's correction.

        A rule or a decision that the user confirmed can still end, by the user's later words.
        """
        stored = self.items.get(item.id, item)
        is_spoken = stored.kind in (ItemKind.RULE, ItemKind.DECISION)
        is_taken_back = is_spoken and fields.get("state") == State.ENDED
        if stored.state == State.DROPPED or (stored.confirmed and not is_taken_back):
            return stored
        return self.overrule(item, **fields)

    def overrule(self, item: Item, **fields: Any) -> Item:
        return self.add(item._replace(**fields))

    def end(self, item: Item, turn: Turn) -> None:
        self.change(item, state=State.ENDED, ended_by=turn.ref)

    def quotes(self, session: str, *, standing: bool) -> set[str]:
        """Return the user's sentences in `session` whose items all ended, or those that stand."""
        items = [item for item in self.items.values() if item.quote and item.session == session]
        held = {item.quote for item in items if item.stands and not item.written}
        return held if standing else {item.quote for item in items} - held

    def as_json(self) -> dict[str, Any]:
        tables = {"items": list(self.items.values()), "outlines": list(self.outlines.values())}
        return {name: tables.get(name, v) for name, v in vars(self).items() if name[0] != "_"}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Memory:
        memory = cls()
        vars(memory).update(saved)
        memory.items = {item.id: item for item in map(Item._make, saved["items"])}
        for item in memory.items.values():
            memory._index.put(item, None)
        memory.outlines = Outlines((o.key, o) for o in map(Outline.from_json, saved["outlines"]))
        return memory

    def _about(self, kind: str, terms: Iterable[str]) -> list[Item]:
        by_term, places = self._index.by_term(self.items.values()), self._index.by_kind[kind]
        found = {name for term in terms for name in by_term.get(term, ()) if name in places}
        return [self.items[name] for name in sorted(found, key=places.__getitem__)]

    def _make_room(self, new: Item) -> None:
        """Let go of the oldest of the slightest items like `new`, if there are too many."""
        group = _group(new)
        is_rule = (new.kind, new.state) == (ItemKind.RULE, State.IN_FORCE)
        if group and self._index.counts[group] > (_MOST_RULES if is_rule else _MOST_OF_A_KIND):
            of_kind = (self.items[name] for name in self._index.by_kind[new.kind])
            alike = [item for item in of_kind if _group(item) == group and item is not new]
            self.remove(min(alike[: (len(alike) + 1) // 2], key=lambda item: item.weight))


def _group(item: Item) -> tuple[str, ...]:
    """Name the items that compete with this one for room. What the user confirmed does not."""
    return () if item.confirmed and item.stands else (item.kind, item.state)


class _Index:
    """Finds ids without a scan of all the items. It follows from them, and is not saved."""

    def __init__(self) -> None:
        self.by_kind: defaultdict[str, dict[str, int]] = defaultdict(dict)  # Each with its place.
        self.counts: Counter[tuple[str, ...]] = Counter()
        self._by_term: defaultdict[str, set[str]] | None = None  # Only a fold needs it.
        self._places = 0

    def by_term(self, items: Iterable[Item]) -> dict[str, set[str]]:
        if self._by_term is None:
            self._by_term = defaultdict(set)
            for item in items:
                self._add_terms(item)
        return self._by_term

    def put(self, item: Item, former: Item | None) -> None:
        if former:
            self._discount(former)
        self._places += 1
        self.by_kind[item.kind].setdefault(item.id, self._places)
        self.counts[_group(item)] += 1
        self._add_terms(item)

    def take(self, item: Item) -> None:
        del self.by_kind[item.kind][item.id]
        self._discount(item)

    def _add_terms(self, item: Item) -> None:
        if self._by_term is not None:
            for term in item.details.get("terms", ()):
                self._by_term[term].add(item.id)

    def _discount(self, item: Item) -> None:
        self.counts[_group(item)] -= 1
        if self._by_term is not None:
            for term in item.details.get("terms", ()):
                self._by_term[term].discard(item.id)
