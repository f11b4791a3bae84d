"""Finding cue phrases in a sentence.

A phrase matches whole words, in any letter case. "^" stands for the start of a clause, and a
phrase in a script without spaces matches anywhere.
"""

from functools import cached_property, lru_cache

_BREAKS, _QUOTES = ",;:!?()—–，、。；：！？¿¡،", '"“”*`'
_MARKS = str.maketrans(_BREAKS + _QUOTES, "^" * len(_BREAKS) + " " * len(_QUOTES), "'’")
_CONNECTIVES = dict.fromkeys(("and", "but", "so", "also", "please", "ok", "okay", "then", "-"), "^")


@lru_cache(maxsize=1024)
def spoken(sentence: str) -> str:
    """`sentence` in the form that phrases are looked for in."""
    marked = f"{sentence.lower()} ".replace(". ", "^").translate(_MARKS)
    words = marked.replace("^", " ^ ").split()
    return f" ^ {' '.join(map(_CONNECTIVES.get, words, words))} "


def clauses(said: str) -> list[str]:
    """Each clause of a `spoken` sentence, as a sentence of its own."""
    return [f" ^{clause}^ " for clause in said.split("^") if clause.strip()]


@lru_cache(maxsize=4096)
def _words(said: str) -> frozenset[str]:
    return frozenset(said.split())


class Phrases:
    """Called on a `spoken` sentence, says whether it holds any of them."""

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

    def __call__(self, said: str) -> bool:
        keywords, spaced, unspaced = self._index
        for keyword in keywords & _words(said):
            for phrase in spaced[keyword]:
                if phrase in said:
                    return True
        return not said.isascii() and any(map(said.__contains__, unspaced))

    def found(self, said: str) -> list[str]:
        """Those that it holds: the earliest first, and of two at one place the longer."""
        keywords, spaced, unspaced = self._index
        possible = [phrase for word in keywords & _words(said) for phrase in spaced[word]]
        held = filter(said.__contains__, possible if said.isascii() else possible + unspaced)
        return sorted(held, key=lambda phrase: (said.index(phrase), -len(phrase)))

    def around(self, said: str) -> tuple[str, str]:
        """The words before and after the first of them, within its clause."""
        for phrase in self.found(said):
            before, _, after = said.partition(phrase)
            before = "" if phrase.startswith(" ^") else before.rpartition("^")[2]
            return f"{before} ", f" {after.partition('^')[0]}"
        return "", ""

    def without(self, said: str) -> str:
        for phrase in self.found(said):
            said = said.replace(phrase, " ")
        return said
