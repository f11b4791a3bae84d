"""The commits and pull requests that some turns made, and that still stand."""

from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base.turn import Kind, Turn
from recall_memory.memory import commits
from recall_memory.memory.outline import Commit

_OPEN_TO_REWRITING = 15  # Of the latest commits.


class Results(NamedTuple):
    commits: list[str]  # "abc1234 Subject", oldest first.
    pull_requests: list[str]  # The address, then the title if it is known.


def of(turns: Sequence[Turn]) -> Results:
    by_address: dict[str, str] = {}
    for turn in turns:
        for event in turn.of(Kind.PULL_REQUEST):
            address = event.text.partition(" ")[0]
            by_address[address] = max(event.text, by_address.get(address, ""), key=len)
    return Results([commit.text for commit in _standing(turns)], list(by_address.values()))


def _standing(turns: Sequence[Turn]) -> list[Commit]:
    """Follow the commits step by step, since `commits.after` keeps only the latest."""
    standing: list[Commit] = []
    for turn in turns:
        for event in turn.of(Kind.COMMAND, Kind.COMMIT):
            settled, latest = standing[:-_OPEN_TO_REWRITING], standing[-_OPEN_TO_REWRITING:]
            standing = settled + commits.after(latest, turn._replace(events=(event,)))
    return standing
