"""From an entry that passed the gate to what the log keeps of it."""

import os
from functools import lru_cache

from recall_memory.base.project import nearest_marked
from recall_memory.base.text import shortened
from recall_memory.base.turn import UNLOGGED, Event, Kind, Turn

MAX_TEXT_CHARS = 100_000
MAX_COMMAND_CHARS = 2_000
TELLING_LINES = 8
_LINE_CHARS = 240
_TROUBLE = (
    *("error", "fail", "fatal", "panic", "exception", "assert", "expected", "denied", "refused"),
    *("not found", "no such", "cannot", "unable", "invalid", "undefined", "timed out", "conflict"),
)


def condensed(entry: Turn) -> Turn:
    events = (_condensed(e, entry.folder) for e in entry.events if e.kind not in UNLOGGED)
    return entry._replace(events=tuple(events))


def telling_lines(output: str) -> str:
    """The first and last lines that name the trouble, and the end, where a verdict stands."""
    lines = list(dict.fromkeys(filter(None, map(str.strip, output.split("\n")))))
    if len(lines) > TELLING_LINES:
        folded = "\n".join(lines).lower()
        words = [word for word in _TROUBLE if word in folded]
        named = [i for i, line in enumerate(folded.split("\n")) if any(w in line for w in words)]
        by_worth = [0, len(lines) - 1, *named[:4], *named[::-1], *reversed(range(len(lines)))]
        lines = [lines[i] for i in sorted(list(dict.fromkeys(by_worth))[:TELLING_LINES])]
    return "\n".join(line[:_LINE_CHARS] + "…" * (len(line) > _LINE_CHARS) for line in lines)


def relative(path: str, folder: str) -> str:
    """`path` from the top of the checkout around `folder`. Either may be from another system."""
    top = _top(folder)
    if top and path.startswith(top) and path[len(top) : len(top) + 1] in ("/", "\\"):
        inside = path[len(top) + 1 :]
        return inside.replace("\\", "/") if path[len(top)] == "\\" else inside
    return path


@lru_cache(maxsize=64)
def _top(folder: str) -> str:
    return nearest_marked(folder) if os.path.isabs(folder) and os.path.isdir(folder) else folder


def _condensed(event: Event, folder: str) -> Event:
    kind, event_id, text, detail, *rest = event
    if kind == Kind.COMMAND:
        text, detail = shortened(text, MAX_COMMAND_CHARS), detail and telling_lines(detail)
    elif kind in (Kind.READ, Kind.CHANGED):
        text = relative(text, folder)
    if len(text) + len(detail) > MAX_TEXT_CHARS:
        text, detail = shortened(text, MAX_TEXT_CHARS), shortened(detail, MAX_TEXT_CHARS)
    return Event._make((kind, event_id, text, detail, *rest))
