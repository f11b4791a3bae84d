"""Rules that the user gave, and remarks that may be rules. Each stands until it is taken back."""

from typing import Any

from recall_memory.base import clock
from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.language import cues, mood, rivals
from recall_memory.language.terms import subject
from recall_memory.memory import context, revisions, sentences, strength
from recall_memory.memory.item import Item, ItemKind, Scope, State, id_for
from recall_memory.memory.sentences import UserSentence
from recall_memory.memory.state import Memory

_SECOND_THOUGHT_SECONDS = 600
_WEIGHTS = {strength.OUTRIGHT: 3.0, strength.BACKED: 1.6}
_PICKED = 0.6
_AFTER_INTERRUPT = 3.0  # What it does to the odds of the first sentence.
_MOST_INTERRUPTED = 20


def fold_in(memory: Memory, turn: Turn) -> None:
    """Open the rules that this turn gives, and end those that it takes back."""
    if turn.author:
        return  # A teammate's words are no rules of this user's.
    for place, sentence in enumerate(sentences.of(turn)):
        if not place and turn.session in memory.interrupted:
            sentence = _as_correction(sentence)
        if sentence.is_rule or sentence.revises or sentence.is_choice:
            _take_in(memory, turn, sentence)
    for answer in turn.of(Kind.ANSWER):
        if answer.status == Status.PICKED:
            _suggest_picked(memory, turn, answer)
    others = [session for session in memory.interrupted if session != turn.session]
    stopped = [turn.session] if turn.events[-1].kind == Kind.INTERRUPT else []
    memory.interrupted = (others + stopped)[-_MOST_INTERRUPTED:]


def details_for(text: str) -> dict[str, Any]:
    """Return the details of a rule that the user wrote out, so that later words can end it."""
    terms = sentences.topic(text) or subject(text)
    return UserSentence(text, sentences.wording_of(text), terms, strength.OUTRIGHT).as_details()


def _as_correction(sentence: UserSentence) -> UserSentence:
    """What the user stopped the agent to say is likelier to be a rule."""
    odds = sentence.odds * _AFTER_INTERRUPT
    least = strength.SUGGESTED if strength.is_worth_suggesting(odds) else strength.NO_RULE
    return sentence._replace(odds=odds, strength=max(sentence.strength, least))


def _take_in(memory: Memory, turn: Turn, sentence: UserSentence) -> None:
    text = context.with_context(sentence, turn)
    for rule in _ended_by(sentence, turn, memory):
        earlier = _as_sentence(rule)
        if not revisions.repeats(sentence, earlier):
            overruled = _spare_other_orders(memory, rule, sentence)
            if revisions.offers_another(sentence, earlier):
                text = context.with_matter(sentence, overruled)
                sentence = _in_place_of(rule, sentence, text)
        elif rule.confirmed:
            return
        elif rule.session != turn.session:
            sentence = sentence._replace(odds=sentence.odds + rule.details.get("odds", 0))
        memory.end(rule, turn)
    if sentence.is_rule and text:
        text = _without_doubling(memory, turn, sentence, text)
        memory.open(
            turn,
            ItemKind.RULE,
            text,
            {**sentence.as_details(), "odds": round(sentence.odds, 3)},
            quote=sentence.text,
            weight=_WEIGHTS.get(sentence.strength, round(sentence.odds / (sentence.odds + 5), 3)),
            scope=sentence.scope,
            state=State.IN_FORCE if sentence.outlasts_session else State.SUGGESTED,
        )


def _without_doubling(memory: Memory, turn: Turn, sentence: UserSentence, text: str) -> str:
    """A sentence that serves as the context of the next is not listed by itself as well."""
    previous = memory.items.get(id_for(turn.ref, ItemKind.RULE, sentence.previous))
    if not previous or not previous.stands or not text.startswith(sentence.previous):
        return text
    if previous.state == State.IN_FORCE:
        return sentence.text
    memory.remove(previous)
    return text


def _suggest_picked(memory: Memory, turn: Turn, answer: Event) -> None:
    """An option that says "always" has the agent's words, so it is no more than suggested."""
    wording = cues.normalized(answer.text)
    text = context.answered(answer)
    if cues.LASTING(wording) and not cues.STEPS(cues.normalized(text)):
        details = {**details_for(text), "strength": strength.SUGGESTED}
        memory.open(turn, ItemKind.RULE, text, details, weight=_PICKED, state=State.SUGGESTED)


def _spare_other_orders(memory: Memory, rule: Item, sentence: UserSentence) -> str:
    """Of "always X and never Y", keep the order that `sentence` is not about. Return the rest."""
    named = sentence.terms | rivals.of(sentence.terms)
    orders = mood.orders(rule.text)
    overruled = [order for order in orders if not named.isdisjoint(sentences.topic(order))]
    if not overruled:
        return rule.text
    for order in orders:
        if order not in overruled and not cues.POINTING(cues.normalized(order)):
            name = id_for(rule.ref, rule.kind, order)
            memory.add(rule._replace(id=name, text=order, quote=order, details=details_for(order)))
    return " ".join(overruled)


def _in_place_of(rule: Item, sentence: UserSentence, text: str) -> UserSentence:
    """A correction is as firm as the rule that it replaces, and reaches as far."""
    firmness = max(sentence.strength, _as_sentence(rule).strength)
    has_own_reach = sentence.outlasts_session or sentence.scope != Scope.PROJECT
    return sentence._replace(
        wording=sentences.wording_of(text),
        terms=sentences.topic(text),
        strength=firmness,
        scope=sentence.scope if has_own_reach else rule.scope,
        odds=max(sentence.odds, rule.details.get("odds", 0)),
    )


def _ended_by(sentence: UserSentence, turn: Turn, memory: Memory) -> list[Item]:
    # Within one turn, an exception or an example may follow a rule without ending it.
    is_second_thought = cues.RETRACTION(sentence.wording) or cues.OBJECTION(sentence.wording)
    about = sentence.terms | rivals.of(sentence.terms)
    ended = [
        rule
        for rule in memory.revisable(ItemKind.RULE, turn, about)
        if (is_second_thought or rule.ref != turn.ref)
        and revisions.is_near(sentence, rule.details["terms"])
        and _reaches(sentence, turn, rule)
        and any(revisions.supersedes(sentence, order) for order in _orders(rule))
    ]
    if ended and revisions.points_at_a_rule(sentence) and " rule " in sentence.wording:
        return ended[-1:]  # It speaks of one rule, however many fit.
    return ended or _meant_by(sentence, turn, memory)


def _reaches(sentence: UserSentence, turn: Turn, rule: Item) -> bool:
    """Words for one branch leave the project's rules alone, and those of other branches."""
    if rule.scope == Scope.BRANCH:
        return rule.branch == turn.branch
    return sentence.scope != Scope.BRANCH


def _meant_by(sentence: UserSentence, turn: Turn, memory: Memory) -> list[Item]:
    """Return the latest rule if it is taken back unnamed: "forget that rule", "no, use Y"."""
    is_pointed_at = revisions.points_at_a_rule(sentence)
    if not (is_pointed_at or revisions.is_bare_swap(sentence)):
        return []
    standing = [r for r in memory.revisable(ItemKind.RULE, turn) if _reaches(sentence, turn, r)]
    if is_pointed_at and not sentence.terms:
        return standing[-1:]
    swapped = [
        rule
        for rule in standing
        if rule.ref == standing[-1].ref
        and clock.to_epoch(turn.time) - clock.to_epoch(rule.time) <= _SECOND_THOUGHT_SECONDS
        and revisions.swaps(sentence, _as_sentence(rule))
    ]
    return swapped if len(swapped) == 1 else []


def _orders(rule: Item) -> list[UserSentence]:
    """Return the rule as a sentence, and each of its orders if it joins several."""
    whole, parts = _as_sentence(rule), mood.orders(rule.text)
    if len(parts) == 1:
        return [whole]
    orders = (UserSentence.from_details(details_for(part)) for part in parts)
    return [whole, *(order._replace(strength=whole.strength) for order in orders)]


def _as_sentence(rule: Item) -> UserSentence:
    sentence = UserSentence.from_details(rule.details)
    return sentence._replace(strength=strength.OUTRIGHT) if rule.confirmed else sentence
