"""What the agent found out that may outlast its session: causes, constraints and reasons."""

from collections.abc import Iterator
from typing import NamedTuple

from recall_memory.base.turn import Kind, Turn
from recall_memory.language import prose, replies, salience
from recall_memory.language.terms import share, subject
from recall_memory.memory.state import Memory

_MOST = 40
_MOST_OF_A_TURN = 2
_SURE = 0.5
_LINE_CHARS = 240
_FEWEST_TERMS = 6
_FILES = 4
_SAME_MATTER = 0.5  # The share of its terms at which a later finding replaces one.
_UNPROVED = 0.6  # What a finding keeps if no work went with it.
_REWORKED = 0.5  # What it loses each time that all of its files are changed again.
_AGEING = 0.995  # For each turn of work.
_LEAST = 0.2


class Finding(NamedTuple):
    text: str
    ref: str
    time: str
    session: str
    author: str
    weight: float
    paths: list[str]  # What its turn changed.
    terms: str  # Joined by spaces, which keeps the checkpoint small.


def fold_in(memory: Memory, turn: Turn) -> None:
    """Add this turn's findings, and lower or drop those that it overtakes."""
    if replies.is_idle(turn) or memory.outlines.of(turn).is_scripted:
        return
    changed = list(dict.fromkeys(event.text for event in turn.of(Kind.CHANGED)))
    new = sorted(_found(turn, changed), key=lambda finding: -finding.weight)[:_MOST_OF_A_TURN]
    if not (new or changed):
        return
    restated = [set(finding.terms.split()) for finding in new]
    kept = []
    for finding in standing(memory):
        if changed:
            finding = _after_edits(finding, turn, changed)
        terms = set(finding.terms.split())
        if finding.weight >= _LEAST and all(share(terms, r) < _SAME_MATTER for r in restated):
            kept.append(finding)
    memory.findings = sorted(kept + new, key=lambda finding: -finding.weight)[:_MOST]


def standing(memory: Memory) -> list[Finding]:
    """Return the findings, the weightiest first."""
    return list(map(Finding._make, memory.findings))


def _found(turn: Turn, changed: list[str]) -> Iterator[Finding]:
    delivered = turn.of(Kind.COMMIT, Kind.PULL_REQUEST)
    for report in [replies.closing(turn), *(event.detail for event in delivered[-2:])]:
        for sentence, judgement in salience.of_report(report):
            if judgement.lasting < _SURE or len(sentence.text) > _LINE_CHARS:
                continue
            terms = subject(sentence.text)
            if len(terms) >= _FEWEST_TERMS and replies.stands_alone(sentence):
                weight = judgement.lasting * (1 if changed or delivered else _UNPROVED)
                where = turn.ref, turn.time, turn.session, turn.author
                text = prose.clipped(sentence.text, _LINE_CHARS)
                yield Finding(text, *where, weight, changed[:_FILES], " ".join(sorted(terms)))


def _after_edits(finding: Finding, turn: Turn, changed: list[str]) -> Finding:
    if finding.paths:
        kept = 1 - _REWORKED * share(set(finding.paths), set(changed))
    else:  # A diagnosis or a proposal, which its session now acts on.
        kept = 1 - _REWORKED * (finding.session == turn.session)
    return finding._replace(weight=round(finding.weight * kept * _AGEING, 4))
