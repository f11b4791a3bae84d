"""Ranks turns by their best passage, by all that they hold, and by their session.

A score is a share of the query's weight, so scores from two wordings or two projects compare.
"""

from __future__ import annotations

from collections import Counter
from itertools import islice
from typing import NamedTuple

from recall_memory.language import terms
from recall_memory.search.index import LENGTH_STEPS, Index, Passage
from recall_memory.search.postings import Postings
from recall_memory.search.query import Query
from recall_memory.search.records import DIALOGUE, ROLES

_WEIGHED_TURNS = 200
_READ_TURNS = 20  # How many of the best are read, to see whether the words stand together.
_READ_PASSAGES = 3  # Of each.
_ROLE_WEIGHTS = {"user": 1.0, "assistant": 1.0, "reasoning": 0.8, "tool": 0.6, "subagent": 0.6}
_LENGTH_PENALTY = 0.35 / (LENGTH_STEPS + 1)  # For each step.
_SESSION_WEIGHT, _TOGETHER_BONUS, _VERBATIM_BONUS = 0.5, 0.5, 1.0
_OWN_QUESTION_WEIGHT = 0.2
_NEAR_CHARS = 30


class Candidates(NamedTuple):
    turns: set[int] | None = None  # None lets all through.
    role: str = ""
    running_turn: int = 0  # Its prompt is the question and not its answer.


class Match(NamedTuple):
    score: float
    turn: int
    passage: Passage
    query: Query
    share: float  # Of the query's weight, in this passage.
    turn_share: float  # And anywhere in its turn.


def rank(index: Index, query: Query, candidates: Candidates, limit: int) -> list[Match]:
    """Returns the best passages of the best turns, in no order."""
    ranking = _Ranking(index, query, candidates)
    weighed = len(index.layout.size_of) if query.phrases else max(limit, _WEIGHED_TURNS)
    found = filter(None, map(ranking.read, ranking.best_turns(weighed)))
    return [match for matches in islice(found, max(limit, _READ_TURNS)) for match in matches]


class _Ranking:
    def __init__(self, index: Index, query: Query, candidates: Candidates) -> None:
        self.index, self.layout = index, index.layout
        self.query, self.candidates = query, candidates
        self.postings = Postings(index, query, candidates.role, candidates.turns)
        self.shares = self.postings.shares
        self.coverage = coverage = self.postings.coverage()
        self.scores = {
            passage: share * self._weight(passage) for passage, share in coverage.items()
        }
        whole = 0.999 * sum(self.shares[term] for term in self.postings.of)
        self.complete = {passage for passage, share in coverage.items() if share > whole}
        self.by_turn: dict[int, list[int]] = {}
        self.support: dict[int, float] = {}
        self.held: dict[int, float] = {}  # By turn, its share of the query.

    def best_turns(self, count: int) -> list[int]:
        """Returns the `count` turns with the best passages and some with every term, best first."""
        ordered = iter(sorted(self.scores, key=lambda passage: -self.scores[passage]))
        for passage in ordered:
            self.by_turn.setdefault(self.layout.turn_of[passage], []).append(passage)
            if len(self.by_turn) > count:
                break
        for passage in [passage for passage in ordered if passage in self.complete][:count]:
            self.by_turn.setdefault(self.layout.turn_of[passage], []).append(passage)
        self.by_turn.pop(0, None)
        self.support = self._support(list(self.by_turn))
        return sorted(self.by_turn, key=self._promise, reverse=True)

    def read(self, turn: int) -> list[Match]:
        """Scores a turn's best passages, and a few more with every term: one may be verbatim."""
        matches: list[Match] = []
        complete_left = _READ_PASSAGES
        for number in self.by_turn[turn]:
            if len(matches) >= _READ_PASSAGES:
                if number not in self.complete or not complete_left:
                    continue
                complete_left -= 1
            if match := self._match(turn, number):
                matches.append(match)
        return matches

    def _weight(self, passage: int) -> float:
        role = ROLES[self.layout.role_of[passage]]
        return _ROLE_WEIGHTS[role] * (1 - _LENGTH_PENALTY * self.layout.length_of[passage])

    def _promise(self, turn: int) -> float:
        """Returns a turn's score before it is read, with the bonus that it may yet earn."""
        passages = self.by_turn[turn]
        bonus = 0 if self.complete.isdisjoint(passages) else _VERBATIM_BONUS
        return self.scores[passages[0]] + self.support[turn] + bonus

    def _match(self, turn: int, number: int) -> Match | None:
        passage = self.index.passage(number)
        for phrase in self.query.phrases:
            if phrase not in terms.folded(passage.text + passage.following):
                return None
        text = terms.folded(passage.text)
        score = self.scores[number] + self.support[turn]
        if self.query.literal in text:
            score += _VERBATIM_BONUS
        score += _TOGETHER_BONUS * self._together(text) * self._weight(number)
        if turn == self.candidates.running_turn and passage.record.role == "user":
            score *= _OWN_QUESTION_WEIGHT
        return Match(score, turn, passage, self.query, self.coverage[number], self.held[turn])

    def _support(self, turns: list[int]) -> dict[int, float]:
        """Returns BM25 of each turn and its session. A passage of dialogue counts twice."""
        session_of, size_of = self.layout.session_of, self.layout.size_of
        session_sizes: Counter[int] = Counter()
        for session, size in zip(session_of, size_of):
            session_sizes[session] += size
        total = sum(size_of) or 1
        support, self.held = dict.fromkeys(turns, 0.0), dict.fromkeys(turns, 0.0)
        for term, passages in self.postings.of.items():
            in_dialogue = [p for p in passages if ROLES[self.layout.role_of[p]] in DIALOGUE]
            holders = [self.layout.turn_of[passage] for passage in passages + in_dialogue]
            in_turn, in_session = Counter(holders), Counter(session_of[turn] for turn in holders)
            for turn in turns:
                session = session_of[turn]
                own = _bm25(in_turn[turn], size_of[turn] * len(size_of) / total)
                near = _bm25(
                    in_session[session], session_sizes[session] * len(session_sizes) / total
                )
                support[turn] += self.shares[term] * (own + _SESSION_WEIGHT * near)
                if in_turn[turn]:
                    self.held[turn] += self.shares[term]
        return support

    def _together(self, text: str) -> float:
        """Returns the share of the query that stands near its neighbour in the query."""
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


def _bm25(count: int, relative_size: float) -> float:
    """Weighs a count with BM25's usual constants: what is long must repeat a word to keep up."""
    return count / (count + 1.2 * (0.25 + 0.75 * relative_size))
