"""Cuts an entry that passed the gate down to what the log keeps of it."""

import os
from functools import lru_cache

from recall_memory.base.project import nearest_marked
from recall_memory.base.text import one_line, shortened
from recall_memory.base.turn import UNLOGGED, Event, Kind, Turn

MAX_TEXT_CHARS = 100_000
MAX_COMMAND_CHARS = 2_000
MAX_BODY_CHARS = 2_000
MAX_SENT_CHARS = 4_000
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


def _telling_line(error: str) -> str:
    """Keep an error's first line, with the rest if that line only announces it."""
    first = error.strip().partition("\n")[0].strip()
    return one_line(error if first.endswith((":", "[", "{")) else first, _LINE_CHARS)


def relative(path: str, folder: str) -> str:
    """Return `path` from the top of the checkout around `folder`, even for another system's."""
    top = _top(folder)
    if not (top[1:2] == ":" or top.startswith("\\\\")):
        return path.removeprefix(f"{top}/") if top else path
    # Windows ignores case and takes either slash, and its programs use that freedom.
    slashed, start = path.replace("\\", "/"), top.replace("\\", "/").rstrip("/") + "/"
    return slashed[len(start) :] if slashed[: len(start)].lower() == start.lower() else path


@lru_cache(maxsize=64)
def _top(folder: str) -> str:
    return nearest_marked(folder) if os.path.isabs(folder) and os.path.isdir(folder) else folder


def _condensed(event: Event, folder: str) -> Event:
    text, detail = event.text, event.detail
    if event.kind == Kind.COMMAND:
        text, detail = shortened(text, MAX_COMMAND_CHARS), telling_lines(detail)
    elif event.kind == Kind.FAILURE:
        tool, _, subject = text.partition(" ")
        text = one_line(f"{tool} {relative(subject, folder)}", _LINE_CHARS)
        detail = _telling_line(detail)
    elif event.kind in (Kind.COMMIT, Kind.PULL_REQUEST):
        detail = shortened(detail, MAX_BODY_CHARS)
    elif event.kind == Kind.SENT:
        text = shortened(text, MAX_SENT_CHARS)
    elif event.kind == Kind.TITLE:
        text = one_line(text, _LINE_CHARS)
    elif event.kind in (Kind.READ, Kind.CHANGED):
        text = relative(text, folder)
    return event._replace(
        text=shortened(text, MAX_TEXT_CHARS), detail=shortened(detail, MAX_TEXT_CHARS)
    )
