"""The one budgeter: it chooses the facts that fit, and sets them out as Markdown."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Optional

from recall_memory.base.text import shortened
from recall_memory.language import prose
from recall_memory.language.terms import share, subject

ESSENTIAL = 5.0  # A fact worth this much is shortened to fit, and may resemble another.
_WORTH_SHOWING = 0.3
_WORTH_LISTING = 0.2  # For paths, commands and the like, which are short and seldom go stale.
_WEIGHTY = 3.0  # From this worth on, length does not count against a fact.
_USUAL_CHARS = 90
_HALVED_AFTER = 3
_REPEAT = 0.9
_LINE_CHARS = 300
_SHORTEST_CHARS = 60
_LINE_FRAME_CHARS = 16


class Fact(NamedTuple):
    """One thing that a successor may need to know."""

    text: str
    ref: str = ""  # The turn that it comes from.
    worth: float = 1.0  # How much a successor needs it. Facts compete for the budget on this.
    place: int = 0  # Its order among facts of the same time.
    label: str = ""  # Written once before a run of facts that share it.
    time: str = ""
    author: str = ""
    matter: str = ""  # What tells whether it repeats another, if that is not its whole text.


class Section(NamedTuple):
    heading: str
    facts: Sequence[Fact]
    joiner: str = ""  # What joins one turn's facts on a line. With none, each has its own line.
    limit: Optional[int] = None
    exact: bool = False  # Its facts are never left out for repeating others.
    verbatim: bool = False  # Its facts keep their line breaks, and are shortened in the middle.
    grouped: bool = False  # Facts with one label and time share a line, each with its own ref.
    yielding: bool = False  # Each further fact waits longer, which leaves room for other sections.


def by_worth(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: -fact.worth)


def listing(heading: str, facts: Iterable[Fact]) -> Section:
    """Make a section that keeps the order given, and takes turns with others made this way."""
    ranked = [
        fact._replace(worth=1 + 1 / (1 + place), place=place, time="")
        for place, fact in enumerate(facts)
    ]
    return Section(heading, ranked, exact=True)


def fit(sections: Sequence[Section], budget: int, opening: str = "") -> str:
    """Return the most useful facts in at most `budget` characters, or "" if there are none."""
    opening = f"{opening}\n\n" if 0 < len(opening) < budget // 2 else ""
    page = _Page(budget - len(opening))
    offers = _in_turn(sections)
    essential = [offer for offer in offers if offer[0].worth >= ESSENTIAL]
    page.share_out(essential, is_all=len(essential) == len(offers))
    for fact, section in offers[len(essential) :]:
        if fact.worth >= (_WORTH_LISTING if section.exact else _WORTH_SHOWING):
            page.offer(fact, section)
    filled = (section for section in sections if page.chosen.get(section.heading))
    parts = [_rendered(section, page.chosen[section.heading]) for section in filled]
    return opening + "\n\n".join(parts) if parts else ""


def _in_turn(sections: Sequence[Section]) -> list[tuple[Fact, Section]]:
    """Return every fact with its section, in the order in which they are given room."""
    claims = [
        (_claim(fact, rank * section.yielding), fact, section)
        for section in sections
        for rank, fact in enumerate(by_worth(section.facts))
    ]
    return [(fact, section) for _, fact, section in sorted(claims, key=lambda claim: -claim[0])]


def _claim(fact: Fact, waiting: int) -> float:
    """A long fact takes the room of several short ones, so it must be worth more."""
    if fact.worth >= _WEIGHTY:
        return fact.worth
    bulk = math.sqrt(max(len(fact.text) / _USUAL_CHARS, 1))
    return fact.worth / bulk / (1 + waiting / _HALVED_AFTER)


class _Page:
    def __init__(self, room: int) -> None:
        self.room = room
        self.chosen: dict[str, list[Fact]] = {}
        self.subjects: list[frozenset[str]] = []

    def share_out(self, offers: list[tuple[Fact, Section]], *, is_all: bool) -> None:
        """Give each an equal share, and the rest of the page one too. What a short fact leaves
        of its share goes to the longer ones.
        """
        distinct = {fact.text: (fact, section) for fact, section in reversed(offers)}
        shares = len(distinct) if is_all else len(distinct) + 1
        for done, text in enumerate(sorted(distinct, key=len)):
            fact, section = distinct[text]
            limit = self.room // (shares - done) - len(section.heading) - _LINE_FRAME_CHARS
            shorten = shortened if section.verbatim else prose.clipped
            self.offer(fact._replace(text=shorten(text, max(limit, _SHORTEST_CHARS))), section)

    def offer(self, fact: Fact, section: Section) -> None:
        chosen = self.chosen.setdefault(section.heading, [])
        is_blank = not fact.text.strip(":：")
        if is_blank or len(chosen) == section.limit or len(fact.text) >= self.room:
            return
        terms = frozenset() if section.exact else subject(fact.matter or fact.text)
        if fact.worth < ESSENTIAL and any(share(terms, seen) >= _REPEAT for seen in self.subjects):
            return
        cost = _cost(fact, section, chosen)
        if cost <= self.room:
            self.room -= cost
            chosen.append(fact)
            self.subjects.append(terms)


def _cost(fact: Fact, section: Section, chosen: list[Fact]) -> int:
    """Count the characters that one more fact adds to the page."""
    if not chosen:
        return len(_rendered(section, [fact])) + len("\n\n")
    if not section.joiner:
        return len(line(fact, section)) + len("\n")
    return len(_rendered(section, [*chosen, fact])) - len(_rendered(section, chosen))


def _rendered(section: Section, facts: list[Fact]) -> str:
    lines: list[Fact] = []
    for fact in sorted(facts, key=lambda f: (f.time, f.label if section.grouped else "", f.place)):
        joined = _joined(lines[-1], fact, section) if lines and section.joiner else None
        if joined:
            lines[-1] = joined
        else:
            lines.append(fact)
    return "\n".join([f"## {section.heading}", *(line(fact, section) for fact in lines)])


def _joined(last: Fact, fact: Fact, section: Section) -> Optional[Fact]:
    """Return both facts as one line, if they belong on one."""
    is_alike = (last.label, last.time, last.author) == (fact.label, fact.time, fact.author)
    if not is_alike or (len(last.text) + len(fact.text) >= _LINE_CHARS and not section.grouped):
        return None
    if last.ref == fact.ref:
        joiner = " " if last.text.endswith(prose.STOPS) else section.joiner
        return fact._replace(text=f"{last.text}{joiner}{fact.text}")
    if section.grouped:
        return fact._replace(text=f"{last.text} [{last.ref}]{section.joiner}{fact.text}")
    return None


def line(fact: Fact, section: Section) -> str:
    text = f"{fact.label}: {fact.text}" if fact.label else fact.text
    if fact.author:
        text = f"({prose.clipped(fact.author, 40)}) {text}"
    if not section.verbatim:  # On one line, no quoted text can pass for a heading.
        text = " ".join(text.split()).rstrip(":：")
    return f"- {text} [{fact.ref}]" if fact.ref else f"- {text}"
