"""The user's sentences, and how each bears on what they said before."""

from functools import lru_cache
from typing import NamedTuple

from recall_memory.digest import cues, prompts, prose
from recall_memory.digest.terms import share, subject
from recall_memory.turn import USERS_WORDS, Kind, Turn

_RULE_CHARS = 300


class Saying(NamedTuple):
    text: str
    ref: str
    said: str  # As `cues` reads it.
    about: frozenset[str]
    is_lasting: bool = False  # It says outright that it holds from now on.
    is_rule: bool = False
    is_choice: bool = False
    revises: bool = False  # It may withdraw or replace something.

    def overrides(self, earlier: "Saying") -> bool:
        if not self.about & earlier.about:
            return False
        purpose = _purpose(self.said)
        if earlier.about == self.about or (purpose and purpose == _purpose(earlier.said)):
            return True
        covered, covering = share(_core(earlier), self.about), share(self.about, earlier.about)
        if not self.revises:
            is_same = min(covered, covering) > 0.7
            return is_same and cues.NEGATION(earlier.said) != cues.NEGATION(self.said)
        forbade = cues.NEGATION(earlier.said)
        if cues.RETRACTION(self.said):
            return max(covered, share(_core(self), earlier.about)) > 0.5
        if cues.PERMISSION(self.said) and forbade:
            return covered > 0.5
        if not forbade and share(_about(cues.rejected(self.said)), earlier.about) > 0.5:
            return True
        is_ruling = self.is_rule or self.is_choice
        return is_ruling and min(covered, covering) >= 0.25 and max(covered, covering) > 0.5


def sayings(turn: Turn) -> list[Saying]:
    found: list[Saying] = []
    for event in turn.of(*USERS_WORDS):
        said = _sayings(event.text, turn.ref)
        if event.kind == Kind.ANSWER:
            # An answer leans on its question, so only a full and outright one is read as a rule.
            said = [saying for saying in said if saying.is_lasting and len(saying.about) > 2]
        found += said
    return [] if turn.undone else found


@lru_cache(maxsize=4096)
def _sayings(prompt: str, ref: str) -> list[Saying]:
    return [_read(text, ref) for text in prompts.typed(prompt)]


def _read(text: str, ref: str) -> Saying:
    said = cues.spoken(text)
    is_question = prose.is_question(text)
    if not cues.ANY_RULING(said) or (is_question and not cues.POLITE(said)):
        return Saying(text, ref, said, frozenset())
    about = _about(text)
    can_bind = bool(about) and len(text) <= _RULE_CHARS and not cues.RETRACTION(said)
    is_lasting = can_bind and cues.LASTING(said) and not _describes(said)
    is_rule = is_lasting or (can_bind and not is_question and _directs(said))
    is_choice = (
        len(about) >= (1 if " use " in said else 2) and not is_question and cues.CHOICE(said)
    )
    is_choice = is_choice and not _is_errand(said)
    revises = cues.RETRACTION(said) or cues.PERMISSION(said) or cues.REPLACEMENT(said)
    revises = revises and not cues.FOR_NOW(said)
    return Saying(text, ref, said, about, is_lasting, is_rule, is_choice, revises)


def _describes(said: str) -> bool:
    """Tells "it starts but never finishes", which reports a bug, from "never finish early"."""
    words = said.split()
    verbs = [verb for word, verb in zip(words, words[1:]) if word in ("always", "never")]
    return bool(verbs) and all(
        verb in cues.OBSERVED or (verb.endswith(("s", "ed")) and not verb.endswith(("ss", "eed")))
        for verb in verbs
    )


def _directs(said: str) -> bool:
    """An order such as "don't push" or "don't push it" is about one step, and ends with it."""
    if cues.ONE_STEP(said):
        return False
    clauses = [f" ^{clause}" for clause in said.replace(" do not ", " dont ").split("^")]
    return ("^ use " in said and " ^ not " in said) or any(
        cues.DIRECTIVE(clause)
        and not clause.rstrip().endswith(cues.POINTERS)
        and clause.split()[1:-1] != ["dont"]
        for clause in clauses
    )


def _is_errand(said: str) -> bool:
    """Tells "use the logs to find the cause" from "use JSON for the logs"."""
    clause = said.partition("^ use ")[2].partition("^")[0]
    return " to " in clause and " for " not in clause and not cues.REPLACEMENT(said)


def _about(text: str) -> frozenset[str]:
    return subject(text.replace("'", "")) - cues.CUE_TERMS


@lru_cache(maxsize=4096)
def _core(saying: Saying) -> frozenset[str]:
    """The terms of its first clause that has any: a rule without the reason given for it."""
    clauses = map(_about, saying.said.replace(" because ", "^").split("^"))
    return next(filter(None, clauses), saying.about)


@lru_cache(maxsize=4096)
def _purpose(said: str) -> frozenset[str]:
    """The Y of "use X for Y"."""
    after = said.partition(" use ")[2].partition(" for ")[2].partition("^")[0]
    return _about(after) if after and not cues.NEGATION(said) else frozenset()
