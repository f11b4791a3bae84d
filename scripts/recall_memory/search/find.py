"""Searches one index, by words or by a regular expression, for a page of hits."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.search import query as queries
from recall_memory.search import records, snippet
from recall_memory.search.filters import Filters
from recall_memory.search.index import Index, Message
from recall_memory.search.query import Query
from recall_memory.search.rank import Candidates, Match, rank
from recall_memory.search.snippet import Snippet

_HITS_FROM_A_TURN = 2
_OTHER_WORDINGS = 0.5  # What a turn gains from each wording but the one that suits it best.


class Hit(NamedTuple):
    score: float
    message: Message
    snippet: Snippet
    is_second: bool = False  # A better hit is from the same turn.
    project: str = ""  # The root, if it is not the project that was asked.


class Found(NamedTuple):
    hits: list[Hit]
    instead: str = ""  # What was searched for, if the query as typed matched nothing.


def by_words(
    index: Index, wordings: Sequence[str], filters: Filters, limit: int, running: str = ""
) -> Found:
    """Tries the wordings as typed, then as phrases, then respelled, until something matches."""
    candidates = _candidates(index, filters, running)
    asked = [queries.parse(wording) for wording in wordings]
    if hits := _fused(index, asked, candidates, limit):
        return Found(hits)
    # As a phrase, a name is found even where a long line was cut in the middle of it.
    names = [
        q._replace(phrases=[q.literal]) for q in asked if len(q.required) > 1 and not q.phrases
    ]
    if hits := _fused(index, names, candidates, limit):
        return Found(hits)
    if not any(query.weights for query in asked):  # Such as "=>" or an emoji.
        signs = "|".join(re.escape(query.text) for query in asked if query.text)
        return by_pattern(index, signs, filters, limit) if signs else Found([])
    near = [_second_try(index, query) for query in asked]
    changed = [new for new, old in zip(near, asked) if new.text != old.text]
    hits = _fused(index, changed, candidates, limit)
    return Found(hits, changed[0].text if hits else "")


def by_pattern(index: Index, pattern: str, filters: Filters, limit: int) -> Found:
    """Returns the newest matches of a regular expression, since none is better than another."""
    try:
        compiled = re.compile(pattern, re.MULTILINE)
    except (re.error, RecursionError, OverflowError) as error:
        raise RecallError(f"That is no regular expression: {error}. Try without --regex.") from None
    hits: list[Hit] = []
    turns = 0
    for turn in reversed(filters.turns(index)):
        wanted = [r for r in index.records_of(turn.id) if filters.role in ("", r.role)]
        wanted.sort(key=lambda record: records.ROLES.index(record.role))
        found = [(record, match) for record in wanted if (match := compiled.search(record.text))]
        for place, (record, match) in enumerate(found[:_HITS_FROM_A_TURN]):
            excerpt = snippet.for_match(record.text, match.span())
            hits.append(Hit(1, Message(turn, record), excerpt, is_second=place > 0))
        turns += bool(found)
        if turns == limit:
            break
    return Found(page(hits, limit))


def page(hits: list[Hit], limit: int) -> list[Hit]:
    """Returns each turn's best hit, the newer of equals first, then second hits while they fit."""
    newest_first = sorted(hits, key=lambda hit: hit.message.turn.time, reverse=True)
    return sorted(newest_first, key=lambda hit: (hit.is_second, -round(hit.score, 6)))[:limit]


def _second_try(index: Index, query: Query) -> Query:
    """Respells a query, or drops quotes within it, which may be an error message's own."""
    if not query.phrases:
        return queries.respelled(query, index)
    if query.phrases == [query.literal]:
        return query
    return queries.parse(re.sub('["“”]', " ", query.text))


def _candidates(index: Index, filters: Filters, running: str) -> Candidates:
    is_narrowed = filters != Filters(role=filters.role)
    turns = {turn.id for turn in filters.turns(index)} if is_narrowed else None
    own = index.turns("session = ?", [running]) if running else []
    return Candidates(turns, filters.role, running_turn=own[-1].id if own else 0)


def _fused(index: Index, asked: list[Query], candidates: Candidates, limit: int) -> list[Hit]:
    """Ranks each wording, and scores a turn by its best one and a part of the others."""
    matches: list[Match] = []
    totals: Counter[int] = Counter()
    for query in asked:
        found = sorted(rank(index, query, candidates, limit), key=lambda match: match.score)
        totals.update({match.turn: match.score for match in found})
        matches += found
    by_turn: dict[int, dict[str, Match]] = {}
    for match in sorted(matches, key=lambda match: -match.score):
        by_turn.setdefault(match.turn, {}).setdefault(match.passage.record.tag, match)
    hits = []
    for number, by_record in by_turn.items():
        (turn,) = index.turns("id = ?", [number])
        best = list(by_record.values())[:_HITS_FROM_A_TURN]
        gain = _OTHER_WORDINGS * (totals[number] - best[0].score)
        for place, (score, _, passage, query) in enumerate(best):
            text = passage.text + passage.following if query.phrases else passage.text
            message, excerpt = Message(turn, passage.record), snippet.for_query(text, query)
            hits.append(Hit(score + gain, message, excerpt, is_second=place > 0))
    return page(hits, limit)
