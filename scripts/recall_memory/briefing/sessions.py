"""Which session leads the digest, and what is said of the others."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recall_memory.base.checkout import TRUNKS
from recall_memory.base.project import is_within
from recall_memory.briefing.budget import Fact
from recall_memory.history.condense import relative
from recall_memory.memory.outline import Outline, Quote
from recall_memory.memory.state import Memory

_LISTED = 20
_HALVED_AFTER = 8  # Sessions.
_SESSIONS_OF_A_BRANCH = 5  # One with more is a place to work, not a piece of work.
_MOST_DELIVERED = 4
_UPKEEP = r"(?i)(?:chore|docs|style|test|ci|merge)\b"
_WITHIN_A_PULL_REQUEST = 0.7  # The share of a commit that a pull request probably speaks for.


def latest_first(memory: Memory) -> list[Outline]:
    """Return the sessions of people, or those of scripts if there are no others."""
    every = list(reversed(memory.outlines.values()))
    return [outline for outline in every if not outline.is_scripted] or every


def leading(outlines: list[Outline], branch: str, folder: str = "") -> Outline | None:
    """Return the latest session with substance, if possible on this branch and in this folder.

    `folder` is the launch folder's path from the top of the project.
    """

    def claim(outline: Outline) -> tuple[bool, bool, bool]:
        is_here = not branch or branch in outline.branches or "" in outline.branches
        return outline.has_substance, _worked_in(outline, folder), is_here

    return max(outlines, key=claim, default=None)


def lines(others: list[Outline]) -> list[Fact]:
    """Return the parts of a line for each of the latest sessions, each with its own ref."""
    found, newer = [], 0
    for outline in _without_forked(others[:_LISTED]):
        worth = (2.1 if outline.has_substance else 0.6) / (1 + newer / _HALVED_AFTER)
        newer += outline.has_substance
        where = {"label": outline.latest[:10], "time": outline.latest, "author": outline.author}
        for place, part in enumerate(_parts(outline)):
            found.append(part._replace(worth=worth * part.worth, place=place, **where))
    return found


def branch_goal(leading: Outline, others: list[Outline]) -> list[Fact]:
    """Return what the first session on a short-lived branch was for, if that is not this one."""
    before = [o for o in others if o.branch == leading.branch and o.began < leading.began]
    if leading.branch in ("", *TRUNKS) or not 0 < len(before) <= _SESSIONS_OF_A_BRANCH:
        return []
    first = min(before, key=lambda outline: outline.began)
    label = "This branch began with"
    return [Fact(first.title, first.title_ref, 2.5, 0, label, first.began, first.author)]


def _without_forked(outlines: list[Outline]) -> list[Outline]:
    """Let a session stand for an earlier one that opens with the same request and came to nothing.

    It takes that one's name if it has none.
    """
    kept: list[Outline] = []
    places: dict[str, int] = {}
    for outline in outlines:
        place = places.get(outline.request.text)
        if place is None or outline.has_results or not outline.request.text:
            places[outline.request.text] = len(kept)
            kept.append(outline)
        elif not kept[place].name.text:
            kept[place] = kept[place]._replace(name=outline.name)
    return kept


def _parts(outline: Outline) -> Iterator[Fact]:
    """Yield what the session was for, what it delivered and its outcome, each with its share."""
    delivered = _delivered(outline)
    if outline.name.text:
        yield Fact(outline.name.text, outline.name.ref, 0.4 if delivered else 0.85)
    elif not delivered and outline.request.weight:
        is_whole = outline.has_results and "…" not in outline.request.text
        yield Fact(outline.request.text, outline.request.ref, 0.7 if is_whole else 0.5)
    for place, fact in enumerate(delivered):
        yield fact._replace(worth=fact.worth / (1 + place * 0.6))
    if outline.tag.text:
        yield Fact(f"Tagged {outline.tag.text}", outline.tag.ref)
    weight = outline.report.weight * (1.1 if delivered else 2)
    yield Fact(outline.outcome, outline.outcome_ref, min(weight, 0.69))


def _delivered(outline: Outline) -> list[Fact]:
    """Return its pull requests, then its commits, with those that change the product first."""
    titled = [pull for pull in reversed(outline.pull_requests) if " " in pull.text]
    share = _WITHIN_A_PULL_REQUEST if titled else 1
    commits = [c for c in outline.commits if c.ref not in {pull.ref for pull in titled}]
    commits.sort(key=lambda commit: bool(re.match(_UPKEEP, commit.title)))
    found = [*map(_pull_request, titled), *(Fact(c.title, c.ref, share) for c in commits)]
    found += [_pull_request(pull) for pull in outline.pull_requests if pull not in titled]
    return found[:_MOST_DELIVERED]


def _pull_request(pull: Quote) -> Fact:
    url, _, title = pull.text.partition(" ")
    number = url.rstrip("/").rpartition("/")[2]
    return Fact(f"PR #{number} {title}".strip(), pull.ref, matter=title or url)


def _worked_in(outline: Outline, folder: str) -> bool:
    if not folder:
        return True
    if outline.area:
        return is_within(outline.area, folder) or is_within(folder, outline.area)
    return is_within(relative(f"{outline.folder}/", outline.folder), folder)
