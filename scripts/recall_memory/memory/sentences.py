"""The user's sentences, and which of them give a rule, make a choice or take one back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from recall_memory.base.turn import By, Event, Kind, Turn
from recall_memory.language import cues, intent, prompts, prose
from recall_memory.language.terms import subject
from recall_memory.memory import signs, strength
from recall_memory.memory.item import Scope

_RULE_CHARS = 300
_LEAD_IN_CHARS = 120
_ITEM_START_CHARS = 20
_LIKELY_CHOICE = 0.5
_DROPPING_A_RULE = (
    r"\^ (?:actually |just |lets |you can )*(?:drop|ditch|ignore|scrap|scratch|cancel|forget) "
    r"(?=(?:the|that|my|our) [^^]*rule )"
)
_WE = r"\^ (?:note that )?(?:we|weve|were|(?:the|this|our) (?:team|project|repo))"
_LATELY = r"(?:now|nowadays|these days|recently|yesterday|last \w+|\w+ \w+ ago)"
_FROM_TO = r"(?:(?:from|off) (?P<old>[^^]+?) )?(?:over )?(?:to|onto) (?P<new>[^^]+?)"
_CHANGES = (
    rf"{_WE} (?:ha(?:ve|s) )?(?:just |now |since |recently )?"
    rf"(?:switched|moved|migrated|upgraded|changed) {_FROM_TO}(?: {_LATELY})?(?= \^| $)",
    rf"{_WE} (?:are |is )?(?:uses?|using|on) (?P<new>[^^]+?) {_LATELY}(?<! for now)(?= \^| $)",
    rf"{_WE} (?:are |is )?now (?:uses?|using|on) (?P<new>[^^]+?)(?= \^| $)",
)
_ASIDE = r"\^ (?:fyi|btw|heads up)(?: \^)?(?= )"
_NOW_USING = " ^ we now use "
_CLOSING_REJECTION = r"(?<=\w) (?:\^ (?:no|não|не|never)|not) (?=[^^ ]+ (?:\^|$))"


class UserSentence(NamedTuple):
    text: str
    wording: str  # Normalized, as `cues` reads it.
    terms: frozenset[str]
    strength: int = strength.NO_RULE
    odds: float = 0.0  # That it is meant to last.
    is_choice: bool = False
    revises: bool = False  # It may withdraw or replace something.
    corrects: bool = False  # Its prompt opens with an objection.
    scope: str = Scope.PROJECT
    lead_in: str = ""  # What introduces its list, if it makes no sense without that.
    previous: str = ""  # The sentences round it in its prompt.
    following: str = ""
    question: str = ""  # The agent's, if this answers one.

    @property
    def is_rule(self) -> bool:
        return self.strength > strength.NO_RULE

    @property
    def outlasts_session(self) -> bool:
        return self.strength > strength.SUGGESTED

    @property
    def tells_of_a_change(self) -> bool:
        """As "we use Y now" and "we moved from X to Y" do."""
        return self.revises and _NOW_USING in self.wording

    def as_details(self) -> dict[str, Any]:
        """Return what an item keeps, so that later sentences can be compared with this one."""
        return {"wording": self.wording, "terms": sorted(self.terms), "strength": self.strength}

    @classmethod
    def from_details(cls, details: dict[str, Any]) -> UserSentence:
        return cls("", details["wording"], frozenset(details["terms"]), details["strength"])


@lru_cache(maxsize=1)  # Each extractor asks about the same turn.
def of(turn: Turn) -> list[UserSentence]:
    """Return the sentences that the user typed in this turn, or a headless run's instructions."""
    events = turn.of(Kind.PROMPT) if turn.by == By.SCRIPT else turn.typed
    return [sentence for event in events for sentence in _in_event(event, turn)]


@lru_cache(maxsize=4096)
def topic(text: str) -> frozenset[str]:
    """Return its terms, less those of cue phrases. All the words for editing count as one."""
    terms = subject(text.replace("'", "").replace("’", "")) - cues.CUE_TERMS
    return terms if terms.isdisjoint(cues.EDITING) else terms - cues.EDITING | {"edit"}


def wording_of(text: str) -> str:
    """Normalize a sentence, and spell out "drop the X rule", "Y not X" and "we moved to Y"."""
    wording = re.sub(_DROPPING_A_RULE, "^ forget ", cues.normalized(text))
    wording = re.sub(_ASIDE, "^", wording)
    for change in _CHANGES:
        wording = re.sub(change, _as_change, wording)
    if cues.AUXILIARY_NOT(wording):
        return wording
    return re.sub(_CLOSING_REJECTION, " ^ not ", wording)


def _as_change(change: re.Match[str]) -> str:
    old = change.groupdict().get("old")
    return f"{_NOW_USING.lstrip()}{change['new']}" + (f" ^ not {old}" if old else "")


def _in_event(event: Event, turn: Turn) -> Iterator[UserSentence]:
    typed = prompts.typed(event.text)
    corrects = signs.objects(event.text)
    listed = "\n".join(filter(prose.is_item, event.text.replace("**", "").split("\n")))
    lead_in = ""
    for previous, text, following in zip(["", *typed], typed, [*typed[1:], ""]):
        if text.endswith((":", "：")):
            lead_in = text
            continue
        if text[:_ITEM_START_CHARS] not in listed:
            lead_in = ""
        whole = f"{lead_in} {text}" if _qualifies(lead_in) else text
        sentence = UserSentence(
            text,
            wording_of(whole),
            topic(whole),
            corrects=corrects,
            scope=_scope(f"{lead_in} {text}", turn.branch),
            lead_in=lead_in if whole != text else "",
            previous=previous,
            following=following,
            question=event.detail if event.kind == Kind.ANSWER else "",
        )
        if len(text) <= _RULE_CHARS:
            sentence = _judged(sentence, signs.of(whole, lead_in, event, turn))
            is_weighty = sentence.is_rule or sentence.is_choice or sentence.revises
            if is_weighty and signs.is_reported(text, lead_in, event.text):
                least = min(sentence.strength, strength.SUGGESTED)
                sentence = sentence._replace(strength=least, is_choice=False, revises=False)
            yield sentence


def _qualifies(lead_in: str) -> bool:
    """Say whether a list's items need it, as they need "Never:" and do not need "Rules:"."""
    is_telling = topic(lead_in) or cues.NEGATION(cues.normalized(lead_in))
    return bool(is_telling) and len(lead_in) <= _LEAD_IN_CHARS


def _judged(sentence: UserSentence, found: signs.Signs) -> UserSentence:
    wording = sentence.wording
    withdraws = cues.RETRACTION(wording) or cues.RELEASE(wording) or cues.PERMISSION(wording)
    replaces = cues.REPLACEMENT(wording) or cues.REJECTING(wording) or cues.REJECTED(wording)
    objects = cues.FAULTING(wording) or sentence.corrects
    may_revise = withdraws or replaces or objects or _NOW_USING in wording
    is_for_now = cues.FOR_NOW(signs.unscoped(wording))
    sentence = sentence._replace(revises=may_revise and not (found.asks or is_for_now))
    if not sentence.terms or sentence.text.startswith(("/", "!", "$ ")):
        return sentence
    guess = intent.of(f"{sentence.lead_in} {sentence.text}".strip())
    is_choice = guess.choice >= _LIKELY_CHOICE and not found.asks
    if is_choice and not found.marked:
        return sentence._replace(is_choice=True)
    if withdraws and not (found.commands or (found.marked and cues.NEGATION(wording))):
        return sentence
    probability = min(guess.rule + guess.choice, 1.0) if found.marked else guess.rule
    firmness = strength.of(probability, found)
    if sentence.scope == Scope.PERSONAL:
        firmness = min(firmness, strength.SUGGESTED)  # Only the user can carry it elsewhere.
    elif sentence.scope == Scope.PROJECT and cues.THIS_BRANCH(wording):
        firmness = min(firmness, strength.SUGGESTED)  # The branch that it is for is not known.
    return sentence._replace(strength=firmness, odds=strength.odds(probability, found))


def _scope(text: str, branch: str) -> str:
    wording = cues.normalized(text)
    if cues.EVERY_PROJECT(wording):
        return Scope.PERSONAL
    name = branch.lower()
    is_named = f"^ on {name} " in wording or f"^ on the {name} branch " in wording
    return Scope.BRANCH if branch and (is_named or cues.THIS_BRANCH(wording)) else Scope.PROJECT
