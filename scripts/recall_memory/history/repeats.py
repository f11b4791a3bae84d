"""Finds any of many phrases in a text, in one pass however many there are."""

import re
from collections.abc import Iterator

SHORTEST = 4
_OUTSIDE_A_WORD = r"(?:(?<![a-z])|(?<=\\[nt]))"  # A program's text may have "\n" for a new line.


class Repeats:
    """Case does not count, and a phrase is not found inside a longer word."""

    def __init__(self) -> None:
        self._phrases: set[str] = set()
        self._lengths: dict[str, set[int]] = {}  # Of the phrases that begin alike.
        self._initials: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._phrases)

    def add(self, phrase: str) -> None:
        lowered = _lowered(phrase)
        self._phrases.add(lowered)
        self._lengths.setdefault(lowered[:SHORTEST], set()).add(len(lowered))
        self._initials.add(lowered[0])

    def replaced(self, text: str, mark: str) -> str:
        """Put `mark` in place of each repeat, or of each run of repeats that overlap."""
        kept, done = [], 0
        for start, end in self._places(_lowered(text)):
            if start >= done:
                kept += [text[done:start], mark]
            done = max(done, end)
        return "".join([*kept, text[done:]])

    def _places(self, text: str) -> Iterator[tuple[int, int]]:
        initials = re.escape("".join(sorted(self._initials)))
        for initial in re.finditer(f"{_OUTSIDE_A_WORD}[{initials}]", text):
            start = initial.start()
            for length in self._lengths.get(text[start : start + SHORTEST], ()):
                end = start + length
                if text[start:end] in self._phrases and not "a" <= text[end : end + 1] <= "z":
                    yield start, end


def _lowered(text: str) -> str:
    """Keep every position: a dotted capital I is the one letter that would become two."""
    return text.replace("\u0130", "I").lower()
