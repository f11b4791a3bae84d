"""Searching one index: wordings fused, near spellings, regular expressions, and a page of hits."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.search import query as queries
from recall_memory.search import records, snippet
from recall_memory.search.filters import Filters
from recall_memory.search.index import Head, Index
from recall_memory.search.query import Query
from recall_memory.search.rank import Match, Sieve, rank
from recall_memory.search.records import Record
from recall_memory.search.snippet import Snippet

_HITS_FROM_A_TURN = 2
_OTHER_WORDINGS = 0.5  # What a turn gains from each wording but the one that suits it best.


class Hit(NamedTuple):
    score: float
    head: Head
    record: Record
    snippet: Snippet
    is_second: bool = False  # A better hit is from the same turn.
    project: str = ""  # The root, if it is not the project that was asked.


class Found(NamedTuple):
    hits: list[Hit]
    instead: str = ""  # What was searched for, if the query as typed matched nothing.


def by_words(
    index: Index, wordings: Sequence[str], filters: Filters, limit: int, running: str = ""
) -> Found:
    sieve = _sieve(index, filters, running)
    asked = [queries.parse(wording) for wording in wordings]
    if hits := _fused(index, asked, sieve, limit):
        return Found(hits)
    names = [queries.as_phrase(q) for q in asked if len(q.required) > 1 and not q.phrases]
    if hits := _fused(index, names, sieve, limit):
        return Found(hits)
    if not any(query.weights for query in asked):  # Such as "=>" or an emoji.
        signs = "|".join(re.escape(query.text) for query in asked if query.text)
        return by_pattern(index, signs, filters, limit) if signs else Found([])
    near = [_second_try(index, query) for query in asked]
    changed = [new for new, old in zip(near, asked) if new.text != old.text]
    hits = _fused(index, changed, sieve, limit)
    return Found(hits, changed[0].text if hits else "")


def by_pattern(index: Index, pattern: str, filters: Filters, limit: int) -> Found:
    """Newest first, since a pattern either matches or does not."""
    try:
        compiled = re.compile(pattern, re.MULTILINE)
    except (re.error, RecursionError, OverflowError) as error:
        raise RecallError(f"That is no regular expression: {error}. Try without --regex.") from None
    condition, values = filters.condition(index)
    hits: list[Hit] = []
    turns = 0
    for head in reversed(index.heads(condition or "1", values)):
        said = [r for r in index.records_of(head.id) if filters.role in ("", r.role)]
        said.sort(key=lambda record: records.ROLES.index(record.role))
        found = [(record, match) for record in said if (match := compiled.search(record.text))]
        for place, (record, match) in enumerate(found[:_HITS_FROM_A_TURN]):
            hits.append(
                Hit(1, head, record, snippet.for_match(record.text, match.span()), place > 0)
            )
        turns += bool(found)
        if turns == limit:
            break
    return Found(page(hits, limit))


def page(hits: list[Hit], limit: int) -> list[Hit]:
    """Each turn's best hit, the newer of two equals first. Second hits take what room is left."""
    newest_first = sorted(hits, key=lambda hit: hit.head.time, reverse=True)
    return sorted(newest_first, key=lambda hit: (hit.is_second, -round(hit.score, 6)))[:limit]


def _second_try(index: Index, query: Query) -> Query:
    """Quotes in a longer text may be an error message's own, and not ask for a phrase."""
    if not query.phrases:
        return queries.respelled(query, index)
    return query if query.phrases == [query.literal] else queries.without_phrases(query)


def _sieve(index: Index, filters: Filters, running: str) -> Sieve:
    condition, values = filters.condition(index)
    turns = {head.id for head in index.heads(condition, values)} if condition else None
    asking = index.heads("session = ?", [running]) if running else []
    return Sieve(turns, filters.role, asking[-1].id if asking else 0)


def _fused(index: Index, asked: list[Query], sieve: Sieve, limit: int) -> list[Hit]:
    matches: list[tuple[Match, Query]] = []
    totals: Counter[int] = Counter()
    for query in asked:
        found = sorted(rank(index, query, sieve, limit), key=lambda match: match.score)
        totals.update({match.turn: match.score for match in found})
        matches += [(match, query) for match in found]
    by_turn: dict[int, dict[str, tuple[Match, Query]]] = {}
    for match, query in sorted(matches, key=lambda pair: -pair[0].score):
        by_turn.setdefault(match.turn, {}).setdefault(match.record.tag, (match, query))
    hits, origins = [], {}
    for turn, distinct in by_turn.items():
        (head,) = index.heads("id = ?", [turn])
        best = list(distinct.values())[:_HITS_FROM_A_TURN]
        gain = _OTHER_WORDINGS * (totals[turn] - best[0][0].score)
        for place, (match, query) in enumerate(best):
            hits.append(Hit(match.score + gain, head, match.record, Snippet("", []), place > 0))
            origins[turn, match.record] = (match, query)
    return [_with_snippet(hit, *origins[hit.head.id, hit.record]) for hit in page(hits, limit)]


def _with_snippet(hit: Hit, match: Match, query: Query) -> Hit:
    pieces = records.passages(match.record.text)
    text = "".join(pieces[match.position : match.position + 1 + bool(query.phrases)])
    return hit._replace(snippet=snippet.for_query(text, query))
