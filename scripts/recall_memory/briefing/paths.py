"""The files that the work changed and read."""

from collections import Counter
from collections.abc import Sequence

from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.briefing.budget import Fact
from recall_memory.history.condense import relative
from recall_memory.language import prose, shell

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
            if kind == Kind.COMMAND and event.status == Status.OK:
                gone.update(relative(path, turn.folder) for path in _removed(text))
            elif kind in weights and text and not _is_within(text, gone):
                weights[kind][text] += (2 * len(turns) - age) * (1 if text in touched else 3)
                refs.setdefault((kind, text), turn.ref)
                touched.add(text)
    changed = _inside_first(weights[Kind.CHANGED])
    read = [path for path in _inside_first(weights[Kind.READ]) if (Kind.CHANGED, path) not in refs]
    kinds = [Kind.CHANGED] * len(changed) + [Kind.READ] * len(read)
    found = []
    for place, (kind, path) in enumerate(zip(kinds, changed + read)):
        worth = (1.6 if kind == Kind.CHANGED else 0.8) / (
            1 + place * (2 if _is_outside(path) else 1 / 3)
        )
        text = prose.clipped(path, _LINE_CHARS)
        found.append(Fact(text, refs[kind, path], worth, place, kind.capitalize()))
    return found


def _inside_first(weights: Counter[str]) -> list[str]:
    return sorted((path for path, _ in weights.most_common(_FILES)), key=_is_outside)


def _is_outside(path: str) -> bool:
    """A path that is still absolute lies outside the project: a scratch file, most often."""
    return path[0] in "/\\" or path[1:2] == ":"


def _is_within(path: str, places: set[str]) -> bool:
    while places and path and path not in places:
        path = path.rpartition("/")[0]
    return path in places and bool(path)


def _removed(command: str) -> list[str]:
    """The paths that a command deletes or moves away."""
    if "rm " not in command and "mv " not in command:
        return []
    paths = []
    for step in shell.parts(command):
        program, *words = step.removeprefix("git ").split() or [""]
        named = [w.strip("\"'").removeprefix("./").rstrip("/") for w in words if w[0] != "-"]
        if program in ("rm", "mv") and "--cached" not in words:
            paths += named if program == "rm" else named[:-1]
    return paths
