"""Finds where `<private>…</private>` stands in a text."""

import re
from typing import NamedTuple

TAG = r"(?i)`</?private>`|<(/?)private(?:\s[^<>]{0,200})?>"  # In backticks it is only mentioned.


class Span(NamedTuple):
    """From the start of the opening tag to the end of the closing one."""

    start: int
    end: int


def closed(text: str) -> list[Span]:
    """Return the outermost spans that have both their tags."""
    return _paired(text)[0]


def typed(text: str) -> list[Span]:
    """Return the spans in what a person wrote, where an unclosed one runs to the end."""
    spans, unclosed = _paired(text)
    if not unclosed:
        return spans
    return [*(span for span in spans if span.start < unclosed[0]), Span(unclosed[0], len(text))]


def replaced(text: str, spans: list[Span], mark: str) -> str:
    """Put `mark` in place of each span. Any `{}` in it stands for the span's number."""
    kept, done = [], 0
    for number, span in enumerate(spans):
        kept += [text[done : span.start], mark.format(number)]
        done = span.end
    return "".join([*kept, text[done:]])


def _paired(text: str) -> tuple[list[Span], list[int]]:
    """Return the closed spans, and where each tag starts that is never closed."""
    spans: list[Span] = []
    opened: list[int] = []
    for tag in re.finditer(TAG, text) if "<" in text and "private" in text.lower() else ():
        if tag[0].startswith("`"):
            continue
        if not tag[1]:
            opened.append(tag.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1].start > start:
                spans.pop()
            spans.append(Span(start, tag.end()))
    return spans, opened
