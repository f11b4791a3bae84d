"""What was decided: answers to the agent's questions, approved plans and stated choices."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.briefing.fact import Fact, by_worth
from recall_memory.briefing.memo import remembered
from recall_memory.language import cues, prompts, prose, replies
from recall_memory.language.terms import subject
from recall_memory.memory import revisions
from recall_memory.memory.sayings import Saying, sayings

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
    said_later: dict[str, list[Saying]] = {}
    answered: set[frozenset[str]] = set()
    unlisted: set[Saying] = set()  # "Replace X with Y" is a decision only if X was one.
    following: list[Saying] = []
    for turn in reversed(turns):
        if len(kept) >= _COMPARED:
            break
        if turn.undone:
            continue
        made = list(_made_in(turn))
        if not (made or sayings(turn)):
            following = []
            continue
        later = said_later.setdefault(turn.author, [])
        for place, (text, worth, saying, question) in reversed(list(enumerate(made))):
            enders = _enders(saying, later, following)
            for ender in filter(unlisted.__contains__, enders):
                unlisted.remove(ender)
                kept.append(_fact(ender.text, ender.ref, worth, len(kept), 0))
            if not (enders or question in answered):
                kept.append(_fact(text, turn.ref, worth, len(kept), place))
        revising = [s for s in sayings(turn) if s.revises or s.outlasts_session]
        unlisted.update(
            s for s in revising if _only_rejects(s) and not _enders(s, later, following)
        )
        following = [decision.saying for decision in made]
        answered.update(decision.question for decision in made if len(decision.question) > 1)
        later += dict.fromkeys(following + revising)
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
            if saying.outlasts_session or saying.is_choice:
                is_held = " ".join(saying.text.split())[:_QUESTION_CHARS] in texts
                (held if is_held else overturned).append(Fact(saying.text, turn.ref))
    return held, overturned


def _fact(text: str, ref: str, worth: float, age: int, place: int) -> Fact:
    return Fact(prose.clipped(text, _DECISION_CHARS), ref, worth / (1 + age / 8), place)


def _enders(saying: Saying, later: list[Saying], following: list[Saying]) -> list[Saying]:
    """What overturns it, of all that was said later and what the next turn decided."""
    related = (other for other in later[-_COMPARED:] if not other.about.isdisjoint(saying.about))
    overriding = [other for other in related if revisions.overrides(other, saying)]
    return overriding + [other for other in following if revisions.swaps(other, saying)]


def _only_rejects(saying: Saying) -> bool:
    return not (saying.is_choice or saying.is_rule) and cues.REJECTING(saying.said)


def _made_in(turn: Turn) -> Iterator[_Decision]:
    for saying, following in zip(said := sayings(turn), [*said[1:], None]):
        if turn.author if saying.outlasts_session else saying.is_choice:
            reason = following.text if following and following.text.startswith(cues.LEANING) else ""
            yield _Decision(f"{saying.text} {reason}", 1.3, saying)
    for at, event in enumerate(turn.events):
        if event.kind == Kind.PLAN:
            outline = prompts.outline(event.text)
            yield _about(outline.partition(" — ")[0], f"Approved plan: {outline}", 1.5)
        elif event.kind == Kind.ANSWER:
            yield from _answered(event, turn.events[at + 1 : at + 3])
    for text in _agents_choices(replies.closing(turn)):
        yield _about(text, f"The agent: {text}", 0.9)


@remembered
def _agents_choices(report: str) -> list[str]:
    def tells_of_one(text: str) -> bool:
        return any(map(text.lower().__contains__, cues.CHOSE))

    said = replies.statements(report) if tells_of_one(report) else []
    return [text for text, *_ in said if tells_of_one(text)]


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
