"""The lessons that keep coming back. Only telling them at the start prevents the failure."""

from recall_memory.briefing.budget import Fact, by_worth
from recall_memory.memory.item import ItemKind
from recall_memory.memory.lessons import Lesson, Way
from recall_memory.memory.state import Memory

_MOST = 4
_CURES_OF_A_HABIT = 3
_HALF_WORTH_AFTER = 300  # Turns of work in which it did not matter.


def facts(memory: Memory) -> list[Fact]:
    """Return those that failed in two sessions or again and again, and those the user confirmed."""
    found = [
        Fact(item.text, item.ref, 3.0, time=item.time)
        for item in memory.confirmed()
        if item.kind == ItemKind.LESSON
    ]
    for item in memory.of_kind(ItemKind.LESSON):
        if item.stands and not item.confirmed and _recurs(lesson := Lesson(**item.details)):
            age = memory.working_turns - lesson.at
            worth = (1.5 + item.weight / 2) / (1 + age / _HALF_WORTH_AFTER)
            found.append(Fact(lesson.account, item.ref, worth, time=item.time))
    return by_worth(found)[:_MOST]


def _recurs(lesson: Lesson) -> bool:
    if lesson.way in Way.UNPROVED:
        return False
    is_habit = lesson.failures > 1 and lesson.successes >= _CURES_OF_A_HABIT
    return is_habit or len(lesson.failed_in) > 1
