"""One thing that a successor may need to know."""

from collections.abc import Iterable
from typing import NamedTuple


class Fact(NamedTuple):
    text: str  # One line.
    ref: str  # The turn that it comes from.
    worth: float = 1.0  # How much a successor needs it. Facts compete for the budget on this.
    place: int = 0  # Its order within the turn.
    label: str = ""  # Said once before a run of facts that share it.


def by_worth(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: -fact.worth)
