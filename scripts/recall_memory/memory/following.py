"""Follows a failure through the work after it, until something is seen to get round it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.language import complaints, signatures
from recall_memory.language.calls import Call, calls
from recall_memory.language.complaints import Cause
from recall_memory.memory import explanations, preparations, remedies
from recall_memory.memory.lessons import Way
from recall_memory.memory.troubles import HIDES_OUTCOME, OUTSIDE, Trouble, has_failed

_PROMPTLY = 5  # Actions after a failure within which any changed command may be its remedy.
_SOON = 3  # Actions within which a short reply is still about the failure.
_PATIENCE = 12
_PATIENCE_WITH_SETUP = 30
_MOST_EDITED_FILES = 2
_UNNAMED_FILE = "?"
_EDITS_BY_SHELL = (
    r"\bsed -i|\bperl -\w*i|\b(?:cat|tee) >|git (?:stash|checkout(?! -b)|restore|apply)"
)
_KILLS = r"(?:\b(?:lsof|pgrep) [^;&\n]{1,80})?\b(?:p?kill|fuser) ?[^;&\n>]*(?<! \d)"
_WRITES_FILE = r"""\bcat >\s*["']?([^\s"']+)"""
_HAS_RUN = r"(?i)\b[1-9]\d* (?:pass|fail)|assert|expect|error \w*\d"
_DATA_FILES = (".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".env", ".md", ".snap", ".txt")


class Remedy(NamedTuple):
    way: str
    failed: Call
    calls: Sequence[Call] = ()
    files: Sequence[str] = ()
    reason: str = ""  # In the agent's words.


class Progress(NamedTuple):
    trouble: Trouble | None  # None once there is nothing more to wait for.
    remedy: Remedy | None = None


def as_explained(trouble: Trouble) -> Remedy | None:
    """Return what the agent said of a failure that was not the code's, if no remedy is seen."""
    is_unmended = trouble.complaint.cause == Cause.OTHER and not trouble.files
    if trouble.complaint.is_setup or trouble.subject or is_unmended:
        return _said(trouble, trouble.suspects[-1])
    return None


def _said(trouble: Trouble, failed: Call) -> Remedy | None:
    if not trouble.finding:
        return None
    ended = [step for step in trouble.steps if step.program == "kill"]
    return Remedy(Way.SAID, failed, ended, reason=trouble.finding)


def follow(trouble: Trouble, event: Event, later: Sequence[Event]) -> Progress:
    """Take one more event into account. `later` are those that follow it in its turn."""
    if event.kind == Kind.REPLY:
        return _after_reply(trouble, event.text)
    patience = _PATIENCE_WITH_SETUP if trouble.complaint.is_setup else _PATIENCE
    if trouble.age >= patience:
        return Progress(None, as_explained(trouble))
    trouble = trouble._replace(age=trouble.age + 1)
    if event.kind == Kind.CHANGED:
        edited = _edited(trouble, event.text)
        return Progress(None if _is_everyday_work(edited) else edited)
    if event.kind != Kind.COMMAND or event.status == Status.STOPPED:
        return Progress(trouble)
    trouble = _with_effects_of(event.text, trouble)
    if has_failed(event) and not _got_further(trouble, event):
        return Progress(trouble)
    ran = calls(event.text)
    proved = ran if trouble.was_filtered else _seen_to_pass(event.text)
    for call in ran:
        progress = _after_call(trouble, call, later) if call in proved else Progress(trouble)
        if progress.remedy or not progress.trouble:
            return progress
        trouble = progress.trouble
        if not has_failed(event) and call.form not in trouble.ran:
            trouble = _with_call(trouble, call, ran)
    return Progress(trouble)


def _with_call(trouble: Trouble, call: Call, ran: list[Call]) -> Trouble:
    if _prepares(trouble, call, ran):
        return trouble._replace(steps=[*trouble.steps[-1:], call])
    if preparations.may_have_effect(call) and call.action != trouble.suspects[-1].action:
        return trouble._replace(others=[*trouble.others[-1:], call])
    return trouble


def _with_effects_of(command: str, trouble: Trouble) -> Trouble:
    """Note what a command line does that its calls do not show: an edit, or a process ended."""
    if "in use" in trouble.complaint.line and (killing := re.search(_KILLS, command)):
        return trouble._replace(steps=[Call(killing[0].strip(), "", [], ["kill"])])
    editor = re.search(_EDITS_BY_SHELL, command)
    if not editor or any(call.form.startswith(editor[0]) for call in trouble.suspects):
        return trouble
    if editor[0].startswith("git ") and editor[0][4:] in trouble.output:
        return trouble  # The failure had asked for it.
    written = re.search(_WRITES_FILE, command)
    return _edited(trouble, written[1] if written else _UNNAMED_FILE)


def _seen_to_pass(command: str) -> list[Call]:
    hiding = re.search(HIDES_OUTCOME, command)
    return calls(command[: hiding.start()].rpartition("&&")[0] if hiding else command)


def _prepares(trouble: Trouble, call: Call, ran: list[Call]) -> bool:
    if call in trouble.steps:
        return False
    is_retried = any(call.action == suspect.action for suspect in trouble.suspects)
    if is_retried:
        return trouble.complaint.cause == Cause.FORMAT and preparations.formats(call)
    following = ran[ran.index(call) + 1 :][:1]
    is_put_before = any(c.form == trouble.suspects[0].form for c in following)
    if is_put_before and preparations.may_set_up(call):
        return True
    return preparations.prepares(call, trouble.complaint.line, trouble.output)


def _edited(trouble: Trouble, path: str) -> Trouble:
    files = list(dict.fromkeys([*trouble.files, path]))
    return trouble._replace(files=files[: _MOST_EDITED_FILES + 1])


def _is_everyday_work(trouble: Trouble) -> bool:
    """Tell whether the edits so far are of the kind that no later session could repeat."""
    cause = trouble.complaint.cause
    if cause == Cause.TEST and not all(path.endswith(_DATA_FILES) for path in trouble.files):
        return True  # The next time that test fails, the code will be at fault in another way.
    is_large = len(trouble.files) > _MOST_EDITED_FILES and cause != Cause.SETUP
    return is_large or cause in (Cause.SLIP, Cause.FORMAT)


def _got_further(trouble: Trouble, event: Event) -> bool:
    """A check that could not start before, and now finds fault with the code, has been helped."""
    if not trouble.complaint.is_setup or signatures.recurs(trouble.words, event.detail):
        return False
    complaint = complaints.complaint_in(event.detail)
    has_run = bool(re.search(_HAS_RUN, event.detail))
    return has_run and not (complaint and complaint.is_setup)


def _after_reply(trouble: Trouble, reply: str) -> Progress:
    is_next = not trouble.age or (trouble.age <= _SOON and len(reply) < explanations.ASIDE_CHARS)
    if is_next and not trouble.files and (dismissal := explanations.dismissal(reply)):
        return Progress(trouble, Remedy(Way.LEFT, trouble.suspects[-1], reason=dismissal))
    if not trouble.finding and trouble.age <= _SOON:
        is_next = not trouble.age and not trouble.subject  # A tool's later calls are not logged.
        found = explanations.finding(reply, trouble.complaint.line, is_next=is_next)
        trouble = trouble._replace(finding=found)
    if trouble.reason and (trouble.files or trouble.steps or trouble.age > _PROMPTLY):
        return Progress(trouble)
    reason = explanations.reason(reply)
    is_first = not trouble.age and len(reply) < explanations.ASIDE_CHARS
    if reason and (is_first or explanations.is_about(trouble.complaint.line, reason)):
        return Progress(trouble._replace(reason=reason))
    return Progress(trouble)


def _after_call(trouble: Trouble, call: Call, later: Sequence[Event]) -> Progress:
    is_prompt = trouble.age <= _PROMPTLY and not trouble.files
    if trouble.subject:
        tool = trouble.suspects[0]
        if is_prompt and remedies.does_tools_job(tool.program, trouble.subject, call):
            return Progress(None, Remedy(Way.COMMAND, tool, [call]))
        return Progress(trouble)
    for failed in reversed(trouble.suspects):
        for path in trouble.files[-1:]:
            if remedies.runs_script_from(path, failed, call, trouble.complaint):
                return Progress(None, Remedy(Way.COMMAND, failed, [call], [path]))
        is_helped = bool(trouble.steps or trouble.files)
        if not is_helped and remedies.is_moved(failed, call, trouble.complaint):
            return Progress(None, Remedy(Way.FOLDER, failed, [call]))
        if failed.form == call.form or (is_helped and remedies.is_retry(failed, call)):
            others = [suspect for suspect in trouble.suspects if suspect != failed]
            if others and failed != trouble.suspects[-1]:
                return Progress(trouble._replace(suspects=others))
            return Progress(None, _what_came_between(trouble, failed, later))
        if remedies.is_variant(failed, call, trouble.complaint, is_prompt=is_prompt):
            return Progress(None, Remedy(Way.COMMAND, failed, [*trouble.steps, call]))
    return Progress(trouble)


def _what_came_between(trouble: Trouble, failed: Call, later: Sequence[Event]) -> Remedy | None:
    """Return None if nothing did that could explain the pass."""
    cause, files = trouble.complaint.cause, trouble.files
    if trouble.steps and (cause == Cause.SETUP or not files):
        return Remedy(Way.STEP, failed, trouble.steps)
    if len(trouble.others) == 1 and not files and cause != Cause.TEST and trouble.age <= _PROMPTLY:
        return Remedy(Way.STEP, failed, trouble.others)
    if not files:  # The script or the message that it held may have changed.
        return _said(trouble, failed) if "…" in failed.form and cause != Cause.SLIP else None
    is_small = len(files) <= _MOST_EDITED_FILES and not any(re.match(OUTSIDE, f) for f in files)
    if not is_small or trouble.complaint.is_vague or _is_everyday_work(trouble):
        return None
    names = [path.rpartition("/")[2] for path in files]
    reports = (explanations.reason(event.text) for event in later if event.kind == Kind.REPLY)
    about_it = (said for said in reports if explanations.tells_of_cure(said, names))
    reason = trouble.reason or next(about_it, "")
    return Remedy(Way.EDIT, failed, files=files, reason=reason) if reason else None
