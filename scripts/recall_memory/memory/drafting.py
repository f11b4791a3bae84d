"""Makes a lesson of a failure and its remedy: above all, what is to count as the same again."""

from __future__ import annotations

import re

from recall_memory.base.turn import Turn
from recall_memory.language import signatures
from recall_memory.language.calls import Call, added
from recall_memory.language.complaints import Cause
from recall_memory.memory import accounts, explanations, preparations, safeguards
from recall_memory.memory.following import Remedy
from recall_memory.memory.lessons import Lesson, Way
from recall_memory.memory.recognition import tokens
from recall_memory.memory.troubles import Trouble

_WORDS_OF_A_FULL_MESSAGE = 7
_FILE_AT_FAULT = r"([\w.-]+\.\w+)[:(]\d"


def lesson_from(trouble: Trouble, remedy: Remedy, turn: Turn, working_turns: int) -> Lesson:
    failed = remedy.failed
    marks = [word for call in remedy.calls for word in added(failed, call)]
    if remedy.way == Way.FOLDER:
        marks = [remedy.calls[0].folder.rpartition("/")[2]]
    shape = _shape(trouble, remedy)
    is_advice = remedy.way == Way.COMMAND and _is_safe(remedy)
    return Lesson(
        account=accounts.written(trouble.complaint, remedy, turn.folder),
        reason=trouble.finding if is_advice else "",
        words=trouble.words,
        needs=_needs(trouble, remedy),
        shape=shape,
        shape_needs=_shape_needs(trouble, remedy, shape),
        failing="" if _may_pass_anyway(remedy) else failed.form,
        action=tokens(" ".join(failed.action)),
        programs=[call.program for call in (failed, *remedy.calls)],
        way=remedy.way,
        working=[call.form for call in remedy.calls if remedy.way != Way.SAID],
        marks=marks,
        is_warning=remedy.way == Way.LEFT and trouble.complaint.cause != Cause.TEST,
        failures=1,
        successes=int(remedy.way not in Way.UNPROVED),
        failed_in=[turn.session],
        worked_in=turn.session,
        at=working_turns,
    )


def _is_safe(remedy: Remedy) -> bool:
    return not any(
        safeguards.lifts_safeguard(call, remedy.failed) or safeguards.destroys_data(call)
        for call in remedy.calls
    )


def _may_pass_anyway(remedy: Remedy) -> bool:
    """A flaky test does, and so does a call whose fault lay in the script or message it held."""
    is_in_the_text = "…" in remedy.failed.form and (bool(remedy.files) or remedy.way == Way.SAID)
    return is_in_the_text or explanations.tells_of_flakiness(remedy.reason)


def _needs(trouble: Trouble, remedy: Remedy) -> list[str]:
    """The less a line says by itself, the more alike two calls must be."""
    complaint, failed = trouble.complaint, remedy.failed
    if trouble.subject:
        return _tool_and_host(trouble, failed)
    if remedy.way == Way.LEFT and (place := re.search(_FILE_AT_FAULT, complaint.line)):
        return [place[1]]  # The same fault in another file is new.
    if complaint.names_its_subject or len(trouble.words) >= _WORDS_OF_A_FULL_MESSAGE:
        return []
    if complaint.is_vague and failed.program not in trouble.words:
        return tokens(" ".join([failed.program, *failed.words[1:]]))
    return tokens(failed.program)


def _tool_and_host(trouble: Trouble, failed: Call) -> list[str]:
    """A server's tools fail alike, and a status means something of one host only."""
    host = trouble.subject.partition("://")[2].partition("/")[0]
    return tokens(failed.program)[:2] + tokens(host)[:1]


def _shape(trouble: Trouble, remedy: Remedy) -> list[str]:
    """Return the line's words without its names, if the remedy would serve for any such."""
    complaint, failed = trouble.complaint, remedy.failed
    if trouble.subject or remedy.way == Way.LEFT or complaint.cause == Cause.TEST:
        return []
    if "timed out" in complaint.line or "command not found" in complaint.line:
        return []
    is_about_a_name = complaint.misses_something or complaint.cause == Cause.SLIP
    if is_about_a_name and not _serves_any_name(remedy):
        return []
    return signatures.shape_of(complaint.line, failed.words[len(failed.action) :])


def _serves_any_name(remedy: Remedy) -> bool:
    if remedy.way == Way.STEP:
        return all(preparations.is_general(step) for step in remedy.calls)
    if remedy.way != Way.COMMAND or len(remedy.calls) > 1:
        return False
    return set(remedy.calls[0].words) >= set(remedy.failed.words[1:])


def _shape_needs(trouble: Trouble, remedy: Remedy, shape: list[str]) -> list[str]:
    failed = remedy.failed
    if not trouble.complaint.misses_something:
        return [] if len(shape) >= _WORDS_OF_A_FULL_MESSAGE else tokens(failed.program)
    has_new_arguments = remedy.way == Way.COMMAND and remedy.calls[0].words != failed.words
    return tokens(" ".join(failed.action) if has_new_arguments else failed.program)
