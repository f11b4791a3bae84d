"""Rules that the user gave. One stands until the user withdraws or replaces it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from recall_memory.digest import cues, prompts, prose
from recall_memory.digest.fact import Fact, by_worth
from recall_memory.digest.terms import share, subject
from recall_memory.turn import Kind, Turn

_RULE_CHARS = 300
_FILLER = subject("use rule said told earlier thing want need make go keep")


class Saying(NamedTuple):
    """A sentence of the user's, and how it bears on earlier ones."""

    text: str
    ref: str
    said: str  # As `cues` reads it.
    about: frozenset[str]

    @property
    def is_lasting(self) -> bool:
        return cues.LASTING(self.said) and " never mind " not in self.said

    @property
    def is_rule(self) -> bool:
        if prose.is_question(self.text) or len(self.text) > _RULE_CHARS or not self.about:
            return False
        if self.is_lasting:
            return not cues.RETRACTION(self.said)
        is_correction = "^ use " in self.said and " ^ not " in self.said
        if not (is_correction or cues.DIRECTIVE(self.said)):
            return False
        # "Don't push" and "don't push it" are about something in view, and end with the step.
        clauses = (c.replace(" do not ", " dont ") for c in self.said.split("^"))
        is_pointing = any(
            clause.rstrip().endswith(cues.POINTERS) or clause.split()[:-1] == ["dont"]
            for clause in clauses
            if cues.DIRECTIVE(f" ^{clause}")
        )
        return not (is_pointing or cues.ONE_STEP(self.said) or cues.RETRACTION(self.said))

    @property
    def is_choice(self) -> bool:
        return len(self.about) > 1 and cues.CHOICE(self.said) and not prose.is_question(self.text)

    @property
    def revises(self) -> bool:
        is_statement = not prose.is_question(self.text)
        return is_statement and (cues.WITHDRAWAL(self.said) or cues.REPLACEMENT(self.said))

    @property
    def purpose(self) -> frozenset[str]:
        """The Y of "use X for Y"."""
        after = self.said.partition(" use ")[2].partition(" for ")[2].partition("^")[0]
        return subject(after) if after and not cues.NEGATION(self.said) else frozenset()

    def overrides(self, earlier: "Saying") -> bool:
        if not self.about & earlier.about:
            return False
        if earlier.about == self.about or (self.purpose and self.purpose == earlier.purpose):
            return True
        covered, covering = share(earlier.about, self.about), share(self.about, earlier.about)
        if self.revises and not cues.FOR_NOW(self.said):
            rejected = subject(cues.rejected(self.said)) - _FILLER
            is_named = share(rejected, earlier.about) > 0.5 and not cues.NEGATION(earlier.said)
            return is_named or (min(covered, covering) >= 0.25 and max(covered, covering) > 0.5)
        is_opposite = cues.NEGATION(self.said) != cues.NEGATION(earlier.said)
        return is_opposite and min(covered, covering) > 0.7


def sayings(turn: Turn) -> Iterator[Saying]:
    for prompt in () if turn.undone else prompts.of(turn):
        yield from _sayings(prompt, turn.ref)
    for answer in () if turn.undone else turn.of(Kind.ANSWER):
        # An answer leans on its question, so only a full and outright one is read as a rule.
        yield from (s for s in _sayings(answer.text, turn.ref) if s.is_lasting and len(s.about) > 2)


def standing_rules(turns: Sequence[Turn]) -> list[Fact]:
    """The user's own, never a teammate's. Outright ones come first, then the newest."""
    standing = _settle(turns)[0]
    found = []
    for is_lasting, worth, patience in ((True, 3.0, 8), (False, 1.6, 3)):
        placed = [(n, rule) for n, rule in enumerate(standing) if rule.is_lasting == is_lasting]
        for age, (place, rule) in enumerate(reversed(placed)):
            found.append(Fact(rule.text, rule.ref, worth / (1 + age / patience), place))
    return by_worth(found)


def bears_on_rules(turn: Turn) -> bool:
    return not turn.author and any(saying.is_rule or saying.revises for saying in sayings(turn))


def deciding_refs(turns: Sequence[Turn]) -> list[str]:
    """The fewest of these turns that give the same standing rules."""
    standing, endings = _settle(turns)
    needed = {rule.ref for rule in standing}
    for ended, by in endings:  # In order of time, so a chain of them is followed to its end.
        if ended in needed:
            needed.add(by)
    return [turn.ref for turn in turns if turn.ref in needed]


def _settle(turns: Sequence[Turn]) -> tuple[list[Saying], list[tuple[str, str]]]:
    """The rules in force, and for each that ended, its ref and the ref of what ended it."""
    standing: dict[Saying, None] = {}
    by_term: dict[str, list[Saying]] = {}
    endings = []
    for turn in turns:
        for saying in () if turn.author else sayings(turn):
            is_rule = saying.is_rule
            if not is_rule and not (standing and saying.revises):
                continue
            related = {rule for term in saying.about for rule in by_term.get(term, ())[-20:]}
            for rule in related:
                if rule in standing and rule.ref != turn.ref and saying.overrides(rule):
                    del standing[rule]
                    endings.append((rule.ref, turn.ref))
            if is_rule:
                standing[saying] = None
                for term in saying.about:
                    by_term.setdefault(term, []).append(saying)
    return list(standing), endings


@lru_cache(maxsize=4096)
def _sayings(prompt: str, ref: str) -> list[Saying]:
    found = []
    for text in prompts.typed(prompt):
        said = cues.spoken(text)
        found.append(Saying(text, ref, said, subject(text) - _FILLER - cues.CUE_TERMS))
    return found
