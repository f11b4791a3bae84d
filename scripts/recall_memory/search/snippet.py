"""The stretch of a record that shows why it was found."""

import re
from collections.abc import Iterable, Iterator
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
    found = [mark for token in _TOKEN.finditer(text) for mark in _marks(token, query)]

    def worth(start: int) -> tuple[float, int]:
        end = start + SNIPPET_CHARS - _LEAD_CHARS
        shown = [term for (left, right), term in found if start <= left and right <= end]
        return sum(query.weights[term] for term in set(shown)), -start

    verbatim = text.lower().find(" ".join(query.text.strip('"').lower().split()))
    starts = [verbatim] if verbatim >= 0 else {left for (left, _), _ in found}
    return _around(text, max(starts, key=worth, default=0), (span for span, _ in found))


def for_match(text: str, span: Span) -> Snippet:
    start, end = span
    before = re.sub(r"\s+", " ", text[max(start - SNIPPET_CHARS, 0) : start])
    matched = re.sub(r"\s+", " ", text[start : min(end, start + SNIPPET_CHARS)])
    after = re.sub(r"\s+", " ", text[end : end + 2 * SNIPPET_CHARS])
    mark = (len(before), len(before) + len(matched))
    return _around(before + matched + after, len(before), [mark])


def _around(text: str, anchor: int, marks: Iterable[Span]) -> Snippet:
    """Cuts a snippet that begins a little before `anchor`, and moves the marks with it."""
    start = max(min(anchor - _LEAD_CHARS, len(text) - SNIPPET_CHARS), 0)
    if start:
        start = text.find(" ", start, anchor) + 1 or start
    end = start + SNIPPET_CHARS
    if end < len(text):
        end = max(text.rfind(" ", end - 30, end), 0) or end
    lead = "…" if start else ""
    tail = "…" if end < len(text) else ""
    shift = len(lead) - start
    merged: list[Span] = []
    for left, right in sorted(marks):
        if start <= left < end:
            left, right = left + shift, min(right, end) + shift
            if merged and left <= merged[-1][1]:
                left, earlier_right = merged.pop()
                right = max(right, earlier_right)
            merged.append((left, right))
    return Snippet(lead + text[start:end] + tail, merged)


def _marks(token: re.Match[str], query: Query) -> Iterator[tuple[Span, str]]:
    """Yields the query's terms in a token. Only unspaced text is marked in part."""
    held, is_unspaced = terms.search_terms(token[0]), any(map(terms.is_unspaced, token[0]))
    for term in query.weights:
        at = token[0].lower().find(term) if is_unspaced else -1
        if at >= 0 and (term in held or terms.is_unspaced(term[0])):
            yield (token.start() + at, token.start() + at + len(term)), term
        elif term in held or not held.isdisjoint(query.forms.get(term, ())):
            yield token.span(), term
