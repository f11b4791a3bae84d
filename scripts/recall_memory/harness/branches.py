"""The branch of a turn, for harnesses that do not record it. Git's reflog lists each switch."""

import os

from recall_memory.base import checkout, clock


class Branches:
    def __init__(self, folder: str, first: str = "") -> None:
        """`first` is the branch that the session started on, if the harness recorded that."""
        self.first, self.switches = first, []
        if os.path.isabs(folder) and os.path.isdir(folder):
            self.switches = checkout.switches(folder)
            earliest = self.switches[0].old if self.switches else checkout.branch(folder)
            self.first = first or earliest

    def at(self, time: str) -> str:
        seconds = clock.to_epoch(time)
        return next((s.new for s in reversed(self.switches) if s.time <= seconds), self.first)
