"""Follows each failure through the work after it, until something is seen to get round it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.language import complaints, prose
from recall_memory.language.calls import Call, calls
from recall_memory.language.complaints import Complaint
from recall_memory.language.shell import steps
from recall_memory.memory import remedies
from recall_memory.memory.lessons import Way

_PROMPTLY = 5  # Actions after a failure within which any changed command may be its remedy.
_SOON = 3  # Actions within which a short reply is still about the failure.
_PATIENCE = 12
_PATIENCE_WITH_SETUP = 30
_MOST_SUSPECTS = 4
_MOST_EDITED_FILES = 2
_OUTPUT_CHARS = 600
_ASIDE_CHARS = 250
_REASON_CHARS = 170
_UNNAMED_FILE = "?"
_EDITS_BY_SHELL = r"\bsed -i|\bperl -\w*i|\b(?:cat|tee) >|git (?:stash|checkout|restore|apply)"
_HIDES_OUTCOME = r"\|\s*(?:grep|rg|wc)\b|\|\| *(?:true|echo)|&\s*$"
_HAS_RUN = r"(?i)\b[1-9]\d* (?:pass|fail)|assert|expect|error \w*\d"
_EXPLAINS = (
    r"(?i)`|\b(?:because|since|needs?|requires?|must|instead|expects?|missing|lacks?|caused?|was"
    r"|(?:is|does|do|was|can)(?:n't| ?not)|(?:issue|problem|fix) is|by \w+ing|so)\b"
)
_CURES = r"(?i)\b(?:because|caused?|by \w+ing|needs?|needed|(?:issue|problem|fix) was)\b"
_MOVES_ON = r"(?i)\W*(?:now,? )?(?:let me|let's|i'll (?:check|look|read|run|see))"
_WONDERS = r"(?i)\b(?:let me|whether|if|may|might|likely|not (?:a )?pre-?existing)\b"
_DATA_FILES = (".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".env", ".md", ".snap", ".txt")
_DISMISSES = r"(?i)pre-?existing|unrelated|not related|known (?:issue|failure)|also fails on"


class Remedy(NamedTuple):
    way: str
    calls: Sequence[Call] = ()
    files: Sequence[str] = ()
    reason: str = ""  # In the agent's words.


class Trouble(NamedTuple):
    """A failure that is not yet solved, and what has happened since."""

    session: str
    complaint: Complaint
    output: str
    suspects: list[Call]
    subject: str = ""  # What a tool that is no shell was called on.
    age: int = 0
    steps: Sequence[Call] = ()
    files: Sequence[str] = ()
    reason: str = ""

    @property
    def words(self) -> list[str]:
        return complaints.words_of(self.complaint.line)

    @classmethod
    def from_json(cls, saved: list[Any]) -> Trouble:
        trouble = cls._make(saved)
        return trouble._replace(
            complaint=Complaint._make(trouble.complaint),
            suspects=list(map(Call._make, trouble.suspects)),
            steps=list(map(Call._make, trouble.steps)),
        )


class Progress(NamedTuple):
    trouble: Trouble | None  # None once there is nothing more to wait for.
    remedy: Remedy | None = None
    failed: Call | None = None  # The suspect that the remedy is for.


def has_failed(event: Event) -> bool:
    if event.kind == Kind.COMMAND and event.status != Status.STOPPED:
        return event.status == Status.FAILED or bool(event.detail)
    return event.kind == Kind.FAILURE


def hides_outcome(event: Event) -> bool:
    return bool(re.search(_HIDES_OUTCOME, event.text))


def trouble_in(event: Event, session: str) -> Trouble | None:
    complaint = complaints.complaint_in(event.detail)
    if not complaint:
        return None
    output = event.detail[:_OUTPUT_CHARS]
    if event.kind == Kind.FAILURE:
        tool, _, subject = event.text.partition(" ")
        call = Call(event.text, "", [], [tool])
        return Trouble(session, complaint, output, [call], subject or tool)
    ran = calls(event.text)
    named = [call for call in ran if re.search(rf"\b{re.escape(call.program)}\b", complaint.line)]
    suspects = named or [call for call in ran if call.program in ("git", "gh") or steps(call.text)]
    if not suspects and len(ran) == 1 and not re.match(r"\w+: ", complaint.line):
        suspects = ran
    return Trouble(session, complaint, output, suspects[-_MOST_SUSPECTS:]) if suspects else None


def follow(trouble: Trouble, event: Event, later: Sequence[Event]) -> Progress:
    """Take one more event into account. `later` are those that follow it in its turn."""
    if event.kind == Kind.REPLY:
        return _after_reply(trouble, event.text)
    patience = _PATIENCE_WITH_SETUP if trouble.complaint.is_setup else _PATIENCE
    if trouble.age >= patience:
        return Progress(None)
    trouble = trouble._replace(age=trouble.age + 1)
    if event.kind == Kind.CHANGED:
        return Progress(_edited(trouble, event.text))
    if event.kind != Kind.COMMAND or event.status == Status.STOPPED:
        return Progress(trouble)
    editor = re.search(_EDITS_BY_SHELL, event.text)
    if editor and not any(call.form.startswith(editor[0]) for call in trouble.suspects):
        trouble = _edited(trouble, _UNNAMED_FILE)
    if has_failed(event) and not _got_further(trouble, event):
        return Progress(trouble)
    is_proof = not hides_outcome(event)
    for call in calls(event.text):
        progress = _after_call(trouble, call, later) if is_proof else Progress(trouble)
        if progress.remedy or not progress.trouble:
            return progress
        trouble = progress.trouble
        if not has_failed(event) and _prepares(trouble, call):
            trouble = trouble._replace(steps=[*trouble.steps[-1:], call])
    return Progress(trouble)


def _prepares(trouble: Trouble, call: Call) -> bool:
    is_known = call in trouble.steps or any(call.action == c.action for c in trouble.suspects)
    return not is_known and remedies.prepares(call, trouble.complaint.line, trouble.output)


def _edited(trouble: Trouble, path: str) -> Trouble:
    files = list(dict.fromkeys([*trouble.files, path]))
    return trouble._replace(files=files[: _MOST_EDITED_FILES + 1])


def _got_further(trouble: Trouble, event: Event) -> bool:
    """A check that could not start before, and now finds fault with the code, has been helped."""
    if not trouble.complaint.is_setup or complaints.recurs(trouble.words, event.detail):
        return False
    complaint = complaints.complaint_in(event.detail)
    has_run = bool(re.search(_HAS_RUN, event.detail))
    return has_run and not (complaint and complaint.is_setup)


def _after_reply(trouble: Trouble, reply: str) -> Progress:
    is_about_it = not trouble.age or (trouble.age <= _SOON and len(reply) < _ASIDE_CHARS)
    for sentence in _sentences(reply):
        is_dismissed = re.search(_DISMISSES, sentence) and not re.search(_WONDERS, sentence)
        if is_dismissed and is_about_it and not trouble.files:
            remedy = Remedy(Way.NONE, reason=prose.clipped(sentence, _REASON_CHARS))
            return Progress(trouble, remedy, trouble.suspects[-1])
    if trouble.reason and trouble.files:
        return Progress(trouble)
    return Progress(trouble._replace(reason=_reason(reply) or trouble.reason))


def _after_call(trouble: Trouble, call: Call, later: Sequence[Event]) -> Progress:
    is_prompt = trouble.age <= _PROMPTLY and not trouble.files
    if trouble.subject:
        if is_prompt and remedies.does_tools_job(trouble.subject, call):
            return Progress(None, Remedy(Way.COMMAND, [call]), trouble.suspects[0])
        return Progress(trouble)
    for failed in reversed(trouble.suspects):
        for path in trouble.files[-1:]:
            if remedies.runs_script_from(path, failed, call, trouble.complaint):
                return Progress(None, Remedy(Way.COMMAND, [call], [path]), failed)
        is_helped = bool(trouble.steps or trouble.files)
        if not is_helped and remedies.is_moved(failed, call, trouble.complaint):
            return Progress(None, Remedy(Way.FOLDER, [call]), failed)
        if failed.form == call.form or (is_helped and _is_retry(failed, call)):
            others = [suspect for suspect in trouble.suspects if suspect != failed]
            if others and failed != trouble.suspects[-1]:
                return Progress(trouble._replace(suspects=others))
            return Progress(None, _what_came_between(trouble, later), failed)
        if remedies.is_variant(failed, call, trouble.complaint, is_prompt=is_prompt):
            return Progress(None, Remedy(Way.COMMAND, [*trouble.steps, call]), failed)
    return Progress(trouble)


def _is_retry(failed: Call, call: Call) -> bool:
    """Tell whether two calls differ in nothing but options of no consequence."""
    changed = remedies.added(failed, call) + remedies.added(call, failed)
    is_alike = failed.action == call.action and all(word[0] == "-" for word in changed)
    return is_alike and not remedies.lifts_safeguard(call, failed)


def _what_came_between(trouble: Trouble, later: Sequence[Event]) -> Remedy | None:
    """Return None if nothing did that could explain the pass."""
    if trouble.steps and (trouble.complaint.is_setup or not trouble.files):
        return Remedy(Way.STEP, trouble.steps)
    if not 0 < len(trouble.files) <= _MOST_EDITED_FILES:
        return None
    if any(re.match(r"[?/\\~]|\w:", path) for path in trouble.files):  # Not the project's.
        return None
    if trouble.complaint.is_test and not all(path.endswith(_DATA_FILES) for path in trouble.files):
        return None  # The next time that test fails, the code will be at fault in another way.
    names = [path.rpartition("/")[2] for path in trouble.files]
    reports = (_reason(event.text) for event in later if event.kind == Kind.REPLY)
    about_it = (said for said in reports if re.search(_CURES, said) or any(map(said.count, names)))
    reason = trouble.reason or next(about_it, "")
    return Remedy(Way.EDIT, files=trouble.files, reason=reason) if reason else None


def _reason(reply: str) -> str:
    """Return the sentences in which a reply gives a cause or a cure, without its narration."""
    said = [s for s in _sentences(reply) if not re.match(_MOVES_ON, s) or "`" in s]
    text = " ".join(said)
    is_explained = re.search(_EXPLAINS, text) or (not text.isascii() and len(text) > 40)
    return prose.clipped(text, _REASON_CHARS).rstrip(":") if is_explained else ""


def _sentences(reply: str) -> Iterator[str]:
    return (sentence.text for sentence in prose.sentences(reply[:_OUTPUT_CHARS])[:3])
