"""The life of a lesson: it is learnt, gains weight and ends."""

from __future__ import annotations

from recall_memory.base.text import counted
from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.language import complaints, signatures
from recall_memory.language.calls import Call, calls
from recall_memory.memory import accounts, drafting, following, recognition, troubles
from recall_memory.memory.following import Remedy
from recall_memory.memory.item import Item, ItemKind, State
from recall_memory.memory.lessons import Lesson, Way
from recall_memory.memory.state import Memory
from recall_memory.memory.troubles import Trouble

_FOLLOWED = (Kind.COMMAND, Kind.FAILURE, Kind.CHANGED, Kind.REPLY)
_MOST_TROUBLES = 8
_MOST_SESSIONS = 20
_MOST_WEIGHT = 3.0


def fold_in(memory: Memory, turn: Turn) -> None:
    """Learn from the user's own turns. What fails on a teammate's machine says little here."""
    if not turn.author and (memory.troubles or turn.of(Kind.COMMAND, Kind.FAILURE)):
        _learn_from(memory, turn)


def _learn_from(memory: Memory, turn: Turn) -> None:
    """Weigh the known lessons against this turn, and learn from the failures that it solves."""
    open_troubles = [Trouble.from_json(saved) for saved in memory.troubles]
    own = [trouble for trouble in open_troubles if trouble.session == turn.session]
    events = turn.of(*_FOLLOWED)
    ran = " ".join(event.text for event in turn.of(Kind.COMMAND))
    concerned = _concerned(memory, ran)
    for at, event in enumerate(events):
        if own:
            own = _followed(memory, turn, own, event, events[at + 1 : at + 3])
            concerned = _concerned(memory, ran)
        if troubles.has_failed(event):
            own = _note_failure(memory, turn, own, event)
        elif event.kind == Kind.COMMAND and event.status == Status.OK:
            _note_pass(memory, turn, event, concerned)
    for trouble in own:
        if remedy := following.as_explained(trouble):
            _learn(memory, turn, trouble, remedy)
    others = [trouble for trouble in open_troubles if trouble.session != turn.session]
    memory.troubles = [*others, *own][-_MOST_TROUBLES:]


def _concerned(memory: Memory, ran: str) -> list[str]:
    """Return the ids of the lessons that a passing command in `ran` could confirm or end."""
    return [
        item.id
        for item in _standing(memory)
        if item.details["way"] not in (Way.STEP, Way.EDIT)
        and any(program in ran for program in item.details["programs"])
    ]


def _followed(
    memory: Memory, turn: Turn, own: list[Trouble], event: Event, later: list[Event]
) -> list[Trouble]:
    left = []
    for trouble in own:
        progress = following.follow(trouble, event, later)
        if progress.remedy:
            _learn(memory, turn, trouble, progress.remedy)
        if progress.trouble:
            left.append(progress.trouble)
    return left


def _note_failure(memory: Memory, turn: Turn, own: list[Trouble], event: Event) -> list[Trouble]:
    """Count the failure, end the lessons whose remedy it is, and return the open troubles."""
    repeated = [trouble for trouble in own if signatures.recurs(trouble.words, event.detail)]
    ran = calls(event.text)
    tried = [call.form for call in ran]
    tried += [step.form for trouble in repeated for step in trouble.steps]
    for item in _standing(memory):
        lesson = Lesson(**item.details)
        has_remedy = bool(lesson.working) and set(lesson.working) <= set(tried)
        if lesson.way == Way.FOLDER:
            has_remedy = any(_applies_remedy(lesson, call) for call in ran)
        is_again = signatures.recurs(lesson.words, event.detail)
        was_a_wrong_guess = is_again and bool(repeated) and lesson.way == Way.SAID
        if was_a_wrong_guess or (has_remedy and (is_again or _blames_remedy(lesson, event.detail))):
            memory.end(item, turn)
        elif _is_met(lesson, event):
            sessions = list(dict.fromkeys([*lesson.failed_in, turn.session]))[-2:]
            _update(memory, item, lesson._replace(failures=lesson.failures + 1, failed_in=sessions))
    new = troubles.trouble_in(event, turn)
    others = [trouble for trouble in own if trouble not in repeated]
    return [*others, new][-_MOST_TROUBLES:] if new else own


def _is_met(lesson: Lesson, event: Event) -> bool:
    if recognition.is_met(lesson.words, lesson.needs, event.text, event.detail):
        return True
    is_alike = signatures.resembles(lesson.shape, event.detail)
    return is_alike and set(recognition.tokens(event.text)).issuperset(lesson.shape_needs)


def _blames_remedy(lesson: Lesson, output: str) -> bool:
    """A remedy that only lets a test run and fail has not failed. One that is gone has."""
    complaint = complaints.complaint_in(output)
    if not complaint or not complaint.is_setup or lesson.way == Way.FOLDER:
        return False
    named = signatures.words_of(complaint.line)
    return any(mark.lower().lstrip("-") in named for mark in lesson.marks)


def _note_pass(memory: Memory, turn: Turn, event: Event, concerned: list[str]) -> None:
    if "cd " in event.text and turn.session not in memory.moved_shells:
        memory.moved_shells = [*memory.moved_shells, turn.session][-_MOST_SESSIONS:]
    if not concerned or troubles.hides_outcome(event):
        return
    ran = calls(event.text)
    for item in filter(None, map(memory.items.get, concerned)):
        lesson = Lesson(**item.details)
        if not item.stands:
            continue
        if any(_applies_remedy(lesson, call) for call in ran):
            if lesson.worked_in != turn.session:
                _update(memory, item, _worked(lesson, turn))
        elif lesson.failing in (call.form for call in ran) and _was_unaided(memory, turn, lesson):
            memory.end(item, turn)
        elif moved := [call for call in ran if _is_in_other_folder(lesson, call)]:
            account = accounts.with_other_folder(lesson.account, moved[-1], turn.folder)
            if account != lesson.account:
                _update(memory, item, lesson._replace(account=account))


def _is_in_other_folder(lesson: Lesson, call: Call) -> bool:
    """A folder below the lesson's own is no other module."""
    if lesson.way != Way.FOLDER or call.program != lesson.programs[0] or not call.folder:
        return False
    return f"/{lesson.marks[0]}/" not in f"/{call.folder}/"


def _applies_remedy(lesson: Lesson, call: Call) -> bool:
    if lesson.way == Way.FOLDER:
        return call.action == lesson.action and call.folder.endswith(lesson.marks[0])
    return call.form in lesson.working[-1:]


def _was_unaided(memory: Memory, turn: Turn, lesson: Lesson) -> bool:
    """Tell whether the failing form passed unaided. A shell may stay where `cd` left it."""
    if lesson.way != Way.FOLDER:
        return True
    return turn.session not in memory.moved_shells and not turn.folder.endswith(lesson.marks[0])


def _learn(memory: Memory, turn: Turn, trouble: Trouble, remedy: Remedy) -> None:
    lesson = drafting.lesson_from(trouble, remedy, turn, memory.working_turns)
    for item in list(memory.items.values()):
        if item.kind != ItemKind.LESSON or item.state == State.ENDED or not item.details:
            continue
        known = Lesson(**item.details)
        if not _is_same_failure(known, lesson):
            continue
        if item.state == State.DROPPED or item.confirmed or remedy.way in Way.UNPROVED:
            return
        if known.way == lesson.way and (set(known.marks) & set(lesson.marks) or not known.marks):
            _update(memory, item, _worked(known, turn))
            return
        if known.action == lesson.action or known.way in Way.UNPROVED:
            memory.end(item, turn)  # The later remedy is the likelier to work today.
        lesson = lesson._replace(failures=known.failures, failed_in=known.failed_in)
    # An edit seldom helps twice, and must not crowd out what does.
    state = State.SUGGESTED if remedy.way in (Way.EDIT, *Way.UNPROVED) else State.IN_FORCE
    item = memory.open(turn, ItemKind.LESSON, lesson.account, lesson._asdict(), state=state)
    _update(memory, item._replace(scripted=False, proved=False), lesson)


def _is_same_failure(known: Lesson, new: Lesson) -> bool:
    if known.needs == new.needs and signatures.is_same(known.words, new.words):
        return True
    is_alike = (known.shape, known.shape_needs, known.way) == (new.shape, new.shape_needs, new.way)
    return bool(known.shape) and is_alike and known.marks == new.marks


def _worked(lesson: Lesson, turn: Turn) -> Lesson:
    return lesson._replace(successes=lesson.successes + 1, worked_in=turn.session)


def _update(memory: Memory, item: Item, lesson: Lesson) -> None:
    text = lesson.account
    if lesson.failures > 1 or lesson.successes > 1:
        failed, worked = counted(lesson.failures, "time"), counted(lesson.successes, "time")
        text += f" (Failed {failed}, got round {worked}.)"
    details = lesson._replace(at=memory.working_turns)._asdict()
    weight = min(1 + (lesson.successes - 1) / 2, _MOST_WEIGHT)
    state = State.IN_FORCE if lesson.successes > 1 else item.state
    memory.change(item, text=text, details=details, weight=weight, state=state)


def _standing(memory: Memory) -> list[Item]:
    return [item for item in memory.of_kind(ItemKind.LESSON) if item.stands]
