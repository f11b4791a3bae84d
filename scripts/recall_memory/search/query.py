"""Turns what a person or an agent typed into terms. Only a pair of double quotes means anything."""

from collections.abc import Iterator
from typing import NamedTuple

from recall_memory.base.text import plain
from recall_memory.language import terms
from recall_memory.search.index import Index

MAX_QUERY_CHARS = 2000
_PART_WEIGHT = 0.5
_SHORTEST_MISSPELT = 5  # Any shorter word is one letter away from some other word.


class Query(NamedTuple):
    weights: dict[str, float]  # By term, in the order typed.
    required: list[list[str]]  # Each is a word's whole term, then its parts, which may stand in.
    phrases: list[str]  # Folded.
    literal: str  # All of it, folded.
    text: str
    forms: dict[str, list[str]]  # By term, the others that count as it.


def parse(typed: str) -> Query:
    text = plain(typed[:MAX_QUERY_CHARS]).strip()
    pieces = text.replace("“", '"').replace("”", '"').split('"')
    quoted = [piece for piece in pieces[1:-1:2] if terms.folded(piece)]
    found = [word for word in terms.words(text) if word.strip("_")]
    weights: dict[str, float] = {}
    for word in [word for word in found if word.lower() not in terms.FILLERS] or found:
        for place, term in enumerate(_terms(word)):
            weights[term] = max(weights.get(term, 0), _weight(term, is_part=place > 0))
    is_one_name = len(text.split()) == 1 and not any(terms.is_unspaced(w[0]) for w in found)
    needed = found if is_one_name else terms.words(" ".join(quoted))
    required = [need for word in needed if word.strip("_") for need in _needs(word)]
    phrases = [terms.folded(phrase) for phrase in quoted]
    return Query(weights, required, phrases, terms.folded(text), text, forms={})


def respelled(query: Query, index: Index) -> Query:
    """Replaces each word that the index lacks by the commonest that is near it, if any."""
    text = query.text
    for word in list(dict.fromkeys(terms.words(text)))[:8]:
        if 4 <= len(word) <= 40 and not index.frequency(terms.search_term(word)):
            text = text.replace(word, _nearest(word.casefold(), index) or word)
    return parse(text)


def _nearest(word: str, index: Index) -> str:
    """Returns a word one slip of the keyboard away, or else a longer one, such as a full hash."""
    if len(word) >= _SHORTEST_MISSPELT and word.isalpha() and not terms.is_unspaced(word[0]):
        spellings = {terms.search_term(edit): edit for edit in _edits(word)}
        count, nearest = max((index.frequency(term), edit) for term, edit in spellings.items())
        if count:
            return nearest
    start = word.replace("_", "")
    return next((term for term in index.terms_from(start) if term != start), "")


def _edits(word: str) -> Iterator[str]:
    letters = sorted({*"abcdefghijklmnopqrstuvwxyz", *word})
    for at in range(len(word) + 1):
        start, rest = word[:at], word[at:]
        yield from (start + letter + rest for letter in letters)
        yield from (start + letter + rest[1:] for letter in letters)
        yield start + rest[1:]
        yield start + rest[1:2] + rest[:1] + rest[2:]


def _weight(term: str, *, is_part: bool) -> float:
    if terms.is_unspaced(term[0]):
        return _PART_WEIGHT ** len(terms.HIRAGANA.findall(term))
    return _PART_WEIGHT if is_part else 1


def _terms(word: str) -> list[str]:
    return terms.parts(word) if terms.is_unspaced(word[0]) else list(terms.word_terms(word))


def _needs(word: str) -> list[list[str]]:
    return [[pair] for pair in _terms(word)] if terms.is_unspaced(word[0]) else [_terms(word)]
