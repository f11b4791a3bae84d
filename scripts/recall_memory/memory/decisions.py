"""What was decided: answers to the agent's questions, approved plans and stated choices."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.language import cues, prompts, prose, replies
from recall_memory.language.terms import subject
from recall_memory.memory import revisions, sentences
from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.sentences import UserSentence
from recall_memory.memory.state import Memory

_QUESTION_CHARS = 130
_ANSWER_CHARS = 260
_DECISION_CHARS = 400


class _Decision(NamedTuple):
    text: str
    weight: float
    sentence: UserSentence  # What later decisions are compared with.
    question: frozenset[str] = frozenset()  # The terms of the question that it answers.


def fold_in(memory: Memory, turn: Turn) -> None:
    """Open what this turn decides, and end its author's earlier decisions on the same matters."""
    made = list(_made_in(turn))
    revising = [s for s in sentences.of(turn) if s.revises or s.outlasts_session]
    if not (made or revising):
        return
    for item in memory.revisable(ItemKind.DECISION, turn):
        earlier = UserSentence.from_details(item.details)
        enders = [sentence for sentence in revising if revisions.supersedes(sentence, earlier)]
        if enders or any(_replaces(new, item, earlier, memory.last_ref) for new in made):
            memory.end(item, turn)
        # "Replace X with Y" is a decision only if X was one.
        for sentence in filter(_only_rejects, enders):
            _open(memory, turn, _Decision(sentence.text, item.weight, sentence))
    for decision in made:
        _open(memory, turn, decision)


def _open(memory: Memory, turn: Turn, decision: _Decision) -> None:
    details = {**decision.sentence.as_details(), "question": sorted(decision.question)}
    text, quote = prose.clipped(decision.text, _DECISION_CHARS), decision.sentence.text
    memory.open(turn, ItemKind.DECISION, text, details, weight=decision.weight, quote=quote)


def _replaces(new: _Decision, item: Item, earlier: UserSentence, last_ref: str) -> bool:
    if len(new.question) > 1 and new.question == set(item.details["question"]):
        return True
    is_swap = item.ref == last_ref and revisions.swaps(new.sentence, earlier)
    return is_swap or revisions.supersedes(new.sentence, earlier)


def _only_rejects(sentence: UserSentence) -> bool:
    return not (sentence.is_choice or sentence.is_rule) and cues.REJECTING(sentence.wording)


def _made_in(turn: Turn) -> Iterator[_Decision]:
    typed = sentences.of(turn)
    for sentence, following in zip(typed, [*(s.text for s in typed[1:]), ""]):
        # A teammate's rule is, to this user, something that the teammate decided.
        is_decision = bool(turn.author) if sentence.outlasts_session else sentence.is_choice
        if is_decision:
            reason = following if following.startswith(cues.LEANING) else ""
            yield _Decision(f"{sentence.text} {reason}", 1.3, sentence)
    for at, event in enumerate(turn.events):
        if event.kind == Kind.PLAN:
            outline = prompts.outline(event.text)
            yield _Decision(f"Approved plan: {outline}", 1.5, _about(outline.partition(" — ")[0]))
        elif event.kind == Kind.ANSWER:
            yield from _answered(event, turn.events[at + 1 : at + 3])
    report = replies.closing(turn)
    if _tells_of_a_choice(report):
        for statement in replies.statements(report):
            if _tells_of_a_choice(statement.text):
                yield _Decision(f"The agent: {statement.text}", 0.9, _about(statement.text))


def _tells_of_a_choice(text: str) -> bool:
    lowered = text.lower()
    return any(phrase in lowered for phrase in cues.CHOSE)


def _answered(event: Event, following: Sequence[Event]) -> Iterator[_Decision]:
    question = _question(event.detail)
    answer = prompts.gist(event.text, _ANSWER_CHARS).removesuffix(" (Recommended)")
    is_consent = cues.ASSENT(cues.normalized(answer[:5])) and prompts.substance(answer) < 2
    if not (is_consent and any(step.status == Status.FAILED for step in following)):
        text = f"{question} → {answer}"
        yield _Decision(text, 0.7 if is_consent else 1.0, _about(text), subject(question))


def _about(matter: str) -> UserSentence:
    """Stand in for a sentence, where the user typed none."""
    return UserSentence("", "", subject(matter))


def _question(asked: str) -> str:
    """Keep a short question whole, and of a long one the sentence that asks."""
    parts = prose.split(" ".join(asked.split())) if len(asked) > _QUESTION_CHARS else []
    return prose.clipped(next(filter(prose.is_question, parts), asked), _QUESTION_CHARS)
