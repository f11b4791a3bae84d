"""What the user typed while the agent worked.

Older versions record such a message only as it enters and leaves a queue. Newer ones record it
again as an attachment. One that waits for the turn's end becomes an ordinary prompt, unless a
compaction comes first and takes its record's place.
"""

from __future__ import annotations

from collections.abc import Callable

from recall_memory.base import clock
from recall_memory.base.turn import By
from recall_memory.harness import messages
from recall_memory.harness.claude.tools import content_text
from recall_memory.harness.jsonl import text_at
from recall_memory.harness.protocol import Json

_MAX_WAITING = 20


class Queue:
    """Holds places in the transcript and no text, since its state goes into the cursor."""

    def __init__(self, state: Json, record_at: Callable[[int], Json]) -> None:
        self.record_at = record_at
        self.waiting: list[int] = list(state.get("waiting", []))
        self.removed: list[int] = list(state.get("removed", []))
        self.dequeued: int = state.get("dequeued", -1)  # It is about to start a turn.
        self.overtaken: int = state.get("overtaken", -1)  # The same, once a compaction has come.
        self.seen: int = state.get("seen", -1)
        self.may_recur: bool = state.get("may_recur", False)  # An attachment may yet follow.

    def state(self) -> Json:
        lists = {"waiting": list(self.waiting), "removed": list(self.removed)}
        places = {"dequeued": self.dequeued, "overtaken": self.overtaken, "seen": self.seen}
        return {**lists, **places, "may_recur": self.may_recur}

    def operate(self, record: Json, place: int) -> None:
        if not self._is_new(place):
            return
        operation, text = record.get("operation"), content_text(record)
        if operation == "enqueue" and messages.read("", text).by == By.PERSON:
            self.waiting = [*self.waiting, place][-_MAX_WAITING:]
        elif operation == "dequeue" and self.waiting:
            self.dequeued = self.waiting[0]
        elif operation == "popAll":  # The user took them back to edit them.
            self.waiting = []
        elif operation == "remove":
            named = [at for at in self.waiting if not text or self._text(at) == text.strip()]
            self.may_recur = bool(text)
            if named:
                self.waiting.remove(named[0])
            if named and record.get("reason", "absorbed_mid_turn") == "absorbed_mid_turn":
                self.removed.append(named[0])

    def recorded(self, text: str, place: int, *, mid_turn: bool) -> None:
        """Let go of the message that has now got a record of its own."""
        if not (self.waiting or self.removed) or not self._is_new(place):
            return
        pending = self.removed + self.waiting
        same = [at for at in pending if self._text(at) == text.strip()]
        within = [at for at in self.waiting if self._text(at) in text]
        gone = same[:1] or within or (pending if mid_turn else self.waiting)[:1]
        self.waiting = [at for at in self.waiting if at not in gone]
        self.removed = [at for at in self.removed if at not in gone]

    def absorbed(self, place: int) -> list[Json]:
        """Hand over the messages that left the queue before `place` and got no other record."""
        if not self.removed or place < self.seen:
            return []
        places, self.removed = self.removed, []
        return [self._message(at) for at in places]

    def compacted(self) -> None:
        self.overtaken = self.dequeued

    def turn_began(self) -> None:
        self.dequeued = self.overtaken = -1

    def unrecorded(self, time: str) -> Json:
        """Hand over the message that a reply at `time` answers, if a compaction took its record."""
        place = self.overtaken
        self.turn_began()
        queued = self._message(place) if place in self.waiting else {}
        if not queued or clock.normal(text_at(queued, "timestamp")) > time:
            return {}  # A fork queues its first prompt above the history that it copies.
        self.waiting.remove(place)
        return queued

    def _message(self, place: int) -> Json:
        """A fork's copy is the same message, so it must not differ by its session."""
        return {key: value for key, value in self.record_at(place).items() if key != "sessionId"}

    def _is_new(self, place: int) -> bool:
        """Records after a call that has no result yet are read twice."""
        is_new, self.seen = place > self.seen, max(place, self.seen)
        return is_new

    def _text(self, place: int) -> str:
        return content_text(self.record_at(place)).strip()
