"""Reads what the agent said of a failure: its cause, its cure, or why it could be left."""

from __future__ import annotations

import re

from recall_memory.language import prose
from recall_memory.language.terms import subject

ASIDE_CHARS = 250  # A longer reply is a report, and is seldom about the call before it.
_READ_CHARS = 600
_WORDS_OF_A_FINDING = 6
_REASON_CHARS = 170
_FOREIGN_CHARS = 40  # The cues are English, so in another language length has to do.
_EXPLAINS = (
    r"(?i)`|\b(?:because|since|needs?|requires?|must|instead|expects?|missing|lacks?|caused?|was"
    r"|(?:is|does|do|was|can)(?:n't| ?not)|(?:issue|problem|fix) is|by \w+ing|so|has no|gone"
    r"|wants?|forbids?|only|should)\b"
)
_LIMITS = (
    r"(?i)\b(?:needs|requires?|lacks?|instead|rather than|is (?:called|named|gone|missing)"
    r"|(?:has|have|there's|there is) no|(?:is|are|does)(?:n't| not)|can(?:'t|not))\b"
)
_CURES = r"(?i)\b(?:because|caused?|by \w+ing|needs?|needed|(?:issue|problem|fix) was)\b"
_MOVES_ON = r"(?i)\W*(?:now,? )?(?:let me|let's|i'll (?:check|look|read|run|see))"
_CHANGES_COURSE = r"(?i)`|\binstead\b|\b(?:use|switch|skip)\b"
_WONDERS = (
    r"(?i)\b(?:let me (?:check|see|verify|confirm|look)|whether|if|may|might|likely|seems?"
    r"|probably|not (?:a )?pre-?existing)\b"
)
_COMES_AND_GOES = r"(?i)flak(?:y|iness)|intermittent"
_DISMISSES = (
    rf"{_COMES_AND_GOES}|pre-?existing|unrelated|not related|known (?:issue|failure)|also fails on"
)
_FAULT = r"(?i)\b(?:fail(?:s|ed|ing|ures?)?|errors?|warnings?|timeouts?)\b"
_MENDED = r"(?i)(?<!not )\b(?:fix|resolv)(?:es|ed)\b"


def reason(reply: str) -> str:
    """Return the sentences in which a reply gives a cause or a cure, without its narration."""
    said = _sentences(reply)
    text = " ".join(s for s in said if not re.match(_MOVES_ON, s) or re.search(_CHANGES_COURSE, s))
    is_foreign = len(text) > _FOREIGN_CHARS and bool(re.search(r"[^\W\x00-\x7f]", text))
    is_explained = is_foreign or re.search(_EXPLAINS, text)
    return prose.clipped(text, _REASON_CHARS).rstrip(":") if is_explained else ""


def finding(reply: str, line: str, *, is_next: bool) -> str:
    """Return a sentence that surely says what is lacking or needed here, if there is one.

    Unless the reply `is_next` after the failure, it must share a word with the telling `line`.
    """
    for sentence in _sentences(reply):
        is_relevant = (is_next and len(reply) < ASIDE_CHARS) or is_about(line, sentence)
        is_full = len(sentence.split()) >= _WORDS_OF_A_FINDING
        if is_relevant and is_full and re.search(_LIMITS, sentence) and is_sure(sentence):
            return prose.clipped(sentence, _REASON_CHARS).rstrip(":")
    return ""


def dismissal(reply: str) -> str:
    """Return the sentence that says that a failure is not the work's own, if there is one."""
    for sentence in _sentences(reply):
        if re.search(_DISMISSES, sentence) and is_sure(sentence):
            return prose.clipped(sentence, _REASON_CHARS).rstrip(":")
    return ""


def leaves_a_fault(sentence: str) -> bool:
    """Say whether a report's sentence tells of a failing check that was not the work's own."""
    is_left = re.search(_DISMISSES, sentence) and not re.search(_MENDED, sentence)
    return bool(is_left and re.search(_FAULT, sentence)) and is_sure(sentence)


def is_sure(said: str) -> bool:
    return not re.search(_WONDERS, said)


def is_about(line: str, said: str) -> bool:
    return not set(subject(line)).isdisjoint(subject(said[:_READ_CHARS]))


def tells_of_cure(said: str, files: list[str]) -> bool:
    return bool(re.search(_CURES, said)) or any(name in said for name in files)


def tells_of_flakiness(said: str) -> bool:
    return bool(re.search(_COMES_AND_GOES, said))


def _sentences(reply: str) -> list[str]:
    return [sentence.text for sentence in prose.sentences(reply[:_READ_CHARS])[:3]]
