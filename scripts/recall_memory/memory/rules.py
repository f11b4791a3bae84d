"""Rules that the user gave. One stands until the user withdraws or replaces it."""

from recall_memory.base import clock
from recall_memory.base.turn import Turn
from recall_memory.language import cues
from recall_memory.memory import revisions, sentences, strength
from recall_memory.memory.item import Item, ItemKind, State
from recall_memory.memory.sentences import UserSentence
from recall_memory.memory.state import Memory

_SECOND_THOUGHT_SECONDS = 600
_WEIGHTS = {strength.OUTRIGHT: 3.0, strength.GENERAL: 1.6, strength.SESSION: 1.0}


def fold_in(memory: Memory, turn: Turn) -> None:
    """Open the rules that this turn gives, and end those that it takes back."""
    if turn.author:
        return  # A teammate's words are no rules of this user's.
    for sentence in sentences.of(turn):
        if sentence.is_rule or sentence.revises:
            for rule in _ended_by(sentence, turn, memory.revisable(ItemKind.RULE, turn)):
                memory.end(rule, turn)
        if sentence.is_rule:
            memory.open(
                turn,
                ItemKind.RULE,
                sentence.text,
                sentence.as_details(),
                quote=sentence.text,
                weight=_WEIGHTS[sentence.strength],
                state=State.IN_FORCE if sentence.outlasts_session else State.SUGGESTED,
            )


def holding_in(memory: Memory, session: str) -> list[Item]:
    """Return the rules in force, and the weakly worded ones that `session` itself gave."""
    standing = memory.standing(ItemKind.RULE, session)
    return [rule for rule in standing if rule.state == State.IN_FORCE or rule.session == session]


def _ended_by(sentence: UserSentence, turn: Turn, standing: list[Item]) -> list[Item]:
    # Within one turn, an exception or an example may follow a rule without ending it.
    retracts = cues.RETRACTION(sentence.wording)
    ended = [
        rule
        for rule in standing
        if (retracts or rule.ref != turn.ref)
        and not sentence.terms.isdisjoint(rule.details["terms"])
        and revisions.supersedes(sentence, UserSentence.from_details(rule.details))
    ]
    for last in standing[-1:]:
        if last not in ended and _takes_back_the_last(sentence, turn, last):
            ended.append(last)
    return ended


def _takes_back_the_last(sentence: UserSentence, turn: Turn, last: Item) -> bool:
    """As "forget that rule" does, and "actually, always use Y" right after "always use X"."""
    if not sentence.terms:
        return sentence.revises and " rule " in sentence.wording
    is_fresh = clock.to_epoch(turn.time) - clock.to_epoch(last.time) <= _SECOND_THOUGHT_SECONDS
    earlier = UserSentence.from_details(last.details)
    return is_fresh and sentence.is_rule and revisions.swaps(sentence, earlier)
