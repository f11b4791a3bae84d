"""How much a successor needs each remembered item."""

from collections import Counter
from collections.abc import Callable, Sequence, Set

from recall_memory.briefing.budget import Fact, by_worth
from recall_memory.memory import experience, thread
from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.lessons import Way
from recall_memory.memory.state import Memory

_LEAST_OF_A_CHECK = 1.0
_ROUTINES = 8
_DOCUMENTS = 4


def as_fact(item: Item, worth: float, place: int = 0, label: str = "") -> Fact:
    return Fact(item.text, item.ref, worth, place, label, item.time, item.author)


def rules(items: Sequence[Item]) -> list[Fact]:
    """Outright rules come first. Among rules alike the older fade, and the firmer fade slower."""
    newer: Counter[float] = Counter()
    found = []
    for place, rule in reversed(list(enumerate(items))):
        found.append(as_fact(rule, rule.weight / (1 + newer[rule.weight] / rule.weight**2), place))
        newer[rule.weight] += 1
    return by_worth(found)


def suggestions(items: Sequence[Item]) -> list[Fact]:
    """`items` come with the likeliest first."""
    return [
        as_fact(item, min(5.5 * item.weight, 2.2) / (1 + place / 8), place)
        for place, item in enumerate(items)
    ]


def decisions(items: Sequence[Item]) -> list[Fact]:
    return by_worth(
        as_fact(decision, decision.weight / (1 + age / 8), -age)
        for age, decision in enumerate(reversed(items))
    )


def kept(memory: Memory, bound: Set[str]) -> list[Fact]:
    """Return what the user accepted, other than rules. It outranks whatever is inferred."""
    items = [i for i in memory.confirmed() if i.kind != ItemKind.RULE and i.id not in bound]
    found = []
    for age, item in enumerate(reversed(items)):
        # No later turn ends a thread that was kept, so it says how old it is.
        label = f"Open on {item.time[:10]}" if item.kind == ItemKind.THREAD else ""
        found.append(as_fact(item, 3.5 / (1 + age / 30), -age, label))
    return found


def open_failures(memory: Memory, session: str) -> list[Fact]:
    threads = memory.standing(ItemKind.THREAD, session)
    return failing(memory, [item for item in threads if item.session == session])


def failing(memory: Memory, threads: Sequence[Item]) -> list[Fact]:
    """Return the failures among these. They fade with later work, and faster once files changed."""
    found: list[Fact] = []
    for item in filter(thread.is_failure, reversed(threads)):
        fading = 0.25 if item.details["is_check"] else 2.75
        if item.details["edited"] and not item.details["is_check"]:
            continue  # The work went on without it.
        if item.details["edited"]:
            item = item._replace(text=f"{item.text} (not run since later edits)")
            fading += 1.25
        worth = 3.0 / (1 + len(found) + thread.age(memory, item) * fading)
        least = _LEAST_OF_A_CHECK / (1 + len(found)) if item.details["is_check"] else 0
        found.append(as_fact(item, max(worth, least)))
    return by_worth(found)


def open_tasks(memory: Memory, session: str) -> list[Fact]:
    left = [task for task in thread.tasks_of(memory, session) if task.stands]
    return [as_fact(task, 2.0 / (1 + place / 4), place) for place, task in enumerate(left)]


def finished_tasks(memory: Memory, session: str) -> list[Fact]:
    finished = list(filter(thread.is_finished, thread.tasks_of(memory, session)))
    return [
        as_fact(task, 0.7 / (1 + age / 12), -1 - age, "Tasks finished")
        for age, task in enumerate(reversed(finished))
    ]


def worth_knowing(memory: Memory, session: str, told: Set[str]) -> list[Fact]:
    """Return the findings of all sessions, and what got round a failure in this one.

    The lessons of the turns in `told` have a section of their own.
    """
    found = []
    for place, finding in enumerate(experience.findings(memory)):
        # Those of this session read better among its reports, which are offered first.
        worth = (0.9 if finding.session == session else 2.5) * finding.weight / (1 + place / 8)
        fact = Fact(finding.text, finding.ref, worth, place)
        found.append(fact._replace(time=finding.time, author=finding.author))
    learned = [
        item
        for item in memory.standing(ItemKind.LESSON)
        if item.session == session and item.ref not in told
        if item.details["way"] in (Way.COMMAND, Way.STEP)
    ]
    return found + [as_fact(item, 0.8 / (1 + age)) for age, item in enumerate(reversed(learned))]


def documents(memory: Memory, in_hand: Set[str], is_there: Callable[[str], bool]) -> list[Fact]:
    """Return the most used document of each folder, other than the files `in_hand`."""
    found: dict[str, Fact] = {}
    for document in map(experience.Document._make, memory.documents):
        folder = document.path.rpartition("/")[0]
        if folder not in found and document.path not in in_hand and is_there(document.path):
            worth = min(document.standing(memory.working_turns), 2) / (1 + len(found) / 4)
            found[folder] = Fact(document.path, document.ref, worth, len(found))
        if len(found) == _DOCUMENTS:
            break
    return list(found.values())


def commands(memory: Memory) -> list[Fact]:
    """Return the checks, the best of each purpose first, and what else is run again and again."""
    found: list[Fact] = []
    seen: Counter[str] = Counter()
    for routine in sorted(experience.routines(memory), key=lambda routine: not routine.purpose):
        if routine.purpose or routine.turns > 1:
            use = min(routine.standing(memory.working_turns), 4) / 4
            worth = (1 + 1.5 * use) / (1 + seen[routine.purpose] * 0.7 + len(found) / 8)
            if not routine.purpose and routine.sessions == 1:
                worth /= 2
            found.append(Fact(f"`{routine.text}`", routine.ref, worth, len(found)))
            seen[routine.purpose] += 1
    return by_worth(found)[:_ROUTINES]
