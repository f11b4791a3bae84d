"""The commands that are worth running again."""

from collections import Counter
from collections.abc import Iterator, Sequence

from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.briefing.budget import Fact, by_worth
from recall_memory.language.shell import Step, steps
from recall_memory.memory.failures import COMMAND_CHARS, has_passed, way_to


def worth_repeating(turns: Sequence[Turn]) -> list[Fact]:
    """The checks that passed, the latest of each purpose first, and what was run in many turns."""
    latest: dict[tuple[str, ...], tuple[Step, Turn]] = {}
    runs: dict[tuple[str, ...], set[str]] = {}
    for turn in reversed(turns):
        passed = reversed(list(filter(has_passed, turn.events)))
        for step in (step for event in passed for step in steps(event.text)):
            if len(step.text) <= COMMAND_CHARS and step.words[0] not in ("git", "gh"):
                key = (way_to(step, turn), *step.words)
                latest.setdefault(key, (step, turn))
                runs.setdefault(key, set()).add(turn.ref)
    found: list[Fact] = []
    seen: Counter[str] = Counter()
    for key, (step, turn) in latest.items():
        if step.purpose or (len(runs[key]) > 1 and len(step.words) > 1):
            worth = (1.2 if step.purpose else 0.7) / (1 + 1.5 * seen[step.purpose] + len(found) / 4)
            found.append(Fact(f"`{key[0]}{step.text}`", turn.ref, worth))
            seen[step.purpose] += 1
    return by_worth(found + list(_workarounds(turns)))


def _workarounds(turns: Sequence[Turn]) -> Iterator[Fact]:
    """A command that failed, and then worked with another option."""
    failed: dict[tuple[str, ...], Step] = {}
    found: dict[str, Fact] = {}
    for turn in turns:
        for event in turn.of(Kind.COMMAND):
            for step in steps(event.text):
                if event.status == Status.FAILED:
                    failed[step.words] = step
                elif has_passed(event) and (before := failed.pop(step.words, None)):
                    added = [option for option in step.options if option not in before.options]
                    if added and not step.purpose:
                        text = f"`{' '.join([*step.words, *added])[:COMMAND_CHARS]}`"
                        found[text] = Fact(f"{text} (failed without the option)", turn.ref, 0.9)
    return reversed(found.values())
