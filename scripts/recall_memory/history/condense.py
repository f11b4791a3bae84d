"""Cuts an entry that passed the gate down to what the log keeps of it."""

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
    """Keep the lines of a failed command's output that name the trouble, its start and its end."""
    lines = list(dict.fromkeys(line.strip() for line in output.split("\n") if line.strip()))
    if len(lines) > TELLING_LINES:
        troubled = [line for line in lines if any(word in line.lower() for word in _TROUBLE)]
        by_worth = [lines[0], lines[-1], *troubled[:4], *reversed(troubled), *reversed(lines)]
        chosen = list(dict.fromkeys(by_worth))[:TELLING_LINES]
        lines = [line for line in lines if line in chosen]
    return "\n".join(line[:_LINE_CHARS] + "…" if line[_LINE_CHARS:] else line for line in lines)


def relative(path: str, folder: str) -> str:
    """Return `path` from the top of the checkout around `folder`, even for another system's."""
    top = _top(folder)
    if top and path.startswith(f"{top}\\"):
        return path.removeprefix(f"{top}\\").replace("\\", "/")
    return path.removeprefix(f"{top}/") if top else path


@lru_cache(maxsize=64)
def _top(folder: str) -> str:
    return nearest_marked(folder) if os.path.isabs(folder) and os.path.isdir(folder) else folder


def _condensed(event: Event, folder: str) -> Event:
    text, detail = event.text, event.detail
    if event.kind == Kind.COMMAND:
        text, detail = shortened(text, MAX_COMMAND_CHARS), telling_lines(detail)
    elif event.kind in (Kind.READ, Kind.CHANGED):
        text = relative(text, folder)
    return event._replace(
        text=shortened(text, MAX_TEXT_CHARS), detail=shortened(detail, MAX_TEXT_CHARS)
    )
