"""A linear model over words, which guesses whether a sentence gives a rule or makes a choice.

`training/fit.py` writes its weights from the sentences beside that script.
"""

import json
import math
import os
import re
from collections.abc import Container
from functools import cache
from itertools import combinations
from typing import NamedTuple

from recall_memory.language import cues, prose, traits
from recall_memory.language.terms import is_unspaced, words

WEIGHTS = os.path.join(os.path.dirname(__file__), "intent.json")
BIAS = "<bias>"
_NAME = r"(?a)`[^`]*`|(?<![\w./@-])[\w.@-]*(?:/[\w./-]+|\.[a-z]{1,4}\b|[a-z][A-Z_]\w+)"
_CLAUSE_BREAK = r"[,;] |[、，]| (?:and|but|because|since|so|as) "
_TRAIT_VALUE = 0.5
_ENDINGS = ("ing", "ed", "ss", "s")
_WORDLESS = frozenset({"^", "$", "#", "_", *(f"_{ending}" for ending in _ENDINGS)})


class Intent(NamedTuple):
    """Two probabilities. What they leave is that of a passing remark."""

    rule: float = 0.0
    choice: float = 0.0


def of(sentence: str) -> Intent:
    """Judge a sentence half by the whole and half by its most telling clause."""
    rule, choice = _scores(sentence)
    clauses = [part for part in re.split(_CLAUSE_BREAK, sentence) if len(tokens(part)) > 3]
    if clauses and clauses != [sentence]:
        rules, choices = zip(*map(_scores, clauses))
        rule, choice = (rule + max(rules)) / 2, (choice + max(choices)) / 2
    total = 1 + math.exp(rule) + math.exp(choice)
    return Intent(math.exp(rule) / total, math.exp(choice) / total)


def tokens(sentence: str) -> list[str]:
    """Return its words, with "^" before each clause and "_" for a path or a name in code.

    A script without spaces gives characters.
    """
    found = []
    for clause in cues.normalized(re.sub(_NAME, " _ ", sentence)).split("^"):
        if clause.strip():
            found.append("^")
        for word in words(clause):
            found += word if is_unspaced(word[0]) else [word]
    return found


def features(sentence: str, known: Container[str]) -> dict[str, float]:
    """Return its runs of up to three tokens and its classes of words, each with a value.

    A word that is not `known` counts by its ending alone, so "never _s" can tell a bug report from
    "never _", whatever the verb.
    """
    run = [token if token in known else _shape(token) for token in tokens(sentence)]
    run.append("?" if prose.is_question(sentence) else "$")
    runs = (run[at : at + size] for size in (1, 2, 3) for at in range(len(run)))
    found = dict.fromkeys(" ".join(part) for part in runs if not _WORDLESS.issuperset(part))
    value = max(len(found), 1) ** -0.25  # Or a long sentence would seem sure by its length alone.
    classes = _classes(cues.normalized(sentence))
    return {**dict.fromkeys(found, value), **dict.fromkeys(classes, _TRAIT_VALUE)}


def _scores(text: str) -> tuple[float, float]:
    table = _table()
    rule, choice = table[BIAS]
    for feature, value in features(text, table).items():
        if weights := table.get(feature):
            rule += weights[0] * value
            choice += weights[1] * value
    return rule, choice


def _classes(wording: str) -> list[str]:
    names = traits.of(wording)
    found = names + [f"{one}+{other}" for one, other in combinations(names, 2)]
    markers = cues.LASTING.found(wording)
    if markers and wording.lstrip(" ^").startswith(markers[0].lstrip(" ^")):
        found.append("opens lasting")
    return [f"<{name}>" for name in found]


def _shape(word: str) -> str:
    if not word.isascii():
        return "#"
    return "_" + next(filter(word.endswith, _ENDINGS), "")


@cache
def _table() -> dict[str, list[float]]:
    """Return each feature's two weights. Only a fold that meets a prompt pays for reading them."""
    with open(WEIGHTS, encoding="utf-8") as file:
        table: dict[str, list[float]] = json.load(file)
    return table
