"""What was decided: answers to the agent's questions, approved plans and stated choices."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall_memory.digest import cues, prompts, prose, replies
from recall_memory.digest.fact import Fact, by_worth
from recall_memory.digest.sayings import Saying, sayings
from recall_memory.digest.terms import subject
from recall_memory.turn import Event, Kind, Status, Turn

_QUESTION_CHARS = 130
_ANSWER_CHARS = 260
_DECISION_CHARS = 400
_COMPARED = 60  # The newest decisions. Older ones would not fit in any digest.


class _Decision(NamedTuple):
    text: str
    worth: float
    saying: Saying
    question: frozenset[str] = frozenset()  # The terms of the question that it answers.


def decisions(turns: Sequence[Turn]) -> list[Fact]:
    """A later decision on the same matter replaces the earlier one, but not another person's."""
    kept: list[Fact] = []
    revisions: dict[str, list[Saying]] = {}
    answered: set[frozenset[str]] = set()
    following: list[_Decision] = []
    for turn in reversed(turns):
        if turn.undone or len(kept) >= _COMPARED:
            continue
        later = revisions.setdefault(turn.author, [])
        made = list(_made_in(turn))
        for place, (text, worth, saying, question) in reversed(list(enumerate(made))):
            is_replaced = any(other.overrides(saying) for other in later[-_COMPARED:])
            is_swapped = any(_swaps(other.saying, saying) for other in following)
            if not (question in answered or is_replaced or is_swapped):
                text = prose.clipped(text, _DECISION_CHARS)
                kept.append(Fact(text, turn.ref, worth / (1 + len(kept) / 8), place))
        following = made
        answered.update(decision.question for decision in made if len(decision.question) > 1)
        later += [decision.saying for decision in made]
        later += [saying for saying in sayings(turn) if saying.revises or saying.is_rule]
    return by_worth(kept)


def bears_on_choices(turn: Turn) -> bool:
    return any(saying.is_choice or saying.revises for saying in sayings(turn))


def rulings(turns: Sequence[Turn], in_force: Sequence[Fact]) -> tuple[list[Fact], list[Fact]]:
    """The sentences in which the user gave a rule or a choice: those in force, and the others."""
    texts = "\n".join(fact.text for fact in in_force)
    held: list[Fact] = []
    overturned: list[Fact] = []
    for turn in turns:
        for saying in sayings(turn):
            if saying.is_rule or saying.is_choice:
                is_held = " ".join(saying.text.split())[:_QUESTION_CHARS] in texts
                (held if is_held else overturned).append(Fact(saying.text, turn.ref))
    return held, overturned


def _swaps(later: Saying, earlier: Saying) -> bool:
    """A bare "use Y instead" can only be about what was chosen in the turn before."""
    is_bare = " instead " in later.said and " instead of " not in later.said
    return (
        is_bare and " for " not in later.said and " use " in later.said and " use " in earlier.said
    )


def _made_in(turn: Turn) -> Iterator[_Decision]:
    for saying, following in zip(said := sayings(turn), [*said[1:], None]):
        if turn.author if saying.is_rule else saying.is_choice:
            reason = following.text if following and following.text.startswith(cues.LEANING) else ""
            yield _Decision(f"{saying.text} {reason}", 1.3, saying)
    for at, event in enumerate(turn.events):
        if event.kind == Kind.PLAN:
            outline = prompts.outline(event.text)
            yield _about(outline.partition(" — ")[0], f"Approved plan: {outline}", 1.5)
        elif event.kind == Kind.ANSWER:
            yield from _answered(event, turn.events[at + 1 : at + 3])
    report = replies.closing(turn)
    if any(map(report.lower().__contains__, cues.CHOSE)):
        for text, *_ in replies.statements(report):
            if any(map(text.lower().__contains__, cues.CHOSE)):
                yield _about(text, f"The agent: {text}", 0.9)


def _answered(event: Event, following: Sequence[Event]) -> Iterator[_Decision]:
    question = _question(event.detail)
    answer = prompts.gist(event.text, _ANSWER_CHARS).removesuffix(" (Recommended)")
    is_consent = cues.ASSENT(cues.spoken(answer[:5])) and prompts.substance(answer) < 2
    if not (is_consent and any(step.status == Status.FAILED for step in following)):
        yield _about(
            f"{question} {answer}", f"{question} → {answer}", 0.7 if is_consent else 1.0, question
        )


def _about(matter: str, text: str, worth: float, question: str = "") -> _Decision:
    return _Decision(text, worth, Saying(text, "", "", subject(matter)), subject(question))


def _question(asked: str) -> str:
    """Whole if it is short, and otherwise the sentence that asks."""
    parts = prose.split(" ".join(asked.split())) if len(asked) > _QUESTION_CHARS else []
    return prose.clipped(next(filter(prose.is_question, parts), asked), _QUESTION_CHARS)
