"""The life of a lesson: it is learnt, gains weight and ends."""

from __future__ import annotations

from recall_memory.base.text import counted
from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.language import complaints
from recall_memory.language.calls import Call, calls
from recall_memory.memory import accounts, remedies, troubles
from recall_memory.memory.item import Item, ItemKind, State
from recall_memory.memory.lessons import Lesson, Way
from recall_memory.memory.state import Memory
from recall_memory.memory.troubles import Remedy, Trouble

_FOLLOWED = (Kind.COMMAND, Kind.FAILURE, Kind.CHANGED, Kind.REPLY)
_MOST_TROUBLES = 8
_MOST_SESSIONS = 20
_WORDS_OF_A_FULL_MESSAGE = 7
_MOST_WEIGHT = 3.0


def learn_from(memory: Memory, turn: Turn) -> None:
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
        progress = troubles.follow(trouble, event, later)
        if progress.remedy and progress.failed:
            _learn(memory, turn, trouble, progress.failed, progress.remedy)
        if progress.trouble:
            left.append(progress.trouble)
    return left


def _note_failure(memory: Memory, turn: Turn, own: list[Trouble], event: Event) -> list[Trouble]:
    """Count the failure, end the lessons whose remedy it is, and return the open troubles."""
    repeated = [trouble for trouble in own if complaints.recurs(trouble.words, event.detail)]
    ran = calls(event.text)
    tried = [call.form for call in ran]
    tried += [step.form for trouble in repeated for step in trouble.steps]
    for item in _standing(memory):
        lesson = Lesson(**item.details)
        has_remedy = bool(lesson.working) and set(lesson.working) <= set(tried)
        if lesson.way == Way.FOLDER:
            has_remedy = any(_applies_remedy(lesson, call) for call in ran)
        if not complaints.recurs(lesson.words, event.detail):
            if has_remedy and _blames_remedy(lesson, event.detail):
                memory.end(item, turn)
        elif has_remedy:
            memory.end(item, turn)
        elif all(word in event.text for word in lesson.needs):
            sessions = list(dict.fromkeys([*lesson.failed_in, turn.session]))[-2:]
            _update(memory, item, lesson._replace(failures=lesson.failures + 1, failed_in=sessions))
    new = troubles.trouble_in(event, turn.session)
    others = [trouble for trouble in own if trouble not in repeated]
    return [*others, new][-_MOST_TROUBLES:] if new else own


def _blames_remedy(lesson: Lesson, output: str) -> bool:
    """A remedy that only lets a test run and fail has not failed. One that is gone has."""
    complaint = complaints.complaint_in(output)
    if not complaint or not complaint.is_setup or lesson.way == Way.FOLDER:
        return False
    named = complaints.words_of(complaint.line)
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


def _applies_remedy(lesson: Lesson, call: Call) -> bool:
    if lesson.way == Way.FOLDER:
        return call.action == lesson.action and call.folder.endswith(lesson.marks[0])
    return call.form in lesson.working[-1:]


def _was_unaided(memory: Memory, turn: Turn, lesson: Lesson) -> bool:
    """Tell whether the failing form passed unaided. A shell may stay where `cd` left it."""
    if lesson.way != Way.FOLDER:
        return True
    return turn.session not in memory.moved_shells and not turn.folder.endswith(lesson.marks[0])


def _learn(memory: Memory, turn: Turn, trouble: Trouble, failed: Call, remedy: Remedy) -> None:
    lesson = _lesson(memory, turn, trouble, failed, remedy)
    for item in list(memory.items.values()):
        if item.kind != ItemKind.LESSON or item.state == State.ENDED or not item.details:
            continue
        known = Lesson(**item.details)
        if known.needs != lesson.needs or not complaints.is_same(known.words, lesson.words):
            continue
        if item.state == State.DROPPED or item.confirmed or remedy.way == Way.NONE:
            return
        if known.way == lesson.way and (set(known.marks) & set(lesson.marks) or not known.marks):
            _update(memory, item, _worked(known, turn))
            return
        if known.action == lesson.action or known.way == Way.NONE:
            memory.end(item, turn)  # The later remedy is the likelier to work today.
        lesson = lesson._replace(failures=known.failures, failed_in=known.failed_in)
    # An edit seldom helps twice, and must not crowd out what does.
    state = State.SUGGESTED if remedy.way in (Way.EDIT, Way.NONE) else State.IN_FORCE
    item = memory.open(turn, ItemKind.LESSON, lesson.account, lesson._asdict(), state=state)
    _update(memory, item._replace(scripted=False, proved=False), lesson)


def _lesson(memory: Memory, turn: Turn, trouble: Trouble, failed: Call, remedy: Remedy) -> Lesson:
    marks = [word for call in remedy.calls for word in remedies.added(failed, call)]
    if remedy.way == Way.FOLDER:
        marks = [remedy.calls[0].folder.rpartition("/")[2]]
    return Lesson(
        account=accounts.written(failed, trouble.complaint, remedy, turn.folder),
        words=trouble.words,
        needs=_needs(trouble, failed),
        shape=_shape(trouble.complaint.line, failed, remedy),
        failing=failed.form,
        action=failed.action,
        programs=[call.program for call in (failed, *remedy.calls)],
        way=remedy.way,
        working=[call.form for call in remedy.calls],
        marks=marks,
        failures=1,
        successes=int(remedy.way != Way.NONE),
        failed_in=[turn.session],
        worked_in=turn.session,
        at=memory.working_turns,
    )


def _needs(trouble: Trouble, failed: Call) -> list[str]:
    """The less a line says by itself, the more alike two calls must be."""
    if trouble.subject:
        return [failed.program, *trouble.subject.partition("://")[2].split("/")[:1]]
    if trouble.complaint.names_its_subject:
        return []
    if trouble.complaint.is_vague:
        return [word for word in failed.words if "…" not in word]
    return failed.action[:1] if len(trouble.words) >= _WORDS_OF_A_FULL_MESSAGE else failed.action


def _shape(line: str, failed: Call, remedy: Remedy) -> list[str]:
    """Return the line's words without what it quotes, if the remedy would serve for any such."""
    if remedy.way != Way.COMMAND or len(remedy.calls) > 1:
        return []
    is_general = sorted(remedy.calls[0].words[1:]) == sorted(failed.words[1:])
    return complaints.words_of(complaints.without_names(line)) if is_general else []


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
