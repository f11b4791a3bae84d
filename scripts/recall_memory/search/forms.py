"""Finds a word's other forms in the index, in any language that inflects by endings.

Two words are forms of one if they differ only in endings that are short beside what they share.
English has a stemmer, and would only gain false friends such as "contract" and "contrast".
"""

from itertools import takewhile

from recall_memory.language import terms
from recall_memory.search.index import Index
from recall_memory.search.query import Query
from recall_memory.search.records import DIALOGUE, role_term

_SHORTEST_STEM = 3
_SHORTEST_WHOLE_STEM = 5
_LONGEST_ENDING_OF_A_SHORT_STEM = 3
_VOWELS = frozenset("aeiouyаеиоуыэюяіαεηιουω")
_MOST_FORMS = 12
_MOST_TERMS = 24
_ENOUGH_PASSAGES = 40
_SAID = " OR ".join(f'"{role_term(role)}"' for role in DIALOGUE)
_ONLY_ENGLISH = "the and of with that this you it we for not from should can"
_ENGLISH = " OR ".join(f'"{terms.search_term(word)}"' for word in _ONLY_ENGLISH.split())


def with_forms(query: Query, index: Index) -> Query:
    """Return the query with the other forms of its words. Phrases and identifiers have none."""
    if query.phrases:
        return query
    plain_words = (word for word in terms.words(query.text) if len(terms.parts(word)) == 1)
    asked = [term for term in map(terms.search_term, plain_words) if term in query.weights]
    found = {term: _forms(term, index) for term in asked[:_MOST_TERMS]}
    return query._replace(forms={term: forms for term, forms in found.items() if forms})


def are_forms(one: str, other: str) -> bool:
    stem = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other))))
    if stem == min(len(one), len(other)) >= _SHORTEST_WHOLE_STEM:  # Suffixes can pile up.
        return max(len(one), len(other)) <= 2 * stem
    return stem >= _SHORTEST_STEM and all(_is_ending(w[stem:], stem) for w in (one, other))


def _is_ending(letters: str, stem: int) -> bool:
    """After a short stem, a consonant more often makes another word than another form."""
    if not letters or (letters[0] in _VOWELS and len(letters) <= _LONGEST_ENDING_OF_A_SHORT_STEM):
        return True
    return stem > _SHORTEST_STEM and len(letters) <= stem - 2


def _forms(term: str, index: Index) -> list[str]:
    if len(term) < _SHORTEST_STEM or not _is_word(term) or _englishness(term, index) > 0:
        return []
    start = term[: max(len(term) // 2, _SHORTEST_STEM)]
    near = [w for w in index.terms_from(start) if w != term and _is_word(w) and are_forms(term, w)]
    return [word for word in near[:_MOST_FORMS] if _englishness(word, index) < 0]


def _is_word(term: str) -> bool:
    return not terms.is_unspaced(term[0]) and not any(map(str.isdigit, term))


def _englishness(term: str, index: Index) -> int:
    """Count how much more often a word is said among English words than elsewhere."""
    if not term.isascii():
        return -1
    said = f'"{term}" AND ({_SAID})'  # A term has only letters, so it needs no escaping.
    among_english = index.count(f"{said} AND ({_ENGLISH})", _ENOUGH_PASSAGES)
    if among_english == _ENOUGH_PASSAGES:
        return among_english
    return among_english - index.count(f"({said}) NOT ({_ENGLISH})", _ENOUGH_PASSAGES)
