"""Invented project histories, read from the scripts in `histories/`.

A script has one event to a line, after a mark. `MARKS` lists those that stand for one event, and:

    = BRANCH           a session begins, a day after the last
    u TEXT             a turn begins with this prompt
    $ COMMAND          a command passes
    ! COMMAND => TEXT  a command fails
    ?                  a digest is made here
    + TERM & TERM      it should hold a line with these terms
    - TERM & TERM      it should hold no such line, which is out of date or was said for one moment
"""

from itertools import count
from pathlib import Path

from quality import Case
from recall_memory.base import clock
from recall_memory.base.turn import Event, Kind, Status, Turn, ref_for

FOLDER = Path(__file__).with_name("histories")
MARKS = {
    "a": Kind.REPLY,
    "e": Kind.CHANGED,
    "c": Kind.COMMIT,
    "p": Kind.PULL_REQUEST,
    "t": Kind.TITLE,
}
_START = clock.to_epoch("2026-01-05T09:00:00.000Z")
_DAY, _TURN = 86_400, 300


def load() -> list[Case]:
    return [case for script in sorted(FOLDER.glob("*.txt")) for case in _cases(script)]


def _cases(script: Path) -> list[Case]:
    cases: list[Case] = []
    turns: list[Turn] = []
    days, day, branch = count(), 0, ""
    for number, line in enumerate(script.read_text(encoding="utf-8").splitlines()):
        mark, _, text = line.partition(" ")
        name = f"{script.stem}:{number}"
        if mark == "=":
            day, branch = next(days), text
        elif mark == "u":
            time = clock.from_epoch(_START + day * _DAY + len(turns) * _TURN)
            events = (Event(Kind.PROMPT, name, text),)
            session = f"{script.stem}-{day}"
            turns.append(Turn(ref_for(name), time, session, "claude", branch, events=events))
        elif mark == "?":
            cases.append(Case(list(turns), [], []))
        elif mark in ("+", "-"):
            labels = cases[-1].facts if mark == "+" else cases[-1].stale
            labels.append([text.split(" & ")])
        elif mark:
            turns[-1] = turns[-1]._replace(events=(*turns[-1].events, _event(mark, name, text)))
    return cases


def _event(mark: str, name: str, text: str) -> Event:
    if mark == "$":
        return Event(Kind.COMMAND, name, text, status=Status.OK)
    if mark == "!":
        command, _, output = text.partition(" => ")
        return Event(Kind.COMMAND, name, command, output, Status.FAILED)
    return Event(MARKS[mark], name, text.replace("\\n", "\n"))
