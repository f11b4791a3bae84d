"""Judges what a sentence in the agent's report is good for, with a small linear model.

`training/fit_reports.py` fits its weights on the invented reports beside it.
"""

import json
import math
import os
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from operator import mul
from typing import NamedTuple

from recall_memory.language import prose, replies, textrank
from recall_memory.language.prose import Sentence
from recall_memory.language.terms import is_unspaced, parts, search_term, terms, words

WEIGHTS = os.path.join(os.path.dirname(__file__), "report_weights.json")
_READ_CHARS = 400
_REPORT_CHARS = 3000
_SHAPE = 0.6  # Against a word. Shape carries over less well from invented reports to real ones.
_CODE = r"`[^`]*`|\S+://\S+"


class Judgement(NamedTuple):
    """How likely a sentence is to be each of these. They add up to 1."""

    filler: float  # Narration, courtesy, a tally of tests or a small detail.
    outcome: float  # What now is so.
    cause: float  # Why it was broken, or how the change works.
    lasting: float  # A trap, a constraint or a convention, which later work will meet again.
    unfinished: float  # What is left, untested or next.


@lru_cache(maxsize=16)
def of_report(report: str) -> list[tuple[Sentence, Judgement]]:
    """Judge each statement in the first and last part of a report."""
    if len(report) > _REPORT_CHARS:
        opening = report[: _REPORT_CHARS * 2 // 3].rpartition("\n")[0]
        ending = report[-_REPORT_CHARS // 3 :].partition("\n")[2]
        fences = report[len(opening) : len(report) - len(ending)].count("```")
        report = "\n".join([opening, "```" if fences % 2 else "", ending])
    statements = replies.statements(report)
    scores = textrank.rank([terms(s.text) for s in statements], None, "python", 0.05).scores
    return [(s, judge(s, place, scores[place])) for place, s in enumerate(statements)]


def judge(sentence: Sentence, place: int, centrality: float) -> Judgement:
    """Judge the sentence at `place` in a report. `centrality` is its TextRank score."""
    weights, values = _weights(), features(sentence, place, centrality)
    known = [name for name in values if name in weights]
    present = [values[name] for name in known]
    columns = zip(*(weights[name] for name in known))
    odds = [math.exp(sum(map(mul, column, present))) for column in columns]
    return Judgement(*(round(odd / sum(odds), 4) for odd in odds))


def features(sentence: Sentence, place: int, centrality: float) -> dict[str, float]:
    """Describe a sentence by its shape, whose features are in capitals, and by its words."""
    text = sentence.text[:_READ_CHARS]
    said = _tokens(re.sub(_CODE, " ", text))
    shape = {
        "TEXTRANK": math.log(min(max(centrality, 0.2), 5)),
        "FIRST": place == 0,
        "EARLY": place < 3,
        "OPENS": sentence.opens,
        "LISTED": sentence.listed,
        "LABELLED": bool(sentence.label),
        "LENGTH": math.log(min(len(said), 12) + 1) - 2,
        "SHORT": len(said) < 5,
        "CODE": "`" in text,
        "CODE_FIRST": text.startswith("`"),
        "BRACKETS": "(" in text or "（" in text,
        "LOWER_CASE": text[:1].islower(),
        "NUMBERS": min(said.count("0"), 3) / 2,
        "CLAUSES": min(sum(map(text.count, ",;—、，")), 2) / 2,
        "COLON": ": " in text,
        "LEAD_IN": text.endswith((":", "：")),
        "QUESTION": prose.is_question(text),
        "EXCLAIMS": text.endswith(("!", "！")),
        "NO_STOP": not text.endswith(prose.STOPS),
    }
    # A long sentence has more words, but is no surer for that.
    weight = min(1, math.sqrt(12 / max(len(said), 1)))
    pairs = dict.fromkeys(map(" ".join, zip(["^", *said], said)), weight / 2)
    heading = {f"#{word}": 1.0 for word in _tokens(sentence.label)}
    scaled = {name: value * _SHAPE for name, value in shape.items()}
    return {"BIAS": 1, **scaled, **dict.fromkeys(said, weight), **pairs, **heading}


def _tokens(text: str) -> Sequence[str]:
    found = []
    for word in words(text.lower().replace("n't", " not").replace("n’t", " not")):
        if is_unspaced(word[0]):
            found += parts(word)
        else:
            found.append("0" if word[0].isdigit() else search_term(word))
    return found


@cache
def _weights() -> dict[str, list[float]]:
    with open(WEIGHTS, encoding="utf-8") as file:
        weights: dict[str, list[float]] = json.load(file)
    return weights
