"""Adding to JSON with comments, and taking it out again, while every other byte stays put."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

_LEXEME = (
    r'"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*[\s\S]*?\*/|[{}\[\],:]|[^\s\ufeff"{}\[\],:/]+|[^\s\ufeff]'
)
_CLOSERS = {"{": "}", "[": "]"}


class Item(NamedTuple):
    """An object's member or an array's element."""

    name: object  # A member's key, or an element's value if that is a string.
    start: int
    value: int  # Where its value starts.
    end: int
    comma: int | None


class Container(NamedTuple):
    start: int
    items: list[Item]
    close: int


def is_blank(text: str) -> bool:
    return not _tokens(text, 0)


def container(text: str, at: int = 0) -> Container:
    """The object or array that starts at or after `at`. Raises `ValueError` if there is none."""
    tokens = _tokens(text, at)[::-1]
    try:
        return _container(tokens)
    except (IndexError, KeyError, RecursionError):
        raise ValueError("brackets or commas are amiss") from None


def find(within: Container, name: str) -> Item | None:
    return next((item for item in reversed(within.items) if item.name == name), None)


def append(text: str, within: Container, addition: str) -> str:
    """After the last item and any comment beside it, indented as that item is."""
    at = len(text[: within.close].rstrip())
    if "\r" in text[at : within.close] and "\n" not in text[at : within.close]:
        at = within.close  # Lines end in bare CRs, and the last may end in a comment.
    last = within.items[-1] if within.items else None
    gap = text[len(text[: last.start].rstrip()) : last.start] if last else ""
    if "\n" in gap:
        gap = _last_line(gap)
    elif "\n" in (closing := text[at : within.close]):
        gap = _last_line(closing) + "  "
    elif last:
        gap = gap or " "
    if last and last.comma is None:
        return f"{text[: last.end]},{text[last.end : at]}{gap}{addition}{text[at:]}"
    return f"{text[:at]}{gap}{addition}{',' if last else ''}{text[at:]}"


def remove(text: str, within: Container, item: Item) -> str:
    """The reverse of `append`, also after the user has added items of their own."""
    start = len(text[: item.start].rstrip())
    after = text[item.end :]
    if item.comma is not None:
        after = text[item.end : item.comma] + text[item.comma + 1 :]
    if "\n" in text[start : item.start] and after.partition("\n")[0].strip():
        start = item.start  # What follows must not slide up into a line comment.
    position = within.items.index(item)
    if item.comma is None and position and (comma := within.items[position - 1].comma):
        return text[:comma] + text[comma + 1 : start] + after
    return text[:start] + after


def _last_line(space: str) -> str:
    """Return the last line break in this whitespace, with the indent after it."""
    return ("\r\n" if "\r\n" in space else "\n") + space.rpartition("\n")[2]


def _tokens(text: str, at: int) -> list[re.Match[str]]:
    tokens = re.compile(_LEXEME).finditer(text, at)
    return [token for token in tokens if not token[0].startswith(("//", "/*"))]


def _container(tokens: list[re.Match[str]]) -> Container:
    opener, items = tokens.pop(), []
    while tokens[-1][0] != _CLOSERS[opener[0]]:
        first = tokens[-1]
        if opener[0] == "{" and not (tokens.pop()[0].startswith('"') and tokens.pop()[0] == ":"):
            raise ValueError("a key or its colon is missing")
        value = tokens[-1]
        end = _container(tokens).close + 1 if value[0] in _CLOSERS else _scalar_end(tokens.pop())
        comma = tokens.pop().start() if tokens[-1][0] == "," else None
        if comma is None and tokens[-1][0] != _CLOSERS[opener[0]]:
            raise ValueError("a comma is missing")
        name = json.loads(first[0], strict=False) if first[0].startswith('"') else None
        items.append(Item(name, first.start(), value.start(), end, comma))
    return Container(opener.start(), items, tokens.pop().start())


def _scalar_end(token: re.Match[str]) -> int:
    if token[0] in ("}", "]", ",", ":", '"'):
        raise ValueError("a value is missing")
    return token.end()
