"""Tells a miss from an answer. The hits are shown either way."""

from collections.abc import Sequence

from recall_memory.base.text import one_line
from recall_memory.language import terms
from recall_memory.search.index import Index
from recall_memory.search.postings import expression
from recall_memory.search.query import Query
from recall_memory.search.rank import Match

_ENOUGH = 0.7  # Of a wording's weight.
_MOST_WORDS = 8


def is_weak(matches: Sequence[Match], asked: Sequence[Query]) -> bool:
    """Say whether no passage holds enough of any wording.

    A lone wording has no other to make up for its choice of words, so a whole turn may hold it.
    """
    if any(match.share >= _enough(match.query) for match in matches):
        return False
    if len(asked) > 1 or not matches:
        return True
    best = max(matches, key=lambda match: match.score)
    # A paraphrase keeps few of its pairs of characters, even beside the right answer.
    return best.turn_share < _enough(best.query) / (2 if _has_pairs(best.query) else 1)


def unmatched(index: Index, asked: Sequence[Query], running_turn: int) -> list[str]:
    """Return the words that stand nowhere, other than in the turn that asks about them."""
    found: dict[str, str] = {}
    for query in asked:
        for word in terms.words(query.text):
            term = terms.word_terms(word)[0]
            if term in query.weights and not terms.is_unspaced(word[0]):
                found.setdefault(term, "" if _occurs(index, query, word, running_turn) else word)
    return [word for word in found.values() if word]


def warning(words: Sequence[str], *, is_weak: bool) -> str:
    """Say what is wrong with the hits, or nothing."""
    named = ", ".join(one_line(word, 40) for word in words[:_MOST_WORDS])
    sentences = [f"No match for: {named}."] if words else []
    if is_weak:
        sentences.append(
            "The best hit is weak: it holds only part of what was asked, "
            "so this may never have come up."
        )
    return " ".join(sentences)


def _enough(query: Query) -> float:
    """In a script without spaces, about every other pair of characters straddles two words."""
    return _ENOUGH / 2 if _has_pairs(query) else _ENOUGH


def _has_pairs(query: Query) -> bool:
    return any(terms.is_unspaced(term[0]) for term in query.weights)


def _occurs(index: Index, query: Query, word: str, running_turn: int) -> bool:
    turn_of = index.layout.turn_of
    passages = index.each_matching(expression(query, list(terms.word_terms(word))))
    return any(turn_of[passage] not in (0, running_turn) for passage in passages)
