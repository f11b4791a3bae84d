"""A turn as an agent needs it first: what was said, and then a line for each step of the work."""

from typing import NamedTuple

from recall_memory.base.text import one_line, shortened
from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.language.complaints import complaint_in
from recall_memory.search import present
from recall_memory.search.index import Message

_OPENING_BYTES = 2_400  # Bytes follow tokens more closely than characters do, across scripts.
_FEW_STEPS_CHARS = 600  # These stay whole and in their places.
_REPORT_CHARS = 400  # A shorter reply in the middle of a turn only leads into the next step.
_PROMPT_CHARS = 1_600
_STEP_CHARS = {"assistant": 240}
_USUAL_STEP_CHARS = 100
_RESULTS = {Kind.COMMIT: "Commit", Kind.PULL_REQUEST: "Pull request"}
_RESULT_CHARS = 160
_BODY_CHARS = 300
_MOST_RESULTS = 4
_MOST_FAILURES = 3
_STEPS_HEADING = "The steps in order, each whole behind its ref:"


class Overview(NamedTuple):
    text: str
    opening: int  # How much of it makes the first page.


def of(turn: list[Message], logged: Turn) -> Overview:
    """Lay out the user's words, the last reply, what was made or failed, and then the rest."""
    asked = [m for m in turn if m.record.role == "user"]
    replies = [m for m in turn if m.record.role == "assistant"]
    reports = [m for m in replies[:-1] if len(m.record.text) >= _REPORT_CHARS]
    said = asked + replies[-1:] + reports
    steps = [message for message in turn if message not in said]
    whole = present.transcript(turn)
    if len(whole) <= _OPENING_BYTES and len(present.transcript(steps)) <= _FEW_STEPS_CHARS:
        return Overview(whole, len(whole))
    first = [_cut(message, _PROMPT_CHARS) for message in asked] + replies[-1:]
    opening = [present.transcript(first) or present.heading(turn[0])]
    opening += filter(None, ["\n".join([*_results(logged), *_failures(logged)])])
    rest = [present.transcript(reports)]
    if steps:
        rest.append("\n".join([_STEPS_HEADING, *map(_step, steps)]))
    text = "\n\n".join(filter(None, opening + rest))
    usual = text[:_OPENING_BYTES].encode(errors="replace")[:_OPENING_BYTES].decode(errors="ignore")
    return Overview(text, max(len("\n\n".join(opening)) + 1, len(usual)))


def _results(logged: Turn) -> list[str]:
    """List the latest commits and pull requests. Only the last commit has room for its body."""
    made = logged.of(*_RESULTS)[-_MOST_RESULTS:]
    lines = [f"{_RESULTS[event.kind]}: {one_line(event.text, _RESULT_CHARS)}" for event in made]
    bodies = [event.detail for event in made if event.kind == Kind.COMMIT and event.detail]
    return lines + [f"Commit message: {one_line(body, _BODY_CHARS)}" for body in bodies[-1:]]


def _failures(logged: Turn) -> list[str]:
    """List the first commands that failed, one for each complaint."""
    commands: dict[str, str] = {}
    for event in logged.of(Kind.COMMAND):
        if event.status == Status.FAILED and (complaint := complaint_in(event.detail)):
            commands.setdefault(one_line(complaint.line, _RESULT_CHARS), event.text)
    lines = [f"Failed: `{one_line(command, 80)}`: {line}" for line, command in commands.items()]
    return lines[:_MOST_FAILURES]


def _cut(message: Message, limit: int) -> Message:
    return message.saying(shortened(message.record.text, limit))


def _step(message: Message) -> str:
    record = message.record
    limit = _STEP_CHARS.get(record.role, _USUAL_STEP_CHARS)
    size = f" ({len(record.text):,} characters)" if len(record.text) > limit else ""
    name = record.kind if record.role == "tool" else record.role
    start = one_line(record.text[: 4 * limit], limit)
    return f"[{message.ref}] {one_line(name, 20)}: {start}{size}"
