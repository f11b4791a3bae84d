"""Which passages have each term of a query, and how much each term is worth."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import accumulate

from recall_memory.language.terms import is_unspaced
from recall_memory.search.index import Index
from recall_memory.search.query import Query
from recall_memory.search.records import SPOKEN, role_term

MAX_TERMS = 24
BUDGET = 6_000  # Matches. Terms beyond it are too common to be followed into all tool output.
_COMMON_TERMS = 3  # How many of those are followed at all.


class Postings:
    """With `exhaustive`, which a narrow filter needs, no match is passed over for speed."""

    def __init__(self, index: Index, query: Query, role: str, *, exhaustive: bool) -> None:
        self.index, self.query = index, query
        total = sum(index.layout.size_of) + 1
        counts = {term: self._count(term) for term in query.weights}
        rarest = sorted(counts, key=lambda term: counts[term] or total)[:MAX_TERMS]
        worth = {
            term: weight * math.log(1 + total / max(counts[term], 1))
            for term, weight in query.weights.items()
            if term in rarest
        }
        self.shares = {term: value / sum(worth.values()) for term, value in worth.items()}

        present = [term for term in rarest if counts[term]]
        spent = accumulate(counts[term] for term in present)
        rare = [t for t, used in zip(present, spent) if used <= BUDGET or exhaustive or role]
        limits = [_quoted(role_term(role))] if role else []
        if not query.phrases:
            limits += map(_either_spelling, query.required[:MAX_TERMS])
        leads = list(map(_quoted, rare)) or [_all(map(_quoted, present))]
        promising = _any([*leads, *(_quoted(role_term(role)) for role in SPOKEN)])
        self.of: dict[str, list[int]] = {}
        for term in present[: None if query.required else len(rare) + _COMMON_TERMS]:
            is_thinned = term not in rare and not query.required
            self.of[term] = index.matching(
                _all([_quoted(term), *limits, *[promising] * is_thinned])
            )

    def near_phrases(self) -> set[int] | None:
        """Where all quoted words are, in one passage or running on into the next."""
        allowed = None
        for terms in self.query.required[:MAX_TERMS] if self.query.phrases else ():
            found = set(self.index.matching(_either_spelling(terms)))
            found |= {passage - 1 for passage in found}
            allowed = found if allowed is None else allowed & found
        return allowed

    def _count(self, term: str) -> int:
        if _is_start(term):
            return len(self.index.matching(_quoted(term)))
        return self.index.frequency(term)


def _quoted(term: str) -> str:
    """The one way from a query's text into FTS5's syntax."""
    return '"' + term.replace('"', '""') + '"' + "*" * _is_start(term)


def _is_start(term: str) -> bool:
    return len(term) == 1 and is_unspaced(term)


def _either_spelling(terms: list[str]) -> str:
    whole, *parts = map(_quoted, terms)
    return _any([whole, _all(parts)]) if parts else whole


def _all(expressions: Iterable[str]) -> str:
    return f"({' AND '.join(expressions)})"


def _any(expressions: Iterable[str]) -> str:
    return f"({' OR '.join(expressions)})"
