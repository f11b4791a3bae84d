"""Which session leads the digest, and what is said of the others."""

from __future__ import annotations

from recall_memory.briefing import remembered
from recall_memory.briefing.budget import Fact
from recall_memory.language import prose
from recall_memory.memory.item import ItemKind
from recall_memory.memory.outlines import Outline
from recall_memory.memory.state import Memory

_SUBSTANTIAL_SESSIONS = 4
_PASSING_SESSIONS = 2
_LEAST_WORTH_OF_A_THREAD = 0.5


def latest_first(memory: Memory) -> list[Outline]:
    """Return the sessions of people, or those of scripts if there are no others."""
    every = list(reversed(memory.outlines.values()))
    return [outline for outline in every if not outline.is_scripted] or every


def leading(outlines: list[Outline], branch: str) -> Outline | None:
    """Return the latest session with substance, if possible one on this branch."""

    def claim(outline: Outline) -> tuple[bool, bool]:
        is_here = not branch or branch in outline.branches or "" in outline.branches
        return outline.has_substance, is_here

    return max(outlines, key=claim, default=None)


def lines(memory: Memory, others: list[Outline]) -> list[Fact]:
    """Return a line for each of the latest few, and what any of them left unfinished."""
    room = {True: _SUBSTANTIAL_SESSIONS, False: _PASSING_SESSIONS}
    unfinished = {thread.session for thread in memory.standing(ItemKind.THREAD)}
    found = []
    for age, outline in enumerate(others):
        worth = 1.4 / (1 + age / 2)
        room[outline.has_substance] -= 1
        if room[outline.has_substance] >= 0 and outline.title:
            found.append(_dated_line(outline, worth))
        if outline.session in unfinished:
            found += _left_open(memory, outline, max(0.9 * worth, _LEAST_WORTH_OF_A_THREAD))
    return found


def _dated_line(outline: Outline, worth: float) -> Fact:
    label = outline.latest[:10]
    if outline.branch:
        label += f", {prose.clipped(outline.branch, 60)}"
    text = f"{outline.title} → {outline.outcome}" if outline.outcome else outline.title
    return Fact(text, outline.title_ref, worth, 0, label, outline.latest, outline.author)


def _left_open(memory: Memory, outline: Outline, worth: float) -> list[Fact]:
    date, time = outline.latest[:10], outline.latest
    failing = remembered.open_failures(memory, outline.session)[:2]
    to_do = remembered.open_tasks(memory, outline.session)[:3]
    labelled = [fact._replace(label=f"Left failing on {date}") for fact in failing]
    labelled += [fact._replace(label=f"Left to do on {date}") for fact in to_do]
    return [fact._replace(worth=worth, place=n, time=time) for n, fact in enumerate(labelled, 1)]
