"""Says how the work on something that has an exact name ended."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recall_memory.base.turn import Kind, Turn
from recall_memory.history.log import Log
from recall_memory.language import prose, replies
from recall_memory.language.names import Name, NameKind, names_in

_MOST_TURNS = 8
_SEQUEL_TURNS = 6  # After more, a session has moved on to something else.
_PART_CHARS = 170
_LEAST_NEWS_CHARS = 25
_REPORT_CHARS = 400
_OPENING_CHARS = 1000


def line_for(name: Name, log: Log, refs: Sequence[str]) -> str:
    """`refs` are the turns that hold the name, latest first. Return "" if none was about it."""
    turns = [t for t in log.turns(list(dict.fromkeys(refs))[:_MOST_TURNS]) if not t.undone]
    for turn in reversed(turns):
        if parts := _about(name, turn, log):
            whose = f", by {prose.clipped(turn.author, 40)}" if turn.author else ""
            return f"{turn.time[:10]}, on {name.shown}{whose}: {parts}"
    return ""


def _about(name: Name, turn: Turn, log: Log) -> str:
    if name.kind == NameKind.BRANCH:
        work = [t for t in log.turns_of(turn.session) if t.branch == name.text and not t.undone]
        return _asked_and_ended(work)
    for event in reversed(turn.of(Kind.PULL_REQUEST, Kind.COMMIT)):
        if name.is_meant_in(event.text):
            what = "Committed" if event.kind == Kind.COMMIT else "Opened"
            made = f"{what} {prose.clipped(event.text, _PART_CHARS)} [{turn.ref}]"
            return made + _sequel(turn, log)
    is_asked = any(_is_subject(name, event.text) for event in turn.of(Kind.PROMPT))
    if is_asked and name.kind != NameKind.IDENTIFIER:
        return (_quoted(turn) + _sequel(turn, log)).strip()
    reports = [event.text for event in turn.of(Kind.REPLY) if name.is_in(event.text)]
    closing = replies.closing(turn)
    for report in reversed(reports):
        if report in closing or len(report) >= _REPORT_CHARS:  # Any other is narration.
            for sentence in prose.sentences(report):
                text = re.sub(r" ?\(\w+://\S+\)", "", sentence.text)
                if name.is_meant_in(text) and len(text) > len(name.text) + _LEAST_NEWS_CHARS:
                    return f"“{_around(name, text)}” [{turn.ref}]"
    is_about_it = any(name.is_meant_in(event.text) for event in turn.of(Kind.PROMPT))
    return _quoted(turn) if is_about_it else ""


def _is_subject(name: Name, prompt: str) -> bool:
    return [other for other in names_in(prompt) if other.kind == name.kind] == [name]


def _around(name: Name, sentence: str) -> str:
    start = sentence.index(name.text)
    if start < _PART_CHARS // 2:
        return prose.clipped(sentence, _PART_CHARS)
    return "…" + prose.clipped(sentence[start - 30 :].partition(" ")[2], _PART_CHARS)


def _asked_and_ended(work: Sequence[Turn]) -> str:
    asked = next((event.text for turn in work for event in turn.of(Kind.PROMPT)), "")
    ended = _quoted(work[-1]) if work else ""
    if not asked or not ended:
        return ended
    return f"Asked “{prose.clipped(asked, _PART_CHARS // 2)}”, it ended with {ended}"


def _sequel(turn: Turn, log: Log) -> str:
    """Give the end of the turn's session, which may have undone what the turn did."""
    later = [t for t in log.turns_of(turn.session) if t.time > turn.time and not t.undone]
    last = _quoted(later[-1]) if 0 < len(later) <= _SEQUEL_TURNS else ""
    return last and f" Its session ended with {last}"


def _quoted(turn: Turn) -> str:
    """Quote the opening of the turn's closing reply, which gives its outcome, if there is one."""
    opening = prose.sentences(replies.closing(turn)[:_OPENING_CHARS])[:3]
    outcome = prose.clipped(prose.joined(sentence.text for sentence in opening), _PART_CHARS)
    return outcome and f"“{outcome}” [{turn.ref}]"
