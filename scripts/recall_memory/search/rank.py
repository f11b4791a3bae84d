"""Ranking turns: by their best passage, by all that they hold, and by their session.

A score is a share of the query's weight, so scores from two wordings or two projects compare.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from itertools import compress, islice
from typing import NamedTuple, Optional

from recall_memory.search import records, words
from recall_memory.search.index import LENGTH_STEPS, Index
from recall_memory.search.query import Query
from recall_memory.search.records import Record

_MAX_TERMS = 24
_READ_TURNS = 20  # How many of the best are read, to see whether the words stand together.
_READ_PASSAGES = 3  # Of each.
_ROLE_WEIGHTS = {"user": 1.0, "assistant": 1.0, "reasoning": 0.8, "tool": 0.7, "subagent": 0.7}
_LENGTH_PENALTY = 0.25
_TURN, _SESSION, _TOGETHER, _LITERAL = 1.0, 0.5, 0.5, 1.0
_ECHO = 0.2
_NEAR_CHARS = 30


class Sieve(NamedTuple):
    turns: Optional[set[int]] = None  # None lets all through.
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
    found = filter(None, map(ranking.read, ranking.best_turns()))
    return [match for matches in islice(found, max(limit, _READ_TURNS)) for match in matches]


class _Ranking:
    def __init__(self, index: Index, query: Query, sieve: Sieve) -> None:
        self.index, self.query, self.sieve, self.layout = index, query, sieve, index.layout
        self._postings: dict[str, list[int]] = {}
        self.shape_weights = [
            _ROLE_WEIGHTS[role] * (1 - _LENGTH_PENALTY * step / LENGTH_STEPS)
            if sieve.role in ("", role)
            else 0.0
            for role in records.ROLES
            for step in range(LENGTH_STEPS)
        ]
        self.shares = self._shares()
        self.passages = self._passage_scores()
        self.by_turn: dict[int, list[int]] = {}
        self.support: dict[int, float] = {}

    def best_turns(self) -> Iterator[int]:
        turn_of = self.layout.turn_of
        best: dict[int, float] = {}
        for passage in sorted(self.passages, key=self.passages.__getitem__, reverse=True):
            turn = turn_of[passage]
            if turn in best:
                self.by_turn[turn].append(passage)
            elif len(best) < 500 or self.query.phrases:
                best[turn], self.by_turn[turn] = self.passages[passage], [passage]
            else:
                break
        self.support = self._support(list(best))
        return iter(sorted(best, key=lambda turn: -best[turn] - self.support[turn]))

    def read(self, turn: int) -> list[Match]:
        matches = filter(None, map(self._read_passage, self.by_turn[turn]))
        return list(islice(matches, _READ_PASSAGES))

    def _read_passage(self, passage: int) -> Optional[Match]:
        record, position = self.index.passage(passage)
        pieces = records.passages(record.text)
        if self.query.phrases:
            around = words.folded("".join(pieces[max(position - 1, 0) : position + 2]))
            if not all(phrase in around for phrase in self.query.phrases):
                return None
        text, turn = words.folded(pieces[position]), self.layout.turn_of[passage]
        bonus = _TOGETHER * self._together(text) + _LITERAL * (self.query.literal in text)
        score = self.passages[passage] + bonus * self._weight(passage) + self.support[turn]
        return Match(score, turn, record, position)

    def _weight(self, passage: int) -> float:
        shape = self.layout.shape_of[passage]
        is_echo = shape < LENGTH_STEPS and self.layout.turn_of[passage] == self.sieve.asking
        return self.shape_weights[shape] * (_ECHO if is_echo else 1)

    def _matching(self, term: str) -> list[int]:
        if term not in self._postings:
            is_start = len(term) == 1 and words.is_unspaced(term)
            self._postings[term] = self.index.matching(term, prefix=is_start)
        return self._postings[term]

    def _shares(self) -> dict[str, float]:
        """Each term's part of the query's weight. Rare terms have more."""
        total = sum(self.layout.size_of) + 1
        weights = self.query.weights
        if len(weights) > _MAX_TERMS:
            kept = heapq.nsmallest(_MAX_TERMS, weights, lambda t: self.index.frequency(t) or total)
            weights = {term: weights[term] for term in weights if term in kept}
        rarity = {
            term: weight * math.log(1 + total / max(len(self._matching(term)), 1))
            for term, weight in weights.items()
        }
        return {term: value / sum(rarity.values()) for term, value in rarity.items()}

    def _passage_scores(self) -> dict[int, float]:
        sums: dict[int, float] = {}
        required = self._required()
        for term, share in self.shares.items():
            found = self._matching(term)
            if required is not None:
                found = list(filter(required.__contains__, found))
            if self.sieve.turns is not None:
                turns = map(self.layout.turn_of.__getitem__, found)
                found = list(compress(found, map(self.sieve.turns.__contains__, turns)))
            earlier = {passage: sums[passage] + share for passage in sums.keys() & found}
            sums.update(dict.fromkeys(found, share))
            sums.update(earlier)
        weigh = self._weight
        return {p: total * weight for p, total in sums.items() if (weight := weigh(p))}

    def _required(self) -> Optional[set[int]]:
        allowed = None
        for whole, *parts in self.query.required:
            found = set(self._matching(whole))
            if parts:
                found |= set.intersection(*(set(self._matching(part)) for part in parts))
            if self.query.phrases:  # One may run on into the next passage.
                found |= {passage - 1 for passage in found}
            allowed = found if allowed is None else allowed & found
        return allowed

    def _support(self, turns: list[int]) -> dict[int, float]:
        """BM25 of each turn and of its session, where a term counts once for each passage."""
        turn_of, _, session_of, size_of = self.layout
        usual = sum(size_of) / len(size_of) or 1
        support = dict.fromkeys(turns, 0.0)
        for term, share in self.shares.items():
            in_turn = Counter(map(turn_of.__getitem__, self._matching(term)))
            in_session = Counter(map(session_of.__getitem__, in_turn))
            for turn in turns:
                here, nearby = in_turn.get(turn, 0), in_session.get(session_of[turn], 0)
                damping = 1.2 * (0.25 + 0.75 * size_of[turn] / usual)
                evidence = _TURN * here / (here + damping) + _SESSION * nearby / (nearby + 1)
                support[turn] += share * evidence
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
