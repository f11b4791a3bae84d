"""A linear model over words, which guesses whether a sentence gives a rule or makes a choice.

`training/fit.py` writes its weights from the sentences beside that script.
"""

import json
import math
import os
from collections.abc import Container
from functools import cache
from typing import NamedTuple

from recall_memory.language import cues, prose
from recall_memory.language.terms import is_unspaced, words

WEIGHTS = os.path.join(os.path.dirname(__file__), "intent.json")
BIAS = "<bias>"
_ENDINGS = ("ing", "ed", "ss", "s")
_WORDLESS = frozenset({"^", "$", "#", "_", *(f"_{ending}" for ending in _ENDINGS)})


class Intent(NamedTuple):
    """Two probabilities. What they leave is that of a passing remark."""

    rule: float = 0.0
    choice: float = 0.0


def of(sentence: str) -> Intent:
    table = _table()
    found = features(sentence, table)
    rule, choice = table[BIAS]
    for feature in sorted(found & table.keys()):  # Sorted, so that the sums round alike.
        rule += table[feature][0] * scale(found)
        choice += table[feature][1] * scale(found)
    total = 1 + math.exp(rule) + math.exp(choice)
    return Intent(math.exp(rule) / total, math.exp(choice) / total)


def tokens(sentence: str) -> list[str]:
    """Return its words, with "^" before each clause. A script without spaces gives characters."""
    found = []
    for clause in cues.normalized(sentence).split("^"):
        if clause.strip():
            found.append("^")
        for word in words(clause):
            found += word if is_unspaced(word[0]) else [word]
    return found


def features(sentence: str, known: Container[str]) -> set[str]:
    """Return its runs of up to three tokens.

    A word that is not `known` counts by its ending alone, so "never _s" can tell a bug report from
    "never _", whatever the verb.
    """
    run = [token if token in known else _shape(token) for token in tokens(sentence)]
    run.append("?" if prose.is_question(sentence) else "$")
    runs = (run[at : at + size] for size in (1, 2, 3) for at in range(len(run)))
    found = {" ".join(part) for part in runs if not _WORDLESS.issuperset(part)}
    return found | _shared(cues.normalized(sentence))


def scale(found: set[str]) -> float:
    """Keep a long sentence from seeming sure by its length alone."""
    return float(max(len(found), 1) ** -0.25)


def _shared(wording: str) -> set[str]:
    """Let what is learned of "always" in one language count in the others."""
    markers = cues.LASTING.found(wording)
    if not markers:
        return set()
    opens = wording.lstrip(" ^").startswith(markers[0].lstrip(" ^"))
    return {"<lasting>", "<opens lasting>"} if opens else {"<lasting>"}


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
