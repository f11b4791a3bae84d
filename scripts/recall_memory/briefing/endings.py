"""Says how the work on something that has an exact name ended."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from recall_memory.base.checkout import TRUNKS
from recall_memory.base.turn import Event, Kind, Turn
from recall_memory.history.log import Log
from recall_memory.language import chatter, prose, replies
from recall_memory.language.names import Name, NameKind, names_in

_MOST_TURNS = 8
_SEQUEL_TURNS = 6  # After more, a session has moved on to something else.
_PART_CHARS = 220
_SENTENCE_CHARS = 400  # A reason or a verdict tends to come late in a long sentence.
_PARAGRAPH_CHARS = 700
_LEAST_NEWS_CHARS = 25
_REPORT_CHARS = 400
_CLOSING_CHARS = 3000
_CONCLUDES = (
    r"(?i)\b(?:root cause|the (?:cause|culprit|reason|problem|bug|fix) (?:is|was)|caused by"
    r"|turn(?:s|ed) out|conclusion|in short|bottom line|verdict|I(?:'d)? recommend"
    r"|la cause?a?|a causa|die Ursache)\b|原因|結論|结论|причина"
)
_HEADING = r"(?m)^(?:#+ (.{1,250})|\*\*(.{1,250})\*\*)\n+(?=[\w`])"  # It is joined to its text.


def line_for(
    name: Name, log: Log, refs: Sequence[str], on_branch: Callable[[str], list[str]]
) -> str:
    """`refs` are the turns that hold the name, latest first. Return "" if none was about it.

    `on_branch` gives the refs of a branch's turns in the same order.
    """
    turns = [t for t in log.turns(list(dict.fromkeys(refs))[:_MOST_TURNS]) if not t.undone]
    for turn, parts in _accounts(name, turns, log):
        if parts:
            whose = f", by {prose.clipped(turn.author, 40)}" if turn.author else ""
            if name.kind != NameKind.BRANCH and turn.branch not in ("", *TRUNKS):
                parts += _carried_on(turn, log, on_branch(turn.branch))
            return f"{turn.time[:10]}, on {name.shown}{whose}: {parts}"
    return ""


def _accounts(name: Name, turns: list[Turn], log: Log) -> Iterator[tuple[Turn, str]]:
    """Yield what was delivered under the name, then what was asked of it, then what was said."""
    if name.kind == NameKind.BRANCH:
        for turn in turns:
            work = [t for t in log.turns_of(turn.session) if t.branch == name.text and not t.undone]
            yield turn, _asked_and_ended(work)
        return
    yield from _deliveries(name, turns, log)
    if name.kind == NameKind.IDENTIFIER:  # One that was only talked of is the code's vocabulary.
        turns = [turn for turn in turns if turn.of(Kind.CHANGED, Kind.COMMIT)]
    else:
        for turn in turns:
            if any(_is_subject(name, event.text) for event in turn.of(Kind.PROMPT)):
                yield turn, (_quoted(turn) + (_sequel(turn, log) or _next(turn, log))).strip()
    for turn in turns:
        yield turn, _reported(name, turn)
    for turn in turns:
        is_asked = any(name.is_meant_in(event.text) for event in turn.of(Kind.PROMPT))
        if is_asked and name.kind != NameKind.IDENTIFIER:
            yield turn, _quoted(turn)


def _deliveries(name: Name, turns: list[Turn], log: Log) -> Iterator[tuple[Turn, str]]:
    for turn in turns:
        for event in reversed(turn.of(Kind.PULL_REQUEST, Kind.COMMIT)):
            is_in_body = name.kind != NameKind.IDENTIFIER and name.is_in(event.detail)
            if is_in_body or name.is_meant_in(event.text):
                yield turn, _delivered(event, turn) + _sequel(turn, log)


def _delivered(event: Event, turn: Turn) -> str:
    what = "Committed" if event.kind == Kind.COMMIT else "Opened"
    return f"{what} {prose.clipped(event.text, _PART_CHARS)} [{turn.ref}]"


def _reported(name: Name, turn: Turn) -> str:
    """Quote the first sentence of a report that tells of the name, with any paragraph it opens."""
    closing = replies.closing(turn)
    for report in reversed([event.text for event in turn.of(Kind.REPLY) if name.is_in(event.text)]):
        if report in closing or len(report) >= _REPORT_CHARS:  # Any other is narration.
            sentences = prose.sentences(re.sub(_HEADING, r"\n\1\2: ", report))
            for at, sentence in enumerate(sentences):
                text = _without_urls(sentence.text)
                if name.is_meant_in(text) and len(text) > len(name.text) + _LEAST_NEWS_CHARS:
                    rest = takewhile(lambda later: not later.opens, sentences[at + 1 :])
                    said = [_without_urls(later.text) for later in rest if sentence.opens]
                    return f"“{_paragraph([_around(name, text), *said])}” [{turn.ref}]"
    return ""


def _without_urls(sentence: str) -> str:
    return re.sub(r" ?\(\w+://\S+\)", "", sentence)


def _paragraph(sentences: list[str]) -> str:
    """Leave out whole sentences before the last, which is the conclusion, until the rest fits."""
    *body, last = (prose.clipped(sentence, _SENTENCE_CHARS) for sentence in sentences)
    gap = []
    while len(body) > 1 and len(" ".join([*body, last])) > _PARAGRAPH_CHARS:
        body, gap = body[:-1], ["…"]
    return " ".join([*body, *gap, last]).replace("… …", "…")


def _is_subject(name: Name, prompt: str) -> bool:
    return [other for other in names_in(prompt) if other.kind == name.kind] == [name]


def _around(name: Name, sentence: str) -> str:
    start = sentence.index(name.text)
    if start < _SENTENCE_CHARS // 2:
        return prose.clipped(sentence, _SENTENCE_CHARS)
    return "…" + prose.clipped(sentence[start - 30 :].partition(" ")[2], _SENTENCE_CHARS)


def _asked_and_ended(work: Sequence[Turn]) -> str:
    asked = next((event.text for turn in work for event in turn.of(Kind.PROMPT)), "")
    ended = _quoted(work[-1]) if work else ""
    if not asked or not ended:
        return ended
    return f"Asked “{prose.clipped(asked, _PART_CHARS // 2)}”, it ended with {ended}"


def _sequel(turn: Turn, log: Log) -> str:
    """Give the end of the turn's session, which may have undone what the turn did."""
    later = _after(turn, log)
    last = _quoted(later[-1]) if 0 < len(later) <= _SEQUEL_TURNS else ""
    return last and f" Its session ended with {last}"


def _carried_on(turn: Turn, log: Log, refs: list[str]) -> str:
    """Give the last work of another session on the turn's branch, which may have finished it."""
    later = list(takewhile(lambda ref: ref != turn.ref, dict.fromkeys(refs)))
    if len(later) > _SEQUEL_TURNS:
        return ""
    for other in sorted(log.turns(later), key=lambda other: other.time, reverse=True):
        if other.session != turn.session and not other.undone:
            for event in other.of(Kind.COMMIT, Kind.PULL_REQUEST)[-1:]:
                return f" Later on its branch: {_delivered(event, other)}"
            if other.of(Kind.CHANGED) and (said := _quoted(other)):
                return f" Later on its branch: {said}"
    return ""


def _next(turn: Turn, log: Log) -> str:
    """Give the first thing that was delivered in the turn or soon after it."""
    for later in [turn, *_after(turn, log)[: 2 * _SEQUEL_TURNS]]:
        for event in later.of(Kind.COMMIT, Kind.PULL_REQUEST):
            return f" Then: {_delivered(event, later)}"
    return ""


def _after(turn: Turn, log: Log) -> list[Turn]:
    return [t for t in log.turns_of(turn.session) if t.time > turn.time and not t.undone]


def _quoted(turn: Turn) -> str:
    """Quote how the turn's closing reply opens, and the conclusion that it comes to further on."""
    said = [sentence.text for sentence in prose.sentences(replies.closing(turn)[:_CLOSING_CHARS])]
    said = [text for text in said if not chatter.is_git_news(text)]
    outcome = prose.clipped(prose.joined(said[:3]), _SENTENCE_CHARS)
    conclusion = next((text for text in said[1:] if re.search(_CONCLUDES, text)), "")
    if conclusion not in outcome:
        opening = prose.clipped(said[0], _PART_CHARS // 2).removesuffix("…").rstrip()
        outcome = f"{opening} … {prose.clipped(conclusion, _SENTENCE_CHARS)}"
    return outcome and f"“{outcome}” [{turn.ref}]"
