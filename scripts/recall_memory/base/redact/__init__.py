"""Replace secrets with [REDACTED] and keep their names.

This runs in every hook and over all tool output, so substring searches find the few places worth
a look, and a pattern is compiled and tried only there. Each look either reads a bounded stretch
or moves past what it read, which keeps time linear.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from recall_memory.base.redact.names import CUES, TRANSLATIONS, Name, name_at, translated_name_at
from recall_memory.base.redact.rules import CJK_RULES, RULES, Rule
from recall_memory.base.redact.shapes import SHAPES
from recall_memory.base.redact.values import MARK, NAME_CHARS, Span, compiled, looks_random

_SHORTEST_SECRET_WITH_NAME = 7
_MAX_PASSES = 8
_CONTEXT_CHARS = 300
_LONGEST_NAME = 100

_TOKEN_MASK = bytes(ord("x" if chr(byte) in NAME_CHARS else " ") for byte in range(256))
_SHORTEST_TOKEN = "x" * 20
_PREFIXES: dict[str, tuple[str, ...]] = {}
_BODIES = {prefix: body for _, prefixes, body, _ in SHAPES for prefix in prefixes.split()}
for _prefix in _BODIES:
    _PREFIXES[_prefix[:2]] = (*_PREFIXES.get(_prefix[:2], ()), _prefix)
_GATES = tuple(dict.fromkeys((*CUES, *RULES)))


def redact(text: str) -> str:
    """The text without its secrets. Redacting the result changes nothing."""
    if len(text) < _SHORTEST_SECRET_WITH_NAME:
        return text
    # A removal changes the surroundings of what is left, which may then read as a secret.
    for _ in range(_MAX_PASSES):
        spans = _secrets(text)
        if not spans:
            break
        text = _replace(text, spans)
    return text


def _secrets(text: str) -> list[Span]:
    spans: list[Span] = []
    # One byte for each character, so that positions agree; str.lower() does not promise that.
    narrow = text.encode("ascii", "replace")
    lowered = narrow.lower().decode()
    for gate in _GATES:
        if gate in lowered:
            if gate in CUES:
                spans += _named_values(text, lowered, gate)
            for rule in RULES.get(gate, ()):
                spans += _placed_values(text, lowered, rule)
    spans += _in_other_languages(text)
    mask = narrow.translate(_TOKEN_MASK).decode()
    if _SHORTEST_TOKEN in mask:
        spans += _tokens(text, mask + " ")
    return spans


def _in_other_languages(text: str) -> Iterator[Span]:
    lowered = text.replace("İ", "i").lower()  # The one letter that would change the length.
    for word in TRANSLATIONS:
        if word in lowered:
            yield from _named_values(text, lowered, word)
    if not text.isascii():
        for rule in CJK_RULES:
            yield from _placed_values(text, text, rule)


def _named_values(text: str, lowered: str, cue: str) -> Iterator[Span]:
    at = lowered.find(cue)
    while at >= 0:
        name = name_at(text, lowered, at, cue) if cue in CUES else translated_name_at(text, at, cue)
        span = _value_finder()(name) if name else None
        if span:
            yield span
        at = lowered.find(cue, span[1] if span else at + 1)


@cache
def _value_finder() -> Callable[[Name], Span | None]:
    # Half of this package's import time, which text that names no secret need not pay.
    from recall_memory.base.redact.named import value_of

    return value_of


def _placed_values(text: str, lowered: str, rule: Rule) -> Iterator[Span]:
    at = lowered.find(rule.cue)
    while at >= 0:
        resume = at + 1
        start = _start_of(rule, lowered, at)
        match = compiled(rule.pattern).match(text, start) if start >= 0 else None
        if match:
            resume = max(resume, match.end())
            parts = compiled(rule.each).finditer(text, *match.span(1)) if rule.each else [match]
            for part in parts:
                group = part.lastindex or 0
                if rule.accepts(part[group]):
                    yield part.span(group)
        at = lowered.find(rule.cue, resume)


def _start_of(rule: Rule, lowered: str, at: int) -> int:
    """Where the rule's pattern is to match for the cue at this position, or -1."""
    if rule.then and not any(lowered.find(word, at, at + _CONTEXT_CHARS) > 0 for word in rule.then):
        return -1
    if rule.from_name:
        behind = lowered[max(at - _LONGEST_NAME, 0) : at]
        return at - len(behind) + len(behind.rstrip(NAME_CHARS + "*+"))
    if not rule.after:
        return at
    window = max(at - _CONTEXT_CHARS, 0)
    if rule.in_word:
        window = max(window, lowered.rfind(" ", window, at))
    for word in rule.after:
        start = lowered.rfind(word, window, at)
        if start >= 0:
            return start if rule.in_word or rule.from_word else at
    return -1


def _tokens(text: str, mask: str) -> Iterator[Span]:
    """Tokens of a known shape, which begin a long word or one of its parts."""
    start = mask.find(_SHORTEST_TOKEN)
    while start >= 0:
        end = mask.find(" ", start)
        if start and text[start - 1] in "\\%[":
            start += _escape_length(text[start - 1 : start + 8])
        taken = 0
        for part in text[start:end].replace("_", ".").replace("-", ".").split("."):
            if (head := text[start : start + 2]) in _PREFIXES and start >= taken:
                taken = _token_end(text, start, _PREFIXES[head])
                if taken:
                    yield start, taken
            start += len(part) + 1
        start = mask.find(_SHORTEST_TOKEN, taken if taken > end else end)


def _escape_length(head: str) -> int:
    """How much of a word belongs to the escape before it: \\n, \\u003d, %3D or a colour code."""
    if head[0] == "%":
        return 2 if head[1].isdigit() else 0
    if head[0] == "[":
        return head.find("m") if head[1:].partition("m")[0].isdigit() and "m" in head else 0
    return 5 if head.startswith("\\u00") else int(head[1] in "nt" or head[1:3] == "rn")


def _token_end(text: str, start: int, prefixes: tuple[str, ...]) -> int:
    for prefix in prefixes:
        if text.startswith(prefix, start):
            match = compiled(_BODIES[prefix]).match(text, start + len(prefix))
            is_attribute = match and prefix[1:] == "." and not looks_random(match[0])
            if match and not is_attribute:
                return match.end()
    return 0


def _replace(text: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    copied = 0
    for start, end in sorted(spans):
        if start > copied or not pieces:
            pieces += (text[copied:start], MARK)
        copied = max(copied, end)
    return "".join((*pieces, text[copied:]))
