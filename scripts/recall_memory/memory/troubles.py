"""A failure that is not yet solved: its telling line, and the calls that may have made it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.history.condense import relative
from recall_memory.language import complaints, signatures
from recall_memory.language.calls import Call, calls
from recall_memory.language.complaints import Complaint
from recall_memory.language.shell import steps

_MOST_SUSPECTS, _MOST_CALLS = 4, 8
_OUTPUT_CHARS = 600
OUTSIDE = r"""["']?(?:[?/\\~$]|\w:)"""  # How a path begins that is not the project's.
HIDES_OUTCOME = r"\|\s*(?:grep|rg|wc)\b|\|\| *(?:true|echo)|&\s*$"
_WRONG_PATH = r"(?i)no such file|pathspec|ambiguous argument|can't open"


class Trouble(NamedTuple):
    """A failure that is not yet solved, and what has happened since."""

    session: str
    complaint: Complaint
    output: str
    suspects: list[Call]
    subject: str = ""  # What a tool that is no shell was called on.
    ran: Sequence[str] = ()  # The forms of all the calls in its command line.
    was_filtered: bool = False  # It showed through a filter, so it would show again.
    age: int = 0
    steps: Sequence[Call] = ()
    others: Sequence[Call] = ()  # What else was run since, that may have had an effect.
    files: Sequence[str] = ()
    reason: str = ""
    finding: str = ""

    @property
    def words(self) -> list[str]:
        return signatures.words_of(self.complaint.line)

    @classmethod
    def from_json(cls, saved: list[Any]) -> Trouble:
        trouble = cls._make(saved)
        return trouble._replace(
            complaint=Complaint._make(trouble.complaint),
            suspects=list(map(Call._make, trouble.suspects)),
            steps=list(map(Call._make, trouble.steps)),
            others=list(map(Call._make, trouble.others)),
        )


def has_failed(event: Event) -> bool:
    if event.kind == Kind.COMMAND and event.status != Status.STOPPED:
        return event.status == Status.FAILED or bool(event.detail)
    return event.kind == Kind.FAILURE


def hides_outcome(event: Event) -> bool:
    return bool(re.search(HIDES_OUTCOME, event.text))


def trouble_in(event: Event, turn: Turn) -> Trouble | None:
    complaint = complaints.complaint_in(event.detail)
    if not complaint:
        return None
    output = event.detail[:_OUTPUT_CHARS]
    if event.kind == Kind.FAILURE:
        tool, _, subject = event.text.partition(" ")
        call = Call(event.text, "", [], [tool])
        return Trouble(turn.session, complaint, output, [call], subject or tool)
    ran = calls(event.text)
    suspects = _suspects(ran, complaint.line)
    if not suspects or _is_wrong_path(ran, complaint.line, turn.folder):
        return None
    forms = [call.form for call in ran[-_MOST_CALLS:]]
    return Trouble(turn.session, complaint, output, suspects, "", forms, hides_outcome(event))


def _is_wrong_path(ran: list[Call], line: str, folder: str) -> bool:
    """Tell whether a call was given a path that is not there, or ran a missing scratch file."""
    if not re.search(_WRONG_PATH, line):
        return False
    typed = [word for call in ran for word in call.words[1:]]
    typed += [c.words[0] for c in ran if re.match(OUTSIDE, relative(c.words[0], folder))]
    names = (word.strip("\"'").rpartition("/")[2] for word in typed if "/" in word)
    return any(name.strip(".") and name in line for name in names)


def _suspects(ran: list[Call], line: str) -> list[Call]:
    named = [call for call in ran if re.search(rf"\b{re.escape(call.program)}\b", line)]
    named = named or [c for c in ran if any("/" in w and w in line for w in c.words[1:])]
    suspects = named or [call for call in ran if call.program in ("git", "gh") or steps(call.text)]
    if not suspects and len(ran) == 1 and not re.match(r"\w+: ", line):
        return ran
    return suspects[-_MOST_SUSPECTS:]
