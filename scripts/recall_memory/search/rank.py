"""Ranking turns: by their best passage, by all that they hold, and by their session.

A score is a share of the query's weight, so scores from two wordings or two projects compare.
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from itertools import compress, islice, repeat
from operator import add, mul
from typing import NamedTuple

from recall_memory.language import terms
from recall_memory.search import records
from recall_memory.search.index import LENGTH_STEPS, Index
from recall_memory.search.postings import Postings
from recall_memory.search.query import Query
from recall_memory.search.records import Record

_WEIGHED_TURNS = 200
_READ_TURNS = 20  # How many of the best are read, to see whether the words stand together.
_READ_PASSAGES = 3  # Of each.
_ROLE_WEIGHTS = {"user": 1.0, "assistant": 1.0, "reasoning": 0.8, "tool": 0.6, "subagent": 0.6}
_LENGTH_PENALTY = 0.35
_SHAPE_WEIGHTS = [
    _ROLE_WEIGHTS[role] * (1 - _LENGTH_PENALTY * step / LENGTH_STEPS)
    for role in records.ROLES
    for step in range(LENGTH_STEPS)
]
_IS_SPOKEN = bytes(shape // LENGTH_STEPS < len(records.SPOKEN) for shape in range(256))
_TURN, _SESSION, _TOGETHER, _LITERAL = 1.0, 0.5, 0.5, 1.0
_ECHO = 0.2
_NEAR_CHARS = 30


class Sieve(NamedTuple):
    turns: set[int] | None = None  # None lets all through.
    role: str = ""
    asking: int = 0  # The running turn, whose prompt is the question and not its answer.


class Match(NamedTuple):
    score: float
    turn: int
    record: Record
    position: int  # Which of the record's passages.


def rank(index: Index, query: Query, sieve: Sieve, limit: int) -> list[Match]:
    """The best records of the best turns, in no order."""
    ranking = _Ranking(index, query, sieve)
    weighed = len(index.layout.size_of) if query.phrases else max(limit, _WEIGHED_TURNS)
    found = filter(None, map(ranking.read, ranking.best_turns(weighed)))
    return [match for matches in islice(found, max(limit, _READ_TURNS)) for match in matches]


class _Ranking:
    def __init__(self, index: Index, query: Query, sieve: Sieve) -> None:
        self.index, self.query, self.sieve, self.layout = index, query, sieve, index.layout
        self.postings = Postings(index, query, sieve.role, exhaustive=sieve.turns is not None)
        self.shares = self.postings.shares
        coverage = self._coverage()
        weights = map(_SHAPE_WEIGHTS.__getitem__, map(self.layout.shape_of.__getitem__, coverage))
        self.passages: dict[int, float] = dict(zip(coverage, map(mul, coverage.values(), weights)))
        whole = 0.999 * sum(self.shares[term] for term in self.postings.of)
        self.complete = set(compress(coverage, map(whole.__lt__, coverage.values())))
        self.by_turn: dict[int, list[int]] = {}
        self.support: dict[int, float] = {}
        self._pieces = lru_cache(maxsize=8)(records.passages)

    def best_turns(self, count: int) -> list[int]:
        """The `count` turns with the best passages and some that have every term, best first."""
        ordered = iter(sorted(self.passages, key=self.passages.__getitem__, reverse=True))
        for passage in ordered:
            self.by_turn.setdefault(self.layout.turn_of[passage], []).append(passage)
            if len(self.by_turn) > count:
                break
        for passage in islice(filter(self.complete.__contains__, ordered), count):
            self.by_turn.setdefault(self.layout.turn_of[passage], []).append(passage)
        self.by_turn.pop(0, None)
        self.support = self._support(list(self.by_turn))
        scores = {t: self.passages[found[0]] + self.support[t] for t, found in self.by_turn.items()}
        for turn, found in self.by_turn.items():
            scores[turn] += _LITERAL * (
                not self.complete.isdisjoint(found)
            )  # It may yet earn that.
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def read(self, turn: int) -> list[Match]:
        """Its best passages, and a few more that have every term: one may be verbatim."""
        rest = iter(self.by_turn[turn])
        best = list(islice(filter(None, map(self._read_passage, rest)), _READ_PASSAGES))
        complete = islice(filter(self.complete.__contains__, rest), _READ_PASSAGES)
        return [*best, *filter(None, map(self._read_passage, complete))]

    def _read_passage(self, passage: int) -> Match | None:
        record, position = self.index.passage(passage)
        pieces = self._pieces(record.text)
        if self.query.phrases:
            onwards = terms.folded("".join(pieces[position : position + 2]))
            if not all(phrase in onwards for phrase in self.query.phrases):
                return None
        text, turn = terms.folded(pieces[position]), self.layout.turn_of[passage]
        score = (
            self.passages[passage] + self.support[turn] + _LITERAL * (self.query.literal in text)
        )
        score += _TOGETHER * self._together(text) * _SHAPE_WEIGHTS[self.layout.shape_of[passage]]
        is_echo = turn == self.sieve.asking and record.role == "user"
        return Match(score * (_ECHO if is_echo else 1), turn, record, position)

    def _coverage(self) -> dict[int, float]:
        """Each passage's share of the query. `map` takes a third of the time of a loop."""
        sums: dict[int, float] = {}
        allowed = self.postings.near_phrases()
        for term, found in self.postings.of.items():
            if allowed is not None:
                found = list(filter(allowed.__contains__, found))
            if self.sieve.turns is not None:
                turns = map(self.layout.turn_of.__getitem__, found)
                found = list(compress(found, map(self.sieve.turns.__contains__, turns)))
            earlier = list(map(sums.get, found, repeat(0.0)))
            sums.update(zip(found, map(add, earlier, repeat(self.shares[term]))))
        return sums

    def _support(self, turns: list[int]) -> dict[int, float]:
        """BM25 of each turn and of its session. A term counts once a passage, twice if spoken."""
        turn_of, shape_of, session_of, size_of = self.layout
        sizes, total = dict.fromkeys(session_of, 0), sum(size_of) or 1
        for session, size in zip(session_of, size_of):
            sizes[session] += size
        turn_damping = {t: _damping(size_of[t] * len(size_of) / total) for t in turns}
        session_damping = {t: _damping(sizes[session_of[t]] * len(sizes) / total) for t in turns}
        support = dict.fromkeys(turns, 0.0)
        for term, found in self.postings.of.items():
            holders = list(map(turn_of.__getitem__, found))
            is_spoken = bytes(map(shape_of.__getitem__, found)).translate(_IS_SPOKEN)
            holders += list(compress(holders, is_spoken))
            in_turn = Counter(filter(support.__contains__, holders))
            in_session = Counter(map(session_of.__getitem__, holders))
            for turn in turns:
                here, nearby = in_turn.get(turn, 0), in_session.get(session_of[turn], 0)
                support[turn] += self.shares[term] * (
                    _TURN * here / (here + turn_damping[turn])
                    + _SESSION * nearby / (nearby + session_damping[turn])
                )
        return support

    def _together(self, text: str) -> float:
        """The share of the query that stands near its neighbour in the query."""
        starts = [term.removesuffix("i") or term for term in self.shares]
        shares = list(self.shares.values())
        total = 0.0
        for at in range(len(starts) - 1):
            before, *after = text.split(starts[at])
            for following in after:
                if starts[at + 1] in f"{before[-_NEAR_CHARS:]} {following[:_NEAR_CHARS]}":
                    total += (shares[at] + shares[at + 1]) / 2
                    break
                before = following
        return total


def _damping(relative_size: float) -> float:
    """BM25's, with its usual constants: what is long must repeat a word to count as much."""
    return 1.2 * (0.25 + 0.75 * relative_size)
