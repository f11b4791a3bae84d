"""Turns made in memory, for what is computed from them."""

from itertools import count

from recall_memory.base import clock
from recall_memory.base.config import Config
from recall_memory.base.turn import Event, Turn
from recall_memory.briefing.digest import compose
from recall_memory.memory.fold import folded

_numbers = count(1)
_START = clock.to_epoch("2026-03-01T09:00:00.000Z")


def turn(prompt="", *events, session="one", branch="main", **fields):
    """Each turn is later than the one made before it. A string among `events` is a reply."""
    number = next(_numbers)
    said = [event("prompt", prompt)] if prompt else []
    said += [event("reply", e) if isinstance(e, str) else e for e in events]
    time = clock.from_epoch(_START + number)
    return Turn(f"r{number:07}", time, session, "claude", branch, events=tuple(said), **fields)


def event(kind, text="", detail="", status=""):
    return Event(kind, f"e{next(_numbers)}", text, detail, status)


def pasted(text):
    return event("pasted", text)


def picked(question, answer):
    return event("answer", answer, question, "picked")


def edit(path):
    return event("changed", path)


def passed(command):
    return event("command", command, status="ok")


def failed(command, output="error: it broke"):
    return event("command", command, output, "failed")


def texts(facts):
    return [fact.text for fact in facts]


def digest(*turns, budget=4800, config=None, **options):
    def turns_of(session):
        return [turn for turn in turns if turn.session == session]

    return compose(
        folded(turns), turns_of, config=config or Config(), budget=budget, **options
    ).text


def section(text, heading):
    return text.partition(f"## {heading}\n")[2].partition("\n\n## ")[0]
