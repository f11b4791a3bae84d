"""From text to the terms that the index holds. Queries and snippets use the same rules."""

import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

MAX_WORD_CHARS = 80
_CACHE_BYTES, _BYTES_AN_ENTRY = 30_000_000, 150
_SPACES = bytes(b if b > 127 or b == ord("_") or chr(b).isalnum() else 32 for b in range(256))
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z0-9]+(?=[A-Z][a-z])|[A-Z0-9]*[^A-Z_]+|[A-Z0-9]+")
_UNSPACED = (
    (0x0E00, 0x0EFF),  # Thai and Lao.
    (0x1000, 0x109F),  # Burmese.
    (0x1780, 0x17FF),  # Khmer.
    (0x3005, 0x9FFF),  # Kana and Han.
    (0xAC00, 0xD7FF),  # Hangul, whose particles are joined to their words.
    (0x20000, 0x3FFFF),
)
_ENDINGS = (
    *("ability", "ation", "ment", "ness", "able", "ance", "ence", "ency"),
    *("ator", "ate", "ion", "ity", "ure", "al", "er", "at", "ur"),
)

K = TypeVar("K")


class _Memo(dict[K, str]):
    """A cache that `map` and `str.translate` can consult at the speed of a dict."""

    def __init__(self, compute: Callable[[K], str]) -> None:
        self.compute, self.size = compute, 0

    def __missing__(self, key: K) -> str:
        if self.size > _CACHE_BYTES:
            self.clear()
            self.size = 0
        value = self[key] = self.compute(key)
        self.size += _BYTES_AN_ENTRY + 4 * len(value)
        return value


def index_terms(text: str) -> str:
    """Each term of `text` at least once, with spaces between them."""
    return " ".join(map(_TERMS.__getitem__, set(text.encode().translate(_SPACES).split())))


def role_term(role: str) -> str:
    """Each passage has its role as a term, which no text can produce."""
    return f"§{role}"


def words(text: str) -> list[str]:
    """Runs of letters, digits and underscores, without accents and in their own case."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_LETTERS).replace("\0\0", "")
    return text.encode().translate(_SPACES).decode().split()


def folded(text: str) -> str:
    """What is left of `text` when case, accents and punctuation do not count."""
    return " ".join(words(text.replace("_", " "))).casefold()


def whole(word: str) -> str:
    """`order_totals` and `orderTotals` are one term."""
    return stem(word.replace("_", "").casefold()[:MAX_WORD_CHARS])


def parts(word: str) -> list[str]:
    """The pieces of an identifier, or the overlapping pairs in a script without spaces."""
    if is_unspaced(word[0]):
        return [word[at : at + 2] for at in range(max(len(word) - 1, 1))]
    return _PART.findall(word[:MAX_WORD_CHARS])


def terms(word: str) -> list[str]:
    if is_unspaced(word[0]):
        return [*parts(word), word[-1]]  # So every character begins a term.
    if "_" not in word and (word.islower() or word.isdigit()):
        return [whole(word)]
    return list(dict.fromkeys(map(whole, (word, *parts(word)))))


def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and any(low <= ord(character) <= top for low, top in _UNSPACED)


def stem(word: str) -> str:
    """An English word without its endings. The result need not be a word."""
    if len(word) < 4 or not word.isalpha() or not word.isascii():
        return word
    if word[-1] == "s" and word[-2] not in "su":
        word = word[:-1]
    for ending, shortest in (("ly", 4), ("ing", 3), ("ed", 3)):
        if word.endswith(ending) and len(word) - len(ending) >= shortest:
            rest = word[: -len(ending)]
            word = rest if rest.strip("bcdfghjklmnpqrstvwxz") else word
    while word.endswith(_ENDINGS):
        fitting = [e for e in _ENDINGS if word.endswith(e) and len(word) - len(e) >= 4]
        if not fitting:
            break
        word = word.removesuffix(fitting[0])
    if len(word) > 3 and word[-1] == "e":
        word = word[:-1]
    if len(word) > 3 and word[-1] == word[-2]:
        word = word[:-1]
    return word[:-1] + "i" if word[-1] == "y" and len(word) > 3 else word


def _letter(code: int) -> str:
    """NULs go round a character of an unspaced script, and so cancel out within a run."""
    character = chr(code)
    if unicodedata.category(character)[0] not in "LMN":
        return "_" if character == "_" else " "
    decomposed = unicodedata.normalize("NFKD", character)
    bare = "".join(c for c in decomposed if not "\u0300" <= c <= "\u036f")
    bare = "" if "\ufe00" <= bare <= "\ufe0f" else unicodedata.normalize("NFC", bare)
    return f"\0{bare}\0" if bare and is_unspaced(bare[0]) else bare


def _terms_of(token: bytes) -> str:
    text = token.decode()
    if token.isalnum() and text == text.lower():  # Most are, and every new word comes by here.
        return stem(text[:MAX_WORD_CHARS])
    if token.isascii():
        return " ".join(terms(text))
    return " ".join([term for word in words(text) for term in terms(word)])


_LETTERS = _Memo(_letter)
_TERMS = _Memo(_terms_of)
