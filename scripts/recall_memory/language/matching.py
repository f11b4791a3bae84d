"""Tells whether a text holds a phrase, either as it is written or as a quoted search finds it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate

from recall_memory.language import terms

_ASCII = bytes(range(128))
_ACCENT = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u02bc\u201c\u201d\u2010\u2013\u2014", "'''\"\"---")


class Phrase:
    """Case, accents and spacing never count, and punctuation between whole words does not.

    A sign at either end does, so that "C++" is not found in every "c".
    """

    def __init__(self, text: str) -> None:
        written = _written(text)
        self._forms: list[tuple[str, Callable[[str], str], str]] = [(written, _written, "")]
        core = written.strip("\"'").rstrip(".,;:!?")
        if core[:1].isalnum() and core[-1:].isalnum():
            self._forms.append((terms.folded(text), terms.folded, " "))
        words = sorted(set(re.findall(r"[^\W_]+", written)), key=len, reverse=True)
        self._words = [word.encode() for word in words]

    def may_be_in(self, data: bytes) -> bool:
        """A quick first test, which holds whatever markup or escapes lie between the words."""
        bare = _bare(data)
        return all(word in bare for word in self._words)

    def is_in(self, text: str) -> bool:
        return self.may_be_in(text.encode("utf-8", "replace")) and any(
            f"{edge}{wanted}{edge}" in f"{edge}{fold(text)}{edge}"
            for wanted, fold, edge in self._forms
            if wanted
        )

    def lines_in(self, lines: list[str]) -> set[int]:
        """Return the numbers of the lines that hold the phrase, or a part of it that wraps."""
        if not self.is_in("\n".join(lines)):
            return set()
        found: set[int] = set()
        for wanted, fold, edge in self._forms:
            found.update(_lines_with(wanted, list(map(fold, lines)), edge))
        return found


def _lines_with(wanted: str, lines: list[str], edge: str) -> Iterator[int]:
    numbers = [number for number, line in enumerate(lines) if line]
    starts = list(accumulate((len(lines[number]) + 1 for number in numbers), initial=0))
    whole = edge + " ".join(filter(None, lines)) + edge
    for match in re.finditer(f"(?={re.escape(edge + wanted + edge)})", whole):
        first, end = match.start(), match.start() + len(wanted)
        yield from numbers[bisect_right(starts, first) - 1 : bisect_left(starts, end)]


def _written(text: str) -> str:
    return " ".join(_bare(text.encode("utf-8", "replace")).decode().split())


def _bare(data: bytes) -> bytes:
    """Lower the case of UTF-8 and drop its accents. As bytes, a whole index takes little time."""
    if not data.isascii():
        others = data.translate(None, _ASCII).decode("utf-8", "replace")
        if not unicodedata.is_normalized("NFC", others):
            data = unicodedata.normalize("NFC", data.decode("utf-8", "replace")).encode()
            others = data.translate(None, _ASCII).decode()
        for character in set(others):
            if (bare := _bare_character(character)) != character:
                data = data.replace(character.encode(), bare.encode())
    return data.lower()


@cache
def _bare_character(character: str) -> str:
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", character)).casefold()
    return unicodedata.normalize("NFC", bare).translate(_TYPOGRAPHY)
