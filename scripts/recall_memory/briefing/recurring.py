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
    found = []
    for item in memory.of_kind(ItemKind.LESSON):
        if item.stands and not item.confirmed and (lesson := Lesson(**item.details)).recurs:
            age = memory.working_turns - lesson.at
            worth = (1.5 + item.weight / 2) / (1 + age / _HALF_WORTH_AFTER)
            found.append(Fact(lesson.account, item.ref, worth, time=item.time))
    return by_worth(found)[:_MOST]
