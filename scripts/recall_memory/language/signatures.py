"""Knows a failure's telling line again, though its paths, times and counts have changed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice

QUOTED = r"""['"`‘“][^\s'"`]+['"`’”]"""

_HEAD_CHARS, _TAIL_CHARS = 4000, 12_000
_LINE_CHARS = 240
_MOST_WORDS, _LEAST_WORDS = 14, 2
_STRAY_WORDS = 4  # How many more words a line may have, and still be the same complaint.
_WORDS_FOR_EACH_SPARE = 6
_FILLER = frozenset(
    {"error", "err", "fatal", "line", "bash", "zsh", "sh", "eval", "redacted", "the", "a", "e"}
)
# What a task runner, a shell or a logger puts before a line.
_PREFIX = (
    r"^(?:(?:[@\w/.-]+:|[@\w.-]+/[\w/.-]+ )[a-z][\w:-]*: (?=[A-Za-z#(])(?<!error: )"
    r"|\S{0,80}sh:(?:\d+:)? (?:line )?(?:\d+: )?|\(eval\):\d+: |\d{4}-\d\d-\d\d\S+ +|E {3,}"
    r"|<tool_use_error>)"
)
_PLACE = (
    r"""\b(?:at|from|to|by|(?<=in)) ['"`]?(?:[A-Za-z]:|~|\w+:)?[/\\]\S*"""
    r"|^\S+[:(]\d+[:,)]\S*|\w+://\S+|[\d.]+ ?m?s\b|\.{3,}"
)
_FOLDERS = r"""(?<![\w@.-])(?:[A-Za-z]:|~)?[/\\][^\s'"]*[/\\]"""
_PATH = r"(?<!\S)[^\s@'\"`]\S*(?:[/\\]\S+|\.[a-z]{1,4}(?!\S))"
_OWN_MODULE = r"""module ['"][./]"""


def words_of(line: str) -> list[str]:
    """Return the words that stay from one occurrence to the next, or none if they are too few."""
    line = re.sub(r"""((?:module|package|named) ['"`][^'"`]+['"`]).*""", r"\1", line)
    line = re.sub(_FOLDERS, "", re.sub(_PLACE, " ", line))
    found = re.findall(r"[^\W\d][\w./-]*\w|[^\W\d]|\b[45]\d\d\b", line.lower().removesuffix("…"))
    lasting = (w for w in found if w not in _FILLER and not re.search(r"\d{4}|\d[a-f]+\d", w))
    words = list(dict.fromkeys(lasting))[:_MOST_WORDS]
    return sorted(words) if len(words) >= _LEAST_WORDS else []


def shape_of(line: str, arguments: Iterable[str] = ()) -> list[str]:
    """Return the line's words without its paths, the first name it quotes, and the `arguments`."""
    line = re.sub(QUOTED, "'_'", re.sub(_PLACE, " ", line), count=1)
    given = set(arguments)
    kept = (word for word in re.sub(_PATH, "", line).split() if word not in given)
    return [word for word in words_of(" ".join(kept)) if word != "_"]


def is_same(known: Iterable[str], words: Iterable[str], spare: int = 0) -> bool:
    """Tell whether a line with these `words` makes the complaint that has the `known` ones."""
    before, now = set(known), set(words)
    return len(before - now) <= spare and len(now - before) <= _STRAY_WORDS


def recurs(known: list[str], output: str) -> bool:
    """Tell whether `output` makes the complaint that has these words."""
    lines = _lines_holding(known, output, spare=0)
    forms = (form for line in lines for form in (line, line.partition(" - ")[0]))
    return any(is_same(known, words_of(form)) for form in forms)


def resembles(shape: list[str], output: str) -> bool:
    """Tell whether `output` makes the same complaint about something else."""
    spare = len(shape) // _WORDS_FOR_EACH_SPARE  # For a name that is not quoted.
    return any(
        is_same(shape, shape_of(line), spare) or is_same(shape, words_of(line), spare)
        for line in _lines_holding(shape, output, spare)
        if not re.search(_OWN_MODULE, line)
    )


def excerpt(output: str) -> str:
    if len(output) <= _HEAD_CHARS + _TAIL_CHARS:
        return output
    return f"{output[:_HEAD_CHARS]}\n{output[-_TAIL_CHARS:]}"


def lines_of(output: str) -> Iterator[str]:
    for line in excerpt(output).split("\n"):
        bare = re.sub(_PREFIX, "", line.strip()[:_LINE_CHARS])
        yield bare.removesuffix("</tool_use_error>").strip()


def _lines_holding(words: list[str], output: str, spare: int) -> Iterator[str]:
    """Most outputs are ruled out here, before any pattern is compiled."""

    def holds(text: str) -> bool:
        lowered = text.lower()
        missing = (word for word in words if word not in lowered)
        return not any(islice(missing, spare, None))

    if words and holds(output):
        yield from lines_of("\n".join(filter(holds, excerpt(output).split("\n"))))
