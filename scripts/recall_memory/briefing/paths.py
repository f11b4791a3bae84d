"""The files that the work changed and read."""

from collections import Counter
from collections.abc import Sequence

from recall_memory.base.turn import Kind, Turn
from recall_memory.briefing.budget import Fact
from recall_memory.language import prose
from recall_memory.memory import removals

_LINE_CHARS = 160
_FILES = 60


def files_in_hand(turns: Sequence[Turn]) -> list[Fact]:
    """Changed before read, and of each, those touched most and last first. None since deleted."""
    weights: dict[str, Counter[str]] = {Kind.CHANGED: Counter(), Kind.READ: Counter()}
    refs: dict[tuple[str, str], str] = {}
    gone: set[str] = set()
    for age, turn in enumerate(reversed(turns)):
        touched = set()
        for event in reversed(turn.events):
            kind, text = event.kind, event.text
            gone |= removals.by(event, turn.folder)
            if kind in weights and text and not removals.is_within(text, gone):
                weights[kind][text] += (2 * len(turns) - age) * (1 if text in touched else 3)
                refs.setdefault((kind, text), turn.ref)
                touched.add(text)
    changed = _inside_first(weights[Kind.CHANGED])
    read = [path for path in _inside_first(weights[Kind.READ]) if (Kind.CHANGED, path) not in refs]
    kinds = [Kind.CHANGED] * len(changed) + [Kind.READ] * len(read)
    found = []
    for place, (kind, path) in enumerate(zip(kinds, changed + read)):
        fading = 2 if _is_outside(path) else 0.5
        worth = (1.5 if kind == Kind.CHANGED else 0.6) / (1 + place * fading)
        text = prose.clipped(path, _LINE_CHARS)
        found.append(Fact(text, refs[kind, path], worth, place, kind.capitalize()))
    return found


def _inside_first(weights: Counter[str]) -> list[str]:
    return sorted((path for path, _ in weights.most_common(_FILES)), key=_is_outside)


def _is_outside(path: str) -> bool:
    """A path that is still absolute lies outside the project: a scratch file, most often."""
    return path[0] in "/\\" or path[1:2] == ":"
