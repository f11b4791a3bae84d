"""The user's sentences, and which of them give a rule, make a choice or take one back."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from recall_memory.base.turn import USERS_WORDS, Kind, Turn
from recall_memory.language import cues, prompts, prose
from recall_memory.language.terms import subject
from recall_memory.memory import strength

_RULE_CHARS = 300


class UserSentence(NamedTuple):
    text: str
    wording: str  # Normalized, as `cues` reads it.
    terms: frozenset[str]
    strength: int = strength.NO_RULE
    is_choice: bool = False
    revises: bool = False  # It may withdraw or replace something.
    previous: str = ""  # The sentence before it in its prompt.

    @property
    def is_rule(self) -> bool:
        return self.strength > strength.NO_RULE

    @property
    def outlasts_session(self) -> bool:
        return self.strength > strength.SESSION

    def as_details(self) -> dict[str, Any]:
        """Return what an item keeps, so that later sentences can be compared with this one."""
        return {"wording": self.wording, "terms": sorted(self.terms), "strength": self.strength}

    @classmethod
    def from_details(cls, details: dict[str, Any]) -> UserSentence:
        return cls("", details["wording"], frozenset(details["terms"]), details["strength"])


def of(turn: Turn) -> list[UserSentence]:
    """Return the sentences that the user typed in this turn."""
    found: list[UserSentence] = []
    for event in turn.of(*USERS_WORDS):
        typed = _in_prompt(event.text)
        if event.kind == Kind.ANSWER:
            # An answer leans on its question, so only a full and outright one is read as a rule.
            typed = [s for s in typed if s.strength == strength.OUTRIGHT and len(s.terms) > 2]
        found += typed
    return found


@lru_cache(maxsize=4096)
def topic(text: str) -> frozenset[str]:
    """Return its terms, less those of cue phrases. All the words for editing count as one."""
    terms = subject(text.replace("'", "").replace("’", "")) - cues.CUE_TERMS
    return terms if terms.isdisjoint(cues.EDITING) else terms - cues.EDITING | {"edit"}


@lru_cache(maxsize=256)
def _in_prompt(prompt: str) -> list[UserSentence]:
    typed = prompts.typed(prompt)
    return [_read(text, previous) for text, previous in zip(typed, ["", *typed])]


def _read(text: str, previous: str) -> UserSentence:
    wording = cues.normalized(text)
    is_question = prose.is_question(text)
    if not cues.ANY_RULING(wording) or (is_question and not cues.POLITE(wording)):
        return UserSentence(text, wording, frozenset())
    terms = topic(text)
    retracts = cues.RETRACTION(wording) or cues.RELEASE(wording)
    firmness = strength.NO_RULE
    if terms and len(text) <= _RULE_CHARS and not retracts:
        firmness = strength.of(wording)
    if is_question:
        is_outright = firmness == strength.OUTRIGHT
        return UserSentence(text, wording, terms, firmness if is_outright else strength.NO_RULE)
    names_enough = len(terms) >= (1 if cues.PICKING(wording) else 2)
    is_choice = names_enough and cues.CHOICE(wording) and not _is_errand(wording)
    replaces = cues.PERMISSION(wording) or cues.REPLACEMENT(wording) or cues.REJECTING(wording)
    revises = (retracts or replaces) and not cues.FOR_NOW(cues.WHOLE_PROJECT.without(wording))
    return UserSentence(text, wording, terms, firmness, is_choice, revises, previous)


def _is_errand(wording: str) -> bool:
    """Tell "use the logs to find the cause" from "use JSON for the logs"."""
    clause = wording.partition("^ use ")[2].partition("^")[0]
    return " to " in clause and " for " not in clause and not cues.REPLACEMENT(wording)
