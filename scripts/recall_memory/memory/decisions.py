"""What was decided. A stated choice lasts; an answer or a plan ends with the work it was for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.language import cues, prompts, prose, replies, rivals
from recall_memory.language.terms import subject
from recall_memory.memory import context, revisions, sentences, stance
from recall_memory.memory.item import Item, ItemKind, Scope
from recall_memory.memory.sentences import UserSentence
from recall_memory.memory.state import Memory

_DECISION_CHARS = 400
_SUBJECT_TERMS = 3  # With fewer, a question and its answer do not say what they are about.
_NEW_BRANCH = r"\bgit (?:checkout -[bB]|switch -[cC]|branch -[mM](?: \S+(?= \w))?) ([\w./-]+)"


class _Decision(NamedTuple):
    text: str
    weight: float
    sentence: UserSentence  # What later decisions are compared with.
    question: frozenset[str] = frozenset()  # The terms of the question that it answers.
    for_work: bool = False  # It ends when the work in hand is committed, or its branch is left.


def fold_in(memory: Memory, turn: Turn) -> None:
    """Open what this turn decides, and end what it overrules or completes."""
    _end_with_branch(memory, turn)
    typed = sentences.of(turn)
    for sentence in typed:
        _take_in(memory, turn, sentence)
    for at, event in enumerate(turn.events):
        if event.kind == Kind.PLAN:
            _decide(memory, turn, _planned(event))
        elif event.kind == Kind.ANSWER and not _is_remembered(event, typed):
            for decision in _answered(event, turn.events[at + 1 :]):
                _decide(memory, turn, decision)
        elif event.kind == Kind.COMMIT:
            for item in _in_hand(memory, turn):
                memory.end(item, turn)
        elif event.kind == Kind.COMMAND and event.status == Status.OK:
            _follow_new_branch(memory, turn, event.text)
    for decision in _agents_choices(turn):
        _decide(memory, turn, decision)


def _take_in(memory: Memory, turn: Turn, sentence: UserSentence) -> None:
    # A teammate's rule is, to this user, something that the teammate decided.
    if sentence.is_choice or (turn.author and sentence.outlasts_session):
        question = subject(context.question(sentence.question))
        text = context.with_reason(sentence)
        for_work = bool(sentence.question) and not cues.REASON(sentence.wording)
        _decide(memory, turn, _Decision(text, 1.3, sentence, question, for_work))
    elif sentence.revises or sentence.outlasts_session or revisions.is_move(sentence):
        for item in _overruled(memory, turn, _Decision("", 0, sentence)):
            _take_back(memory, item, turn)
            # "Replace X with Y" is a decision only if X was one.
            earlier = UserSentence.from_details(item.details)
            if not sentence.outlasts_session and revisions.offers_another(sentence, earlier):
                text = context.with_reason(sentence)
                _open(memory, turn, _in_place_of(item, _Decision(text, item.weight, sentence)))


def _decide(memory: Memory, turn: Turn, decision: _Decision) -> None:
    for item in _overruled(memory, turn, decision):
        _take_back(memory, item, turn)
        decision = _in_place_of(item, decision)
    rules = memory.revisable(ItemKind.RULE, turn, decision.sentence.terms)
    if not any((rule.ref, rule.quote) == (turn.ref, decision.sentence.text) for rule in rules):
        _open(memory, turn, decision)


def _in_place_of(item: Item, decision: _Decision) -> _Decision:
    """A choice that does not say what it is for serves the purpose of the one that it replaces."""
    sentence = decision.sentence
    purpose = context.purpose_of(item.text) if stance.of(item.details["wording"]).purpose else ""
    said, matter = stance.of(sentence.wording), sentences.topic(purpose)
    if not matter or not said.picked or said.purpose or decision.question or matter & said.offered:
        return decision
    wording = sentences.wording_of(f"{sentence.text} ({purpose})")
    sentence = sentence._replace(wording=wording, terms=sentence.terms | matter)
    return decision._replace(text=f"{decision.text} ({purpose})", sentence=sentence)


def _take_back(memory: Memory, item: Item, turn: Turn) -> None:
    """Mark it, since an answer or a plan also ends by being carried out."""
    memory.end(memory.change(item, details={**item.details, "overruled": True}), turn)


def _open(memory: Memory, turn: Turn, decision: _Decision) -> None:
    details = {**decision.sentence.as_details(), "question": sorted(decision.question)}
    details["terms"] = sorted(decision.sentence.terms | decision.question)
    is_for_branch = decision.for_work or decision.sentence.scope == Scope.BRANCH
    memory.open(
        turn,
        ItemKind.DECISION,
        prose.clipped(decision.text, _DECISION_CHARS),
        {**details, "for_work": decision.for_work, "folder": turn.folder},
        weight=decision.weight,
        quote=decision.sentence.text,
        scope=Scope.BRANCH if is_for_branch else Scope.PROJECT,
    )


def _overruled(memory: Memory, turn: Turn, new: _Decision) -> list[Item]:
    terms = new.sentence.terms | rivals.of(new.sentence.terms) | new.question
    about = None if revisions.is_bare_swap(new.sentence) else terms
    found = []
    for item in memory.revisable(ItemKind.DECISION, turn, about):
        earlier = UserSentence.from_details(item.details)
        is_asked_again = len(new.question) > 1 and new.question == set(item.details["question"])
        is_swap = item.ref == memory.last_ref and revisions.swaps(new.sentence, earlier)
        is_revised = item.ref != turn.ref and revisions.supersedes(new.sentence, earlier)
        if is_asked_again or is_swap or is_revised:
            found.append(item)
    return _on_one_matter(found, new.sentence)


def _on_one_matter(overruled: list[Item], sentence: UserSentence) -> list[Item]:
    """Of choices for different purposes, a bare "let's use Y" replaces only the latest."""
    said = stance.of(sentence.wording)
    if not said.picked or said.purpose or said.rejected:
        return overruled
    purposes = [sentences.topic(stance.of(item.details["wording"]).purpose) for item in overruled]
    return [item for item, its in zip(overruled, purposes) if not its or its == purposes[-1]]


def _for_work(memory: Memory, turn: Turn) -> list[Item]:
    return [
        item
        for item in memory.of_kind(ItemKind.DECISION)
        if item.stands and item.details["for_work"] and item.author == turn.author
    ]


def _in_hand(memory: Memory, turn: Turn) -> list[Item]:
    """Return the answers and plans that this turn is working on."""
    found = _for_work(memory, turn)
    return [item for item in found if item.session == turn.session or item.branch == turn.branch]


def _end_with_branch(memory: Memory, turn: Turn) -> None:
    """A turn in another worktree does not show that a branch was left."""
    for item in _for_work(memory, turn):
        is_same_place = item.session == turn.session or item.details["folder"] == turn.folder
        if is_same_place and item.branch and turn.branch not in ("", item.branch):
            memory.end(item, turn)


def _follow_new_branch(memory: Memory, turn: Turn, command: str) -> None:
    """Uncommitted work goes with a branch that is made or renamed for it."""
    if made := re.search(_NEW_BRANCH, command):
        for item in _in_hand(memory, turn):
            memory.change(item, branch=made[1])


def _planned(plan: Event) -> _Decision:
    outline = prompts.outline(plan.text)
    title = outline.partition(" — ")[0]
    return _Decision(f"Approved plan: {outline}", 1.5, _about(title), for_work=True)


def _is_remembered(answer: Event, typed: Sequence[UserSentence]) -> bool:
    """Say whether a typed answer has already given a choice or a rule."""
    return any(s.question == answer.detail and (s.is_choice or s.outlasts_session) for s in typed)


def _answered(event: Event, following: Sequence[Event]) -> Iterator[_Decision]:
    text, wording = context.answered(event), cues.normalized(event.text)
    is_consent = cues.ASSENT(cues.normalized(event.text[:5]))
    # Leave to take one step is never a standing permission.
    is_permission = cues.STEPS(cues.normalized(text) if is_consent else wording)
    has_failed = is_consent and any(step.status == Status.FAILED for step in following[:2])
    is_suggested = event.status == Status.PICKED and cues.LASTING(wording)
    if not (is_permission or has_failed or is_suggested) and len(subject(text)) >= _SUBJECT_TERMS:
        question = subject(context.question(event.detail))
        yield _Decision(text, 0.7 if is_consent else 1.0, _about(text), question, for_work=True)


def _agents_choices(turn: Turn) -> Iterator[_Decision]:
    report = replies.closing(turn)
    if _tells_of_a_choice(report):
        for text in (statement.text for statement in replies.statements(report)):
            if _tells_of_a_choice(text):
                for_work = not cues.REASON(cues.normalized(text))
                yield _Decision(f"The agent: {text}", 0.9, _about(text), for_work=for_work)


def _tells_of_a_choice(text: str) -> bool:
    lowered = text.lower()
    return any(phrase in lowered for phrase in cues.CHOSE)


def _about(matter: str) -> UserSentence:
    """Stand in for a sentence, where the user typed none."""
    return UserSentence("", "", subject(matter))
