"""What the user typed while the agent worked.

Older versions record such a message only as it enters and leaves a queue. Newer ones record it
again as an attachment, and one that waits for the turn's end becomes an ordinary prompt.
"""

from __future__ import annotations

from collections.abc import Callable

from recall_memory.base.turn import By
from recall_memory.harness import messages
from recall_memory.harness.claude.tools import content_text
from recall_memory.harness.protocol import Json

_MAX_WAITING = 20


class Queue:
    """Holds places in the transcript and no text, since its state goes into the cursor."""

    def __init__(self, state: Json, record_at: Callable[[int], Json]) -> None:
        self.record_at = record_at
        self.waiting: list[int] = list(state.get("waiting", []))
        self.removed: list[int] = list(state.get("removed", []))
        self.seen: int = state.get("seen", -1)
        self.may_recur: bool = state.get("may_recur", False)  # An attachment may yet follow.

    def state(self) -> Json:
        lists = {"waiting": list(self.waiting), "removed": list(self.removed)}
        return {**lists, "seen": self.seen, "may_recur": self.may_recur}

    def operate(self, record: Json, place: int) -> None:
        if not self._is_new(place):
            return
        operation, text = record.get("operation"), content_text(record)
        if operation == "enqueue" and messages.read("", text).by == By.PERSON:
            self.waiting = [*self.waiting, place][-_MAX_WAITING:]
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
        return [self.record_at(at) for at in places]

    def _is_new(self, place: int) -> bool:
        """Records after a call that has no result yet are read twice."""
        is_new, self.seen = place > self.seen, max(place, self.seen)
        return is_new

    def _text(self, place: int) -> str:
        return content_text(self.record_at(place)).strip()
