"""A turn as an agent needs it first: what was said, and then a line for each step of the work."""

from typing import NamedTuple

from recall_memory.base.text import one_line, shortened
from recall_memory.base.turn import Kind
from recall_memory.search import present
from recall_memory.search.index import Message

_OPENING_CHARS = 3_200
_FEW_STEPS_CHARS = 600  # These stay whole and in their places.
_REPORT_CHARS = 400  # A shorter reply in the middle of a turn only leads into the next step.
_PROMPT_CHARS = 1_600
_STEP_CHARS = {"assistant": 240}
_USUAL_STEP_CHARS = 100
_RESULTS = (Kind.COMMIT, Kind.PULL_REQUEST)
_STEPS_HEADING = "The steps in order, each whole behind its ref:"


class Overview(NamedTuple):
    text: str
    opening: int  # How much of it makes the first page.


def of(turn: list[Message]) -> Overview:
    """Lay out the user's words, the last reply, other reports, and then the steps."""
    asked = [m for m in turn if m.record.role == "user"]
    replies = [m for m in turn if m.record.role == "assistant"]
    reports = [m for m in replies[:-1] if len(m.record.text) >= _REPORT_CHARS]
    said = asked + replies[-1:] + reports
    steps = [message for message in turn if message not in said]
    whole = present.transcript(turn)
    if len(whole) <= _OPENING_CHARS and len(present.transcript(steps)) <= _FEW_STEPS_CHARS:
        return Overview(whole, len(whole))
    first = [_cut(message, _PROMPT_CHARS) for message in asked] + replies[-1:]
    first += [_first_line(message) for message in steps if message.record.kind in _RESULTS]
    blocks = [present.transcript(first + reports) or present.heading(turn[0])]
    if steps:
        blocks.append("\n".join([_STEPS_HEADING, *map(_step, steps)]))
    return Overview("\n\n".join(blocks), max(len(present.transcript(first)) + 1, _OPENING_CHARS))


def _cut(message: Message, limit: int) -> Message:
    return message.saying(shortened(message.record.text, limit))


def _first_line(message: Message) -> Message:
    return message.saying(message.record.text.partition("\n")[0])


def _step(message: Message) -> str:
    record = message.record
    limit = _STEP_CHARS.get(record.role, _USUAL_STEP_CHARS)
    size = f" ({len(record.text):,} characters)" if len(record.text) > limit else ""
    name = record.kind if record.role == "tool" else record.role
    start = one_line(record.text[: 4 * limit], limit)
    return f"[{message.ref}] {one_line(name, 20)}: {start}{size}"
