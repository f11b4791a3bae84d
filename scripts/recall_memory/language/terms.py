"""The words that say what a text is about, in any script."""

from collections.abc import Set
from itertools import chain, groupby

_FUNCTION_WORDS = """
a about after again all already also am an and any are aren as at be because been before being both
but by can could did didn do does doesn doing don each even for from get got had has have he here
how i if in into is isn it its just let lets like ll may me might more most much my no nor not now
of off ok okay on once one only or other our out over own please re same she should so some still
such than that the their them then there these they this those through to too up us ve very via was
wasn we well were what when where which while who why will with won would yeah yes yet you your
"""
_IGNORED = frozenset(_FUNCTION_WORDS.split())
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) != "_")
_FOLDED = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION)).lower()
_STEM_LETTERS = 6
_MAX_REMEMBERED = 100_000

_GAP, _WORD, _UNSPACED, _KATAKANA = range(4)
_SCRIPTS = (
    (0x0E00, 0x0EFF, _UNSPACED),  # Thai and Lao.
    (0x3040, 0x309F, _GAP),  # Hiragana, which mostly spells grammar.
    (0x30A1, 0x30FA, _KATAKANA),
    (0x30FC, 0x30FF, _KATAKANA),
    (0x3400, 0x9FFF, _UNSPACED),
    (0xAC00, 0xD7AF, _UNSPACED),  # Hangul, whose particles are joined to the word.
    (0x0300, 0x036F, _WORD),  # Accents, points and vowel signs, which `isalnum` denies.
    (0x0591, 0x05C7, _WORD),
    (0x064B, 0x065F, _WORD),
    (0x0900, 0x0963, _WORD),
    (0x0966, 0x0DFF, _WORD),
)


class _Vocabulary(dict[bytes, tuple[str, ...]]):
    """Each distinct word is analysed once."""

    def __missing__(self, written: bytes) -> tuple[str, ...]:
        if len(self) > _MAX_REMEMBERED:
            self.clear()
        word = written.decode()
        found = self[written] = _stemmed(word) if written.isascii() else _by_script(word.lower())
        return found


class _Scripts(dict[str, int]):
    def __missing__(self, char: str) -> int:
        known = (script for first, last, script in _SCRIPTS if first <= ord(char) <= last)
        script = self[char] = next(known, _WORD if char.isalnum() or char == "_" else _GAP)
        return script


_terms_of_word = _Vocabulary().__getitem__
_script_of = _Scripts().__getitem__


def terms(text: str) -> list[str]:
    """Stems of words, and pairs of characters where a script has no spaces."""
    words = text.encode("utf-8", "replace").translate(_FOLDED).split()
    return list(chain.from_iterable(map(_terms_of_word, words)))


def subject(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def share(part: Set[str], whole: Set[str]) -> float:
    """How much of `part` is in `whole`."""
    return len(part & whole) / len(part) if part else 0.0


def _stemmed(word: str) -> tuple[str, ...]:
    if word in _IGNORED or (len(word) < 2 and not word.isdigit()):
        return ()
    if len(word) > 3 and word[-1] in "sdge":
        for ending in ("ing", "ed", "es", "s", "e"):
            if word.endswith(ending) and len(word) - len(ending) > 2 and word[-2:] != "ss":
                word = word[: -len(ending)]
                break
    return (word[:-1] if len(word) > 3 and word[-1] == word[-2] and word.isalpha() else word,)


def _by_script(word: str) -> tuple[str, ...]:
    found: list[str] = []
    for script, characters in groupby(word, _script_of):
        run = "".join(characters)
        if script == _UNSPACED:
            found += [run[i : i + 2] for i in range(max(len(run) - 1, 1))]
        elif script == _KATAKANA:
            found.append(run)
        elif script == _WORD and run.isascii():
            found += _stemmed(run)
        elif script == _WORD and len(run) > 1:
            found.append(run[:_STEM_LETTERS])  # Cutting is the one stemmer that suits any language.
    return tuple(found)
