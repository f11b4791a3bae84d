"""The user's sentences, and which of them give a rule, make a choice or take one back."""

from functools import lru_cache
from typing import Any, NamedTuple

from recall_memory.base.turn import USERS_WORDS, Kind, Turn
from recall_memory.briefing.memo import remembered
from recall_memory.language import cues, prompts, prose
from recall_memory.language.terms import subject
from recall_memory.memory import orders

_RULE_CHARS = 300


class Saying(NamedTuple):
    text: str
    ref: str
    said: str  # As `cues` reads it.
    about: frozenset[str]
    reach: int = orders.NO_RULE
    is_choice: bool = False
    revises: bool = False  # It may withdraw or replace something.
    follows: str = ""  # The sentence before it in its prompt.

    @property
    def is_rule(self) -> bool:
        return self.reach > orders.NO_RULE

    @property
    def outlasts_session(self) -> bool:
        return self.reach > orders.SESSION


@lru_cache(maxsize=1024)
def sayings(turn: Turn) -> list[Saying]:
    """The sentences of each message that rules, chooses or revises anything. Most do not."""
    found: list[Saying] = []
    for event in turn.of(*USERS_WORDS):
        said = _sayings(event.text, turn.ref)
        if event.kind == Kind.ANSWER:
            # An answer leans on its question, so only a full and outright one is read as a rule.
            said = [s for s in said if s.reach == orders.OUTRIGHT and len(s.about) > 2]
        found += said
    return [] if found and turn.undone else found


@lru_cache(maxsize=4096)
def topic(text: str) -> frozenset[str]:
    """Its terms, less those of cue phrases. All the words for editing count as one."""
    about = subject(text.replace("'", "").replace("’", "")) - cues.CUE_TERMS
    return about if about.isdisjoint(cues.EDITING) else about - cues.EDITING | {"edit"}


def _sayings(prompt: str, ref: str) -> list[Saying]:
    return [
        Saying(text, ref, said, frozenset(about), *rest)
        for text, said, about, *rest in _fields_of_sayings(prompt)
    ]


@remembered
def _fields_of_sayings(prompt: str) -> list[tuple[Any, ...]]:
    """As JSON can hold them, and without the ref: the same words may stand in many turns."""
    typed = prompts.typed(prompt)
    read = list(map(_read, typed, ("", *typed)))
    if not any(s.reach or s.is_choice or s.revises for s in read):
        return []
    return [(text, said, sorted(about), *rest) for text, _, said, about, *rest in read]


def _read(text: str, follows: str) -> Saying:
    said = cues.spoken(text)
    is_question = prose.is_question(text)
    if not cues.ANY_RULING(said) or (is_question and not cues.POLITE(said)):
        return Saying(text, "", said, frozenset())
    about = topic(text)
    retracts = cues.RETRACTION(said) or cues.RELEASE(said)
    can_bind = about and len(text) <= _RULE_CHARS and not retracts
    reach = orders.reach(said) if can_bind else orders.NO_RULE
    if is_question:
        return Saying(text, "", said, about, reach if reach == orders.OUTRIGHT else orders.NO_RULE)
    is_choice = len(about) >= (1 if cues.PICKING(said) else 2) and cues.CHOICE(said)
    is_choice = is_choice and not _is_errand(said)
    revises = retracts or cues.PERMISSION(said) or cues.REPLACEMENT(said) or cues.REJECTING(said)
    revises = revises and not cues.FOR_NOW(cues.WHOLE_PROJECT.without(said))
    return Saying(text, "", said, about, reach, is_choice, revises, follows)


def _is_errand(said: str) -> bool:
    """Tells "use the logs to find the cause" from "use JSON for the logs"."""
    clause = said.partition("^ use ")[2].partition("^")[0]
    return " to " in clause and " for " not in clause and not cues.REPLACEMENT(said)
