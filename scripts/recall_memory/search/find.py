"""Searches one index, by words or by a regular expression, for a page of hits."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base import patterns
from recall_memory.base.errors import RecallError
from recall_memory.search import misses, records, snippet
from recall_memory.search import query as queries
from recall_memory.search.filters import Filters
from recall_memory.search.forms import with_forms
from recall_memory.search.index import Index, Message
from recall_memory.search.query import Query
from recall_memory.search.rank import Candidates, Match, rank
from recall_memory.search.snippet import Snippet

_HITS_FROM_A_TURN = 2
_OTHER_WORDINGS = 0.5  # What a turn gains from each wording but the one that suits it best.


class Replaced(NamedTuple):
    """A decision or a rule from a hit's turn that no longer stands."""

    text: str
    by: str  # The ref of the turn that ended it.


class Hit(NamedTuple):
    score: float
    message: Message
    snippet: Snippet
    is_second: bool = False  # A better hit is from the same turn.
    project: str = ""  # The root, if it is not the project that was asked.
    title: str = ""  # Its session's, like the next.
    outcome: str = ""
    replaced: tuple[Replaced, ...] = ()


class Found(NamedTuple):
    hits: list[Hit]
    instead: str = ""  # What was searched for, if the query as typed matched nothing.
    is_weak: bool = False
    unmatched: Sequence[str] = ()


def by_words(
    index: Index, wordings: Sequence[str], filters: Filters, limit: int, running: str = ""
) -> Found:
    """Returns the best hits for any of the wordings, and the words that matched nothing."""
    candidates = _candidates(index, filters, running)
    asked = [with_forms(queries.parse(wording), index) for wording in wordings]
    if not any(query.weights for query in asked):  # Such as "=>" or an emoji.
        signs = "|".join(re.escape(query.text) for query in asked if query.text)
        return by_pattern(index, signs, filters, limit) if signs else Found([])
    found = _first_to_match(index, asked, candidates, limit)
    return found._replace(unmatched=misses.unmatched(index, asked, candidates.running_turn))


def by_pattern(index: Index, pattern: str, filters: Filters, limit: int) -> Found:
    """Returns the newest matches of a regular expression, since none is better than another."""
    try:
        re.compile(pattern, re.MULTILINE)
    except (re.error, RecursionError, OverflowError) as error:
        raise RecallError(f"That is no regular expression: {error}. Try without --regex.") from None
    try:
        with patterns.matcher(pattern) as first_matches:
            return Found(page(_newest_matches(index, first_matches, filters, limit), limit))
    except TimeoutError:
        raise RecallError(
            "That regular expression takes too long, so the search gave up. A repeat within a "
            "repeat, as in (a+)+, is the usual cause: simplify it, or try without --regex."
        ) from None


def _newest_matches(
    index: Index, first_matches: patterns.Matcher, filters: Filters, limit: int
) -> list[Hit]:
    hits: list[Hit] = []
    turns = 0
    for turn in reversed(filters.turns(index)):
        wanted = [r for r in index.records_of(turn.id) if filters.role in ("", r.role)]
        wanted.sort(key=lambda record: records.ROLES.index(record.role))
        spans = first_matches([record.text for record in wanted])
        found = [(record, span) for record, span in zip(wanted, spans) if span]
        for place, (record, span) in enumerate(found[:_HITS_FROM_A_TURN]):
            excerpt = snippet.for_match(record.text, span)
            hits.append(Hit(1, Message(turn, record), excerpt, is_second=place > 0))
        turns += bool(found)
        if turns == limit:
            break
    return hits


def page(hits: list[Hit], limit: int) -> list[Hit]:
    """Returns each turn's best hit, the newer of equals first, then second hits while they fit."""
    newest_first = sorted(hits, key=lambda hit: hit.message.turn.time, reverse=True)
    return sorted(newest_first, key=lambda hit: (hit.is_second, -round(hit.score, 6)))[:limit]


def _first_to_match(index: Index, asked: list[Query], candidates: Candidates, limit: int) -> Found:
    """Tries the wordings as typed, then as phrases, then respelled, until something matches."""
    if (found := _fused(index, asked, candidates, limit)).hits:
        return found
    # As a phrase, a name is found even where a long line was cut in the middle of it.
    names = [
        q._replace(phrases=[q.literal]) for q in asked if len(q.required) > 1 and not q.phrases
    ]
    if (found := _fused(index, names, candidates, limit)).hits:
        return found
    near = [_second_try(index, query) for query in asked]
    changed = [new for new, old in zip(near, asked) if new.text != old.text]
    found = _fused(index, changed, candidates, limit)
    return found._replace(instead=changed[0].text) if found.hits else found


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


def _fused(index: Index, asked: list[Query], candidates: Candidates, limit: int) -> Found:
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
    hits, match_of = [], {}
    for number, by_record in by_turn.items():
        (turn,) = index.turns("id = ?", [number])
        best = list(by_record.values())[:_HITS_FROM_A_TURN]
        gain = _OTHER_WORDINGS * (totals[number] - best[0].score)
        for place, match in enumerate(best):
            message = Message(turn, match.passage.record)
            match_of[message.ref] = match
            hits.append(Hit(match.score + gain, message, Snippet("", []), is_second=place > 0))
    shown = [hit._replace(snippet=_excerpt(match_of[hit.message.ref])) for hit in page(hits, limit)]
    earlier = [match for match in matches if match.turn != candidates.running_turn]
    return Found(shown, is_weak=misses.is_weak(earlier, asked))


def _excerpt(match: Match) -> Snippet:
    """It is the dearest part of a hit, so only those on the page get one."""
    following = match.passage.following if match.query.phrases else ""
    return snippet.for_query(match.passage.text + following, match.query)
