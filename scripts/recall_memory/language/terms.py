"""Cuts text in any script into words, and words into the terms that memory and search compare.

The search index stores these terms, so a change to them must raise `search.index.FORMAT`.
"""

import re
import unicodedata
from collections.abc import Set
from functools import cache, lru_cache
from itertools import groupby

MAX_WORD_CHARS = 80
_FOREIGN_STEM_CHARS = 6
_FILLERS = """
a about after again all also am an and any are as at be because been before being but by can could
d did didn do does doesn doing don for from had has have he her here him his how i if in into is
isn it its just ll m me my of on or our re s she should so some t than that the their them then
there these they this those to us ve was wasn we were what when where which while who whom why
will with would you your
"""
# These say nothing of a sentence's subject, but they count in a query such as "not found".
_WEAK_WORDS = """
already aren both each even get got let lets like may might more most much no nor not now off ok
okay once one only other out over own please same still such through too up very via well won yeah
yes yet
"""
FILLERS = frozenset(_FILLERS.split())
_IGNORED = FILLERS.union(_WEAK_WORDS.split())
_ENDINGS = (
    *("ability", "ation", "ment", "ness", "able", "ance", "ence", "ency"),
    *("ator", "ate", "ion", "ity", "ure", "al", "er", "at", "ur"),
)
_UNSPACED_SCRIPTS = (
    ("\u0e00", "\u0eff"),  # Thai and Lao.
    ("\u1000", "\u109f"),  # Burmese.
    ("\u1780", "\u17ff"),  # Khmer.
    ("\u3005", "\u9fff"),  # Kana and Han.
    ("\uac00", "\ud7ff"),  # Hangul, whose particles are joined to their words.
    ("\U00020000", "\U0003ffff"),
)
HIRAGANA = re.compile("[\u3040-\u309f]")  # It mostly spells grammar, as fillers do in English.
_ACCENT = re.compile("[\u0300-\u036f\ufe00-\ufe0f]")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_PUNCTUATION = {code: " " for code in range(128) if not chr(code).isalnum() and chr(code) != "_"}
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z0-9]+(?=[A-Z][a-z])|[A-Z0-9]*[^A-Z_]+|[A-Z0-9]+")


def words(text: str) -> list[str]:
    """Returns the runs of letters, digits and underscores, without accents, in their own case."""
    if not text.isascii():
        text = _NON_ASCII.sub(_bare_letters, text)
    return text.translate(_PUNCTUATION).split()


def terms(text: str) -> list[str]:
    """Returns, in order, the terms that say what `text` is about. An identifier stays whole."""
    found = []
    for word in words(HIRAGANA.sub(" ", text)):
        if is_unspaced(word[0]):
            found += parts(word)
        elif word.lower() not in _IGNORED and (len(word.strip("_")) > 1 or word.isdigit()):
            found.append(stem(word))
    return found


def subject(text: str) -> frozenset[str]:
    """Returns the distinct terms that say what `text` is about."""
    return frozenset(terms(text))


def share(part: Set[str], whole: Set[str]) -> float:
    """Returns the fraction of `part` that is in `whole`."""
    return len(part & whole) / len(part) if part else 0.0


def search_terms(text: str) -> set[str]:
    """Returns every term that `text` can be found by, fillers and parts of identifiers included."""
    return set().union(*map(word_terms, set(words(text))))


@lru_cache(maxsize=50_000)
def word_terms(word: str) -> tuple[str, ...]:
    """Returns the search term of a word and its parts', or an unspaced run's pairs."""
    if is_unspaced(word[0]):
        return (*parts(word), word[-1])  # So every character begins a term.
    return tuple(dict.fromkeys(search_term(piece) for piece in (word, *parts(word))))


def folded(text: str) -> str:
    """Returns what is left of `text` when case, accents and punctuation do not count."""
    return " ".join(words(text.replace("_", " "))).casefold()


def parts(word: str) -> list[str]:
    """Returns the pieces of an identifier, or the overlapping pairs in a script without spaces."""
    if is_unspaced(word[0]):
        return [word[at : at + 2] for at in range(max(len(word) - 1, 1))]
    return _PART.findall(word[:MAX_WORD_CHARS])


@cache
def is_unspaced(character: str) -> bool:
    return any(first <= character <= last for first, last in _UNSPACED_SCRIPTS)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Returns what the forms of a word share, so `order_totals` and `orderTotal` are one term."""
    term = search_term(word)
    if term.isascii() or re.search(r"[\d_]", word):
        return term
    return term[:_FOREIGN_STEM_CHARS]  # Cutting is the one stemmer that suits any language.


def search_term(word: str) -> str:
    """Returns an English word's stem, and any other word whole: search looks up its forms."""
    joined = word.replace("_", "").casefold()[:MAX_WORD_CHARS]
    if joined.isascii() and joined.isalpha() and len(joined) > 3:
        return _english_stem(joined)
    return joined


def _english_stem(word: str) -> str:
    if word[-1] == "s" and word[-2] not in "su":
        word = word[:-1]
    for ending, shortest in (("ly", 4), ("ing", 3), ("ed", 3)):
        rest = word.removesuffix(ending)
        if len(rest) >= shortest and rest.strip("bcdfghjklmnpqrstvwxz"):  # A stem has a vowel.
            word = rest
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


def _bare_letters(match: re.Match[str]) -> str:
    """Drops accents, turns symbols into spaces, and puts spaces round an unspaced script."""
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in match[0])
    bare = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", letters)))
    pieces = []
    for unspaced, characters in groupby(bare, is_unspaced):
        run = "".join(characters)
        pieces.append(f" {run} " if unspaced else run)
    return "".join(pieces)
