"""How far later turns have overtaken what an earlier one said.

This looks at structure alone, so it works in any language: which files were changed again, and
whether the conversation came back to the same subject.
"""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import chain
from math import fsum, log

from recall_memory.base.turn import Kind, Turn
from recall_memory.language import prompts
from recall_memory.language.terms import subject

_NEAR = 10  # A turn is compared with this many after it, and as many at the session's end.
_NAMED_FILES = 40
_OLDEST = 0.5  # What age alone leaves of a turn.
_REWORKED = 0.8  # What a report loses once all of its files have been changed again.
_SETTLED = 0.5  # What a diagnosis or a proposal loses once it has been acted on.
_REWRITTEN = 0.7  # What it loses once the code that it describes has changed.
_REFUTED = 0.5  # What a report loses when the user answers it with an error.
_INTERIM = 0.5  # What a report loses when the agent goes on without a new prompt.
_SAME_SUBJECT = 0.25  # The overlap at which two turns are about the same thing.
_UNRELATED, _RESTATED = 0.1, 0.75  # The overlaps between which a statement fades.


class Hindsight:
    """Every measure runs from 1, for what stands, down to 0. Turns are given by their index."""

    def __init__(self, turns: Sequence[Turn], reported: Sequence[Iterable[str]]) -> None:
        """`reported` holds the terms of each turn's closing reply."""
        self.changed = [{event.text for event in turn.of(Kind.CHANGED)} for turn in turns]
        self.asked = [prompts.of(turn) for turn in turns]
        self.subjects = [
            {*said, *chain.from_iterable(map(prompts.typed_terms, asked))}
            for said, asked in zip(reported, self.asked)
        ]
        self.read = [{event.text for event in turn.of(Kind.READ)} for turn in turns]
        self.last_change = {path: at for at, paths in enumerate(self.changed) for path in paths}
        latest = sorted(self.last_change.items(), key=lambda item: (item[1], item[0]))[
            -_NAMED_FILES:
        ]
        self.names = [(subject(path.rpartition("/")[2]), at) for path, at in latest]
        self.mentions = Counter(chain.from_iterable(self.subjects))
        self.rarity = [log(1 + len(turns) / max(count, 1)) for count in range(len(turns) + 1)]
        self.edits_after = [0] * len(turns)
        for at in reversed(range(len(turns) - 1)):
            self.edits_after[at] = self.edits_after[at + 1] + bool(self.changed[at + 1])

    def recency(self, at: int) -> float:
        """Age is counted in turns that changed files: "commit" and "push" age nothing."""
        return _OLDEST + (1 - _OLDEST) / (1 + self.edits_after[at] / 2)

    def standing(self, at: int) -> float:
        """How far the report of a turn can still be trusted as a whole."""
        trust = self.recency(at)
        if paths := self.changed[at]:
            trust *= 1 - _REWORKED * sum(self.last_change[path] > at for path in paths) / len(paths)
        elif self._describes_old_code(at):
            trust *= 1 - _REWRITTEN
        elif acted := [n for n in (at + 1, at + 2) if any(self.changed[n : n + 1])]:
            taken_up = self._overlap(self.subjects[acted[0]], [self.subjects[at]])
            trust *= 1 - _SETTLED * min(taken_up / _SAME_SUBJECT, 1)
        if not paths and self.asked[at + 1 : at + 2] == [[]]:
            trust *= 1 - _INTERIM
        if any(map(prompts.has_paste, chain.from_iterable(self.asked[at + 1 : at + 2]))):
            trust *= 1 - _REFUTED
        return trust

    def freshness(self, about: Set[str], at: int) -> float:
        """Falls as any one later turn has more to say on the same subject."""
        later = self.subjects[at + 1 :]
        near = later if len(later) <= 2 * _NEAR else later[:_NEAR] + later[-_NEAR:]
        left = (_RESTATED - self._overlap(about, near)) / (_RESTATED - _UNRELATED)
        return min(max(left, 0.0), 1.0)

    def _describes_old_code(self, at: int) -> bool:
        """Whether the turn read or named a file that was changed afterwards."""
        if any(self.last_change.get(path, at) > at for path in self.read[at]):
            return True
        return any(
            when > at and len(name) > 1 and name <= self.subjects[at] for name, when in self.names
        )

    def _overlap(self, about: Set[str], others: Sequence[Set[str]]) -> float:
        """The most of `about` that one of `others` holds. Rare terms count for more."""
        weights = {term: self.rarity[self.mentions[term]] for term in about}
        shared = filter(None, (other & about for other in others))
        most = max((fsum(map(weights.__getitem__, terms)) for terms in shared), default=0)
        return most / fsum(weights.values()) if weights else 0.0
