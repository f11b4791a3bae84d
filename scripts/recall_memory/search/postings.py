"""Which passages have each term of a query, and how much each term is worth."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import accumulate

from recall_memory.language.terms import is_unspaced
from recall_memory.search.index import Index
from recall_memory.search.query import Query
from recall_memory.search.records import DIALOGUE, role_term

MAX_TERMS = 24
BUDGET = 6_000  # Matches. Terms beyond it are too common to be followed into all tool output.
_COMMON_TERMS = 3  # How many of those are followed at all.


class Postings:
    """Looks up a query's terms. With a `role` or a set of `turns`, no match is passed over."""

    def __init__(self, index: Index, query: Query, role: str, turns: set[int] | None) -> None:
        self.index, self.query, self.turns = index, query, turns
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
        budget = math.inf if role or turns is not None else BUDGET
        rare = [term for term, used in zip(present, spent) if used <= budget]
        limits = [_quoted(role_term(role))] if role else []
        if not query.phrases:
            limits += (expression(query, word) for word in query.required[:MAX_TERMS])
        spelled = {term: _any_form(query, term) for term in present}
        leads = [spelled[term] for term in rare] or [_all(spelled.values())]
        promising = _any([*leads, *(_quoted(role_term(role)) for role in DIALOGUE)])
        self.of: dict[str, list[int]] = {}
        for term in present[: None if query.required else len(rare) + _COMMON_TERMS]:
            conditions = [spelled[term], *limits]
            if term not in rare and not query.required:
                conditions.append(promising)
            self.of[term] = index.matching(_all(conditions))

    def coverage(self) -> dict[int, float]:
        """Returns each passage's share of the query."""
        sums: dict[int, float] = {}
        allowed, turn_of = self._near_phrases(), self.index.layout.turn_of
        for term, passages in self.of.items():
            for passage in passages:
                is_wanted = self.turns is None or turn_of[passage] in self.turns
                if is_wanted and (allowed is None or passage in allowed):
                    sums[passage] = sums.get(passage, 0) + self.shares[term]
        return sums

    def _near_phrases(self) -> set[int] | None:
        """Returns the passages that hold all quoted words, alone or with the next passage."""
        allowed = None
        for terms in self.query.required[:MAX_TERMS] if self.query.phrases else ():
            found = set(self.index.matching(expression(self.query, terms)))
            found |= {passage - 1 for passage in found}
            allowed = found if allowed is None else allowed & found
        return allowed

    def _count(self, term: str) -> int:
        if _is_prefix(term) or term in self.query.forms:
            return self.index.count(_any_form(self.query, term))
        return self.index.frequency(term)


def expression(query: Query, word: list[str]) -> str:
    """Asks FTS5 for a word, given as its whole term and then its parts, which may stand in."""
    whole, *parts = (_any_form(query, term) for term in word)
    return _any([whole, _all(parts)]) if parts else whole


def _any_form(query: Query, term: str) -> str:
    return _any(map(_quoted, [term, *query.forms.get(term, ())]))


def _quoted(term: str) -> str:
    """Escapes a term for FTS5. This is the one way from a query's text into its syntax."""
    escaped = term.replace('"', '""')
    return f'"{escaped}"*' if _is_prefix(term) else f'"{escaped}"'


def _is_prefix(term: str) -> bool:
    return len(term) == 1 and is_unspaced(term)


def _all(expressions: Iterable[str]) -> str:
    return f"({' AND '.join(expressions)})"


def _any(expressions: Iterable[str]) -> str:
    return f"({' OR '.join(expressions)})"
