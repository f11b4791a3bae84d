"""The lessons that keep coming back. Only telling them at the start prevents the failure."""

from recall_memory.briefing.budget import Fact, by_worth
from recall_memory.memory.item import ItemKind
from recall_memory.memory.lessons import Lesson
from recall_memory.memory.state import Memory

_MOST = 3
_HALF_WORTH_AFTER = 300  # Turns of work in which it did not matter.


def facts(memory: Memory) -> list[Fact]:
    """Return those that failed in two sessions or again and again.

    Those that the user confirmed have a section of their own.
    """
    best: dict[tuple[str, ...], Fact] = {}  # One for each telling line.
    for item in memory.of_kind(ItemKind.LESSON):
        if item.stands and not item.confirmed and (lesson := Lesson(**item.details)).recurs:
            age = memory.working_turns - lesson.at
            worth = (1.5 + item.weight / 2) / (1 + age / _HALF_WORTH_AFTER)
            fact, line = Fact(lesson.account, item.ref, worth, time=item.time), tuple(lesson.words)
            best[line] = by_worth([fact, best.get(line, fact)])[0]
    return by_worth(list(best.values()))[:_MOST]
