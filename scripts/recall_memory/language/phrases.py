"""Finding cue phrases in a sentence.

A phrase matches whole words, in any letter case. "^" stands for the start of a clause, and a
phrase in a script without spaces matches anywhere.
"""

from functools import cached_property, lru_cache

_BREAKS, _QUOTES = ",;:!?()—–，、。；：！？¿¡،", '"“”*`'
_MARKS = str.maketrans(_BREAKS + _QUOTES, "^" * len(_BREAKS) + " " * len(_QUOTES), "'’")
_CONNECTIVES = dict.fromkeys(("and", "but", "so", "also", "please", "ok", "okay", "then", "-"), "^")


@lru_cache(maxsize=1024)
def normalized(sentence: str) -> str:
    """`sentence` in the form that phrases are looked for in."""
    marked = f"{sentence.lower()} ".replace(". ", "^").translate(_MARKS)
    words = marked.replace("^", " ^ ").split()
    return f" ^ {' '.join(map(_CONNECTIVES.get, words, words))} "


def clauses(wording: str) -> list[str]:
    """Each clause of a `normalized` sentence, as a sentence of its own."""
    return [f" ^{clause}^ " for clause in wording.split("^") if clause.strip()]


@lru_cache(maxsize=4096)
def _words(wording: str) -> frozenset[str]:
    return frozenset(wording.split())


class Phrases:
    """Called on a `normalized` sentence, says whether it holds any of them."""

    def __init__(self, *listed: str) -> None:
        self.listed = ",".join(listed)

    @cached_property
    def _index(self) -> tuple[frozenset[str], dict[str, list[str]], list[str]]:
        """Keywords, the phrases under each, and the phrases of scripts without spaces."""
        spaced: dict[str, list[str]] = {}
        unspaced = []
        for words in map(str.split, self.listed.split(",")):
            if words[-1] >= "\u2e80":
                unspaced.append(" ".join(words))
            else:
                keyword = max(sorted(words, reverse=True), key=len)  # A letter before "^".
                spaced.setdefault(keyword, []).append(f" {' '.join(words)} ")
        return frozenset(spaced), spaced, unspaced

    def __call__(self, wording: str) -> bool:
        keywords, spaced, unspaced = self._index
        for keyword in keywords & _words(wording):
            for phrase in spaced[keyword]:
                if phrase in wording:
                    return True
        return not wording.isascii() and any(map(wording.__contains__, unspaced))

    def found(self, wording: str) -> list[str]:
        """Those that it holds: the earliest first, and of two at one place the longer."""
        keywords, spaced, unspaced = self._index
        possible = [phrase for word in keywords & _words(wording) for phrase in spaced[word]]
        held = filter(wording.__contains__, possible if wording.isascii() else possible + unspaced)
        return sorted(held, key=lambda phrase: (wording.index(phrase), -len(phrase)))

    def around(self, wording: str) -> tuple[str, str]:
        """The words before and after the first of them, within its clause."""
        for phrase in self.found(wording):
            before, _, after = wording.partition(phrase)
            before = "" if phrase.startswith(" ^") else before.rpartition("^")[2]
            return f"{before} ", f" {after.partition('^')[0]}"
        return "", ""

    def without(self, wording: str) -> str:
        for phrase in self.found(wording):
            wording = wording.replace(phrase, " ")
        return wording
