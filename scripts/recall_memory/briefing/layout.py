"""Choosing the facts that fit the budget, and setting them out as Markdown."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base.turn import Turn
from recall_memory.briefing.fact import Fact
from recall_memory.language import prose
from recall_memory.language.terms import share, subject

WORTH_SHOWING = 0.3
_WORTH_LISTING = 0.2  # For paths, commands and the like, which are short and seldom go stale.
_ESSENTIAL = 5.0  # A fact worth this much is shortened to fit, and may resemble another.
_REPEAT = 0.9
_LINE_CHARS = 300
_SHORTEST_CHARS = 60


class Section(NamedTuple):
    heading: str
    facts: Sequence[Fact]
    joiner: str = ""  # What joins one turn's facts on a line. With none, each has its own line.
    limit: int | None = None
    dated: bool = True  # Its lines follow the order of turns, and otherwise that of their places.
    exact: bool = False  # Its facts are never left out for repeating others.


class Page:
    """The digest as it fills, most useful facts first."""

    def __init__(self, opening: str, turns: Sequence[Turn], budget: int) -> None:
        self.opening = opening if len(opening) < budget // 2 else ""
        self.order = {turn.ref: number for number, turn in enumerate(turns)}
        self.authors = {turn.ref: prose.clipped(turn.author, 40) for turn in turns if turn.author}
        self.budget = budget
        self.chosen: dict[str, list[Fact]] = {}
        self.texts: dict[str, str] = {}
        self.essentials: set[str] = set()
        self.said: list[frozenset[str]] = []

    def fill(self, sections: Sequence[Section]) -> str:
        offers = [(fact, section) for section in sections for fact in section.facts]
        for fact, section in sorted(offers, key=lambda offer: -offer[0].worth):
            if fact.worth >= (_WORTH_LISTING if section.exact else WORTH_SHOWING):
                self._offer(fact, section)
        parts = [self.texts[s.heading] for s in sections if s.heading in self.texts]
        return "\n".join([f"{self.opening}\n"] * bool(self.opening) + parts) if parts else ""

    def _room(self) -> int:
        return self.budget - len(self.opening) - 1 - sum(len(t) + 1 for t in self.texts.values())

    def _offer(self, fact: Fact, section: Section) -> None:
        chosen = self.chosen.setdefault(section.heading, [])
        room = self._room()
        is_essential = fact.worth >= _ESSENTIAL
        if is_essential:
            if fact.text in self.essentials:
                return
            self.essentials.add(fact.text)
            fact = fact._replace(text=prose.clipped(fact.text, max(room // 3, _SHORTEST_CHARS)))
        if len(chosen) == section.limit or len(fact.text) >= room or not fact.text.strip(":："):
            return
        about = frozenset() if section.exact else subject(fact.text)
        if not is_essential and any(share(about, other) >= _REPEAT for other in self.said):
            return
        text = self._rendered(section, [*chosen, fact])
        if len(text) - len(self.texts.get(section.heading, "")) < room:
            chosen.append(fact)
            self.texts[section.heading] = text
            self.said.append(about)

    def _rendered(self, section: Section, facts: list[Fact]) -> str:
        lines: list[tuple[str, Fact]] = []
        order = self.order if section.dated else {}
        for fact in sorted(facts, key=lambda fact: (order.get(fact.ref, 0), fact.place)):
            line, last = lines[-1] if lines else ("", fact)
            is_run = line and section.joiner and (last.ref, last.label) == (fact.ref, fact.label)
            if is_run and len(line) + len(fact.text) < _LINE_CHARS:
                joiner = " " if line.endswith(prose.STOPS) else section.joiner
                lines[-1] = f"{line}{joiner}{fact.text}", fact
            else:
                author = f"({self.authors[fact.ref]}) " if fact.ref in self.authors else ""
                lines.append((f"{author}{fact.label}{': ' * bool(fact.label)}{fact.text}", fact))
        return "\n".join([f"## {section.heading}", *(_item(line, f.ref) for line, f in lines), ""])


def _item(text: str, ref: str) -> str:
    """Always one line, so that no quoted text can pass for a heading."""
    return f"- {' '.join(text.split()).rstrip(':：')}{f' [{ref}]' * bool(ref)}"
