"""What each session was for and how it ended."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from recall_memory.base.turn import By, Kind, Turn
from recall_memory.language import prompts, prose, replies
from recall_memory.memory import sentences

_MOST_OUTLINES = 150
_PROMPTS_OF_A_DISCUSSION = 3
_ACTIONS_OF_AN_INQUIRY = 12
_QUICK_QUESTION_CHARS = 80
_LINE_CHARS = 130
_OPENING_CHARS = 1000  # Of a closing reply, which gives its outcome first.
_RESULTS = (Kind.CHANGED, Kind.COMMIT, Kind.PULL_REQUEST, Kind.PLAN)
_ACTIONS = (Kind.COMMAND, Kind.READ, Kind.TASK, Kind.TASKS)


class Outline(NamedTuple):
    session: str
    author: str
    began: str = ""
    latest: str = ""  # When its last turn began.
    turns: int = 0
    branch: str = ""  # That of its last turn.
    branches: tuple[str, ...] = ()
    prompters: tuple[str, ...] = ()
    title: str = ""
    title_ref: str = ""
    is_title_final: bool = False
    outcome: str = ""
    outcome_ref: str = ""
    has_results: bool = False
    actions: int = 0
    requests: float = 0

    @classmethod
    def from_json(cls, row: list[Any]) -> Outline:
        return cls._make(row)

    @property
    def key(self) -> tuple[str, str]:
        return self.session, self.author

    @property
    def is_scripted(self) -> bool:
        return By.SCRIPT in self.prompters and By.PERSON not in self.prompters

    @property
    def has_substance(self) -> bool:
        """Whether it was more than a passing question."""
        is_inquiry = self.actions >= _ACTIONS_OF_AN_INQUIRY
        return self.has_results or is_inquiry or self.requests >= _PROMPTS_OF_A_DISCUSSION


class Outlines(dict[tuple[str, str], Outline]):
    """The recent sessions, least recently active first."""

    def of(self, turn: Turn) -> Outline:
        return self.get((turn.session, turn.author)) or Outline(turn.session, turn.author)

    def add(self, turn: Turn) -> None:
        outline = _extended(self.of(turn), turn)
        self.pop(outline.key, None)
        self[outline.key] = outline
        if len(self) > _MOST_OUTLINES:
            del self[self._least_needed().key]

    def _least_needed(self) -> Outline:
        """A branch's latest work stays longest, because it leads when the branch is taken up."""
        latest = {o.branch: o for o in self.values() if o.has_substance and not o.is_scripted}
        older = list(self.values())[: _MOST_OUTLINES * 2 // 3]
        return next((o for o in older if latest.get(o.branch) is not o), older[0])


def of_turns(turns: Iterable[Turn]) -> Outline:
    """Outline one session from its turns, oldest first, whether or not memory still holds it."""
    outline = Outline("", "")
    for turn in turns:
        if turn.events and not turn.undone:
            outline = _extended(outline._replace(session=turn.session, author=turn.author), turn)
    return outline


def is_real_work(turns: Iterable[Turn]) -> bool:
    """Say whether any session among these turns is more than a question or a scripted run."""
    outlines = Outlines()
    for turn in turns:
        if not turn.undone:
            outlines.add(turn)
    return any(outline.has_substance and not outline.is_scripted for outline in outlines.values())


def _extended(outline: Outline, turn: Turn) -> Outline:
    if not outline.is_title_final:
        outline = _titled(outline, turn)
    opening = replies.statements(replies.closing(turn)[:_OPENING_CHARS])[:2]
    return outline._replace(
        began=outline.began or turn.time,
        latest=turn.time,
        turns=outline.turns + 1,
        branch=turn.branch,
        branches=tuple(sorted({*outline.branches, turn.branch})),
        prompters=tuple(sorted({*outline.prompters, turn.by})),
        outcome=prose.clipped(prose.joined(sentence.text for sentence in opening), _LINE_CHARS),
        outcome_ref=turn.ref,
        has_results=outline.has_results or bool(turn.of(*_RESULTS)),
        actions=outline.actions + len(turn.of(*_ACTIONS)),
        requests=outline.requests + sum(map(_weight, prompts.of(turn))),
    )


def _titled(outline: Outline, turn: Turn) -> Outline:
    """The title is the first real request or plan, less what a later turn may take back."""
    revocable = {s.text for s in sentences.of(turn) if s.outlasts_session or s.is_choice}
    candidates = [
        (prompts.gist(prompt, _LINE_CHARS, revocable), prompts.is_request(prompt))
        for prompt in prompts.of(turn)
    ]
    candidates += [(prompts.outline(plan.text), True) for plan in turn.of(Kind.PLAN)]
    for title, is_final in candidates:
        if title and not outline.is_title_final and (is_final or not outline.title):
            title = prose.clipped(title, _LINE_CHARS)
            outline = outline._replace(title=title, title_ref=turn.ref, is_title_final=is_final)
    return outline


def _weight(prompt: str) -> float:
    """A quick question is half a request, and "thanks" or "and the other?" is none."""
    if not prompts.is_request(prompt):
        return 0
    return 0.5 if len(prompt) <= _QUICK_QUESTION_CHARS and prose.is_question(prompt) else 1
