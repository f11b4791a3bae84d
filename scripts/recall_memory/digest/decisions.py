"""What the user decided: answers to the agent's questions, approved plans and stated choices."""

from collections.abc import Iterator, Sequence

from recall_memory.digest import cues, prompts, prose, rules
from recall_memory.digest.fact import Fact, by_worth
from recall_memory.digest.rules import Saying
from recall_memory.digest.terms import subject
from recall_memory.turn import Kind, Turn

_QUESTION_CHARS = 130
_DECISION_CHARS = 260
_COMPARED = 60  # The newest decisions. Older ones would not fit in any digest.


def decisions(turns: Sequence[Turn]) -> list[Fact]:
    """A later decision on the same matter replaces the earlier one."""
    kept: list[Fact] = []
    later: list[Saying] = []
    for turn in reversed(turns):
        if turn.undone or len(kept) >= _COMPARED:
            continue
        made = list(_made_in(turn))
        for place, (text, worth, saying) in reversed(list(enumerate(made))):
            if not any(other.overrides(saying) for other in later[-_COMPARED:]):
                kept.append(Fact(text, turn.ref, worth / (1 + len(kept) / 8), place))
        later += [saying for _, _, saying in made]
        later += [saying for saying in rules.sayings(turn) if saying.revises]
    return by_worth(kept)


def _made_in(turn: Turn) -> Iterator[tuple[str, float, Saying]]:
    for saying in rules.sayings(turn):
        is_choice = cues.CHOICE(saying.said) and not prose.is_question(saying.text)
        if (turn.author if saying.is_rule else is_choice) and len(saying.about) > 1:
            yield prose.clipped(saying.text, _DECISION_CHARS), 1.3, saying
    for event in turn.of(Kind.ANSWER, Kind.PLAN):
        if event.kind == Kind.PLAN:
            text = f"Approved plan: {prose.clipped(prompts.outline(event.text), _DECISION_CHARS)}"
            matter, worth = text.partition(" — ")[0], 1.5
        else:
            matter = _question(event.detail)
            answer = prompts.gist(event.text, _DECISION_CHARS).removesuffix(" (Recommended)")
            is_consent = cues.ASSENT(cues.spoken(answer[:5])) and prompts.substance(answer) < 2
            text, worth = f"{matter} → {answer}", 0.4 if is_consent else 1.0
        yield text, worth, Saying(text, turn.ref, "", subject(matter))


def _question(asked: str) -> str:
    """Whole if it is short, and otherwise the sentence that asks."""
    parts = prose.split(" ".join(asked.split())) if len(asked) > _QUESTION_CHARS else []
    return prose.clipped(next(filter(prose.is_question, parts), asked), _QUESTION_CHARS)
