"""The stretch of a record that shows why it was found."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from recall_memory.language import terms
from recall_memory.search.query import Query

SNIPPET_CHARS = 280
_LEAD_CHARS = 60
_TOKEN = re.compile(r"[^\x00-/:-@\[-^`{-\x7f]+")

Span = tuple[int, int]


class Snippet(NamedTuple):
    text: str
    marks: list[Span]


def for_query(passage: str, query: Query) -> Snippet:
    text = " ".join(passage.split())
    hint = re.compile("|".join(["[^ -~]", *(re.escape(term[:3]) for term in query.weights)]))
    tokens = (token for token in _TOKEN.finditer(text) if hint.search(token[0].lower()))
    found = [mark for token in tokens for mark in _marks(token, query)]

    def worth(start: int) -> tuple[float, int]:
        end = start + SNIPPET_CHARS - _LEAD_CHARS
        shown = [term for (left, right), term in found if start <= left and right <= end]
        return sum(query.weights[term] for term in set(shown)), -start

    verbatim = text.lower().find(" ".join(query.text.strip('"').lower().split()))
    starts = [verbatim] if verbatim >= 0 else {left for (left, _), _ in found}
    return around(text, max(starts, key=worth, default=0), (span for span, _ in found))


def for_match(text: str, span: Span) -> Snippet:
    start, end = span
    before = re.sub(r"\s+", " ", text[max(start - SNIPPET_CHARS, 0) : start])
    matched = re.sub(r"\s+", " ", text[start : min(end, start + SNIPPET_CHARS)])
    after = re.sub(r"\s+", " ", text[end : end + 2 * SNIPPET_CHARS])
    mark = (len(before), len(before) + len(matched))
    return around(before + matched + after, len(before), [mark])


def around(text: str, anchor: int, marks: Iterable[Span]) -> Snippet:
    start = max(min(anchor - _LEAD_CHARS, len(text) - SNIPPET_CHARS), 0)
    if start:
        start = text.find(" ", start, anchor) + 1 or start
    end = start + SNIPPET_CHARS
    if end < len(text):
        end = max(text.rfind(" ", end - 30, end), 0) or end
    lead = "…" * bool(start)
    shift = len(lead) - start
    merged: list[Span] = []
    for left, right in sorted(
        (a + shift, min(b, end) + shift) for a, b in marks if start <= a < end
    ):
        if merged and left <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return Snippet(lead + text[start:end] + "…" * (end < len(text)), merged)


def _marks(token: "re.Match[str]", query: Query) -> list[tuple[Span, str]]:
    held = terms.search_terms(token[0])
    if token[0].isascii():
        return [(token.span(), term) for term in held if term in query.weights]
    marks = []
    for term in query.weights:
        at = token[0].find(term) if terms.is_unspaced(term[0]) else -1
        if at >= 0:
            marks.append(((token.start() + at, token.start() + at + len(term)), term))
        elif term in held:
            inner = token[0].lower().find(term)
            size = len(term) if inner >= 0 and len(token[0]) > 30 else 0
            span = (token.start() + inner, token.start() + inner + size) if size else token.span()
            marks.append((span, term))
    return marks
