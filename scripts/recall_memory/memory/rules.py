"""Rules that the user gave. One stands until the user withdraws or replaces it."""

from __future__ import annotations

from collections.abc import Sequence

from recall_memory.base import clock
from recall_memory.base.turn import Turn
from recall_memory.briefing.fact import Fact, by_worth
from recall_memory.language import cues
from recall_memory.memory import orders, revisions
from recall_memory.memory.sayings import Saying, sayings

_COMPARED = 20  # Rules for each term of a new sentence.
_SECOND_THOUGHT_SECONDS = 600
_WORTH_AND_PATIENCE = {
    orders.OUTRIGHT: (3.0, 8),
    orders.GENERAL: (1.6, 3),
    orders.SESSION: (1.0, 2),
}


def standing_rules(turns: Sequence[Turn], session: str | None = None) -> list[Fact]:
    """The user's own, never a teammate's. Outright ones come first, then the newest.

    Weakly worded ones count only if given in `session`, by default that of the last turn.
    """
    if session is None and turns:
        session = turns[-1].session
    standing = [
        rule
        for rule, turn in _settle(turns)[0].items()
        if rule.outlasts_session or turn.session == session
    ]
    found = []
    for reach, (worth, patience) in _WORTH_AND_PATIENCE.items():
        placed = [(n, rule) for n, rule in enumerate(standing) if rule.reach == reach]
        for age, (place, rule) in enumerate(reversed(placed)):
            found.append(
                Fact(" ".join(rule.text.split()), rule.ref, worth / (1 + age / patience), place)
            )
    return by_worth(found)


def bears_on_rules(turn: Turn) -> bool:
    return not turn.author and any(saying.is_rule or saying.revises for saying in sayings(turn))


def deciding_refs(turns: Sequence[Turn]) -> list[str]:
    """A few of these turns that give a new session the same standing rules as all of them."""
    standing, endings = _settle(turns)
    # Without the last rule, however weak, a "forget that rule" would fall on another.
    needed = {rule.ref for rule in [*standing][-1:] + [r for r in standing if r.outlasts_session]}
    pointing = {t.ref for t in turns if any(map(_points_back, sayings(t)))}
    while True:
        more = {by for ended, by in endings if ended in needed}
        more |= {ended for ended, by in endings if by in needed and by in pointing}
        if more <= needed:
            return [turn.ref for turn in turns if turn.ref in needed]
        needed |= more


def _settle(turns: Sequence[Turn]) -> tuple[dict[Saying, Turn], list[tuple[str, str]]]:
    """The rules in force, and for each that was ended or pointed at, its ref and that turn's."""
    standing: dict[Saying, Turn] = {}
    by_term: dict[str, list[Saying]] = {}
    endings = []
    for turn in turns:
        for saying in () if turn.author else sayings(turn):
            if not (saying.is_rule or saying.revises):
                continue
            related = {rule for term in saying.about for rule in by_term.get(term, [])[-_COMPARED:]}
            ended = [rule for rule in related if rule in standing and _ends(saying, rule)]
            if standing and _points_back(saying):
                last, given_in = next(reversed(standing.items()))
                endings.append((last.ref, turn.ref))
                is_fresh = _seconds_between(given_in, turn) <= _SECOND_THOUGHT_SECONDS
                if not saying.about or (is_fresh and revisions.swaps(saying, last)):
                    del standing[last]
            for rule in ended:
                standing.pop(rule, None)
                endings.append((rule.ref, turn.ref))
            if saying.is_rule:
                standing[saying] = turn
                for term in saying.about:
                    by_term.setdefault(term, []).append(saying)
    return standing, endings


def _ends(saying: Saying, rule: Saying) -> bool:
    """Within one turn, an exception or an example may follow a rule without ending it."""
    can_end = rule.ref != saying.ref or cues.RETRACTION(saying.said)
    return can_end and revisions.overrides(saying, rule)


def _points_back(saying: Saying) -> bool:
    """As "forget that rule" and "actually, always use Y" do."""
    if saying.about:
        return saying.is_rule and revisions.is_bare_swap(saying)
    return saying.revises and " rule " in saying.said


def _seconds_between(earlier: Turn, later: Turn) -> float:
    return clock.to_epoch(later.time) - clock.to_epoch(earlier.time)
