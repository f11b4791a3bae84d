"""Rules that the user gave. One stands until the user withdraws or replaces it."""

from collections.abc import Sequence

from recall_memory.digest import cues
from recall_memory.digest.fact import Fact, by_worth
from recall_memory.digest.sayings import Saying, sayings
from recall_memory.turn import Turn

_COMPARED = 20  # Rules for each term of a new sentence.


def standing_rules(turns: Sequence[Turn]) -> list[Fact]:
    """The user's own, never a teammate's. Outright ones come first, then the newest."""
    standing = _settle(turns)[0]
    found = []
    for is_lasting, worth, patience in ((True, 3.0, 8), (False, 1.6, 3)):
        placed = [(n, rule) for n, rule in enumerate(standing) if rule.is_lasting == is_lasting]
        for age, (place, rule) in enumerate(reversed(placed)):
            found.append(
                Fact(" ".join(rule.text.split()), rule.ref, worth / (1 + age / patience), place)
            )
    return by_worth(found)


def bears_on_rules(turn: Turn) -> bool:
    return not turn.author and any(saying.is_rule or saying.revises for saying in sayings(turn))


def deciding_refs(turns: Sequence[Turn]) -> list[str]:
    """A few of these turns that give the same standing rules as all of them."""
    standing, endings = _settle(turns)
    needed = {rule.ref for rule in standing}
    pointing = {t.ref for t in turns if any(map(_points_back, sayings(t)))}
    while True:
        more = {by for ended, by in endings if ended in needed}
        # Without the rule that it meant, a "forget that rule" would fall on another.
        more |= {ended for ended, by in endings if by in needed and by in pointing}
        if more <= needed:
            return [turn.ref for turn in turns if turn.ref in needed]
        needed |= more


def _settle(turns: Sequence[Turn]) -> tuple[list[Saying], list[tuple[str, str]]]:
    """The rules in force, and for each that ended, its ref and the ref of what ended it."""
    standing: dict[Saying, None] = {}
    by_term: dict[str, list[Saying]] = {}
    endings = []
    for turn in turns:
        for saying in () if turn.author else sayings(turn):
            if not (saying.is_rule or saying.revises):
                continue
            related = {rule for term in saying.about for rule in by_term.get(term, [])[-_COMPARED:]}
            ended = [rule for rule in related if rule in standing and _ends(saying, rule)]
            if _points_back(saying):
                ended = list(standing)[-1:]
            for rule in ended:
                del standing[rule]
                endings.append((rule.ref, turn.ref))
            if saying.is_rule:
                standing[saying] = None
                for term in saying.about:
                    by_term.setdefault(term, []).append(saying)
    return list(standing), endings


def _ends(saying: Saying, rule: Saying) -> bool:
    """Within one turn, an exception or an example may follow a rule without ending it."""
    return (rule.ref != saying.ref or cues.RETRACTION(saying.said)) and saying.overrides(rule)


def _points_back(saying: Saying) -> bool:
    return saying.revises and not saying.about and " rule " in saying.said
