"""The work in hand, which a session's end reads so that the next start need not.

Nothing in it depends on the checkout, which a start always looks at anew.
"""

import json
from contextlib import suppress
from typing import NamedTuple, Optional

from recall_memory.base import files, installation
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import PREPARED
from recall_memory.briefing.budget import Fact
from recall_memory.history.exclusions import EXCLUDED
from recall_memory.history.log import Log
from recall_memory.memory.outline import Outline


class Wanted(NamedTuple):
    """All that the reading depends on, besides the session's turns."""

    leading: Outline
    withdrawn: list[str]  # The user's sentences that no longer stand.
    listed: list[str]  # Those that gave an item, standing or not.
    bound: list[str]  # Those that the agent is given elsewhere.
    max_chars: int
    engine: str


class InHand(NamedTuple):
    opening: str
    engine: str  # Which summarizer path ran.
    turns: dict[str, tuple[str, str]]  # The time and the author of each, by ref.
    goal: list[Fact]
    latest: list[Fact]
    earlier: list[Fact]
    done: list[Fact]
    commits: list[Fact]
    summary: list[Fact]
    left_off: list[Fact]
    next_steps: list[Fact]
    changed: list[Fact]
    read: list[Fact]


def save(log: Log, wanted: Wanted, hand: InHand) -> None:
    """Under the lock, which the reading was also done under."""
    log.store.save(PREPARED, {"inputs": _inputs(log, wanted), "hand": hand})


def load(log: Log, wanted: Wanted) -> Optional[InHand]:
    with suppress(OSError, RecallError):
        saved = log.store.load(PREPARED)
        if saved.get("inputs") == _inputs(log, wanted):
            opening, engine, turns, *lists = saved["hand"]
            return InHand(opening, engine, turns, *([Fact(*f) for f in facts] for facts in lists))
    return None


def _inputs(log: Log, wanted: Wanted) -> str:
    code = installation.code_version("briefing", "language", "memory")
    hidden = files.version(log.store.path(EXCLUDED))
    return fingerprint(json.dumps([code, log.version(), hidden, wanted]))
