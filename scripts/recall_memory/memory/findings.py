"""What the agent found out that later work will meet again: traps, constraints and dead ends."""

import re
from collections.abc import Iterator

from recall_memory.base.turn import Kind, Turn
from recall_memory.language import chatter, prose, replies, salience
from recall_memory.language.terms import share, subject
from recall_memory.memory import commits, removals
from recall_memory.memory.experience import Finding, findings
from recall_memory.memory.state import Memory

_MOST = 40
_MOST_OF_A_TURN = 2
_SURE = 0.45
_LINE_CHARS = 240
_FEWEST_TERMS = 5
_FILES = 4
_SAME_MATTER = 0.5  # The share of its terms at which a later finding replaces one.
_UNPROVED = 0.7  # What a finding keeps if no work went with it.
_VAGUE = 0.75  # What it keeps if it names no file, command or identifier.
_REWORKED = 0.5  # What it loses each time that all of its files are changed again.
_MET_AGAIN = 0.5  # What it gains of an earlier session's finding that it restates.
_REVERTED = "Reverted in"
_DEAD_END = 0.9
_AGEING = 0.993  # For each turn of work.
_LEAST = 0.2


def fold_in(memory: Memory, turn: Turn) -> None:
    """Add this turn's findings, and lower or drop those that it overtakes."""
    if replies.is_idle(turn) or memory.outlines.of(turn).is_scripted:
        return
    changed = list(dict.fromkeys(event.text for event in turn.of(Kind.CHANGED)))
    new = sorted(_found(turn, changed), key=lambda finding: -finding.weight)[:_MOST_OF_A_TURN]
    gone = {path for event in turn.events for path in removals.by(event, turn.folder)}
    if not (new or changed or gone):
        return
    kept = []
    for finding in findings(memory):
        if any(path in finding.text for path in gone if "/" in path):
            continue
        if changed:
            finding = _after_edits(finding, turn, changed)
        at = next((at for at, later in enumerate(new) if _restates(later, finding)), None)
        if at is None:
            kept.append(finding)
        elif finding.session != turn.session:
            gain = _MET_AGAIN * finding.weight
            new[at] = new[at]._replace(weight=round(min(new[at].weight + gain, 1), 4))
    kept = [finding for finding in kept + new if finding.weight >= _LEAST]
    memory.findings = sorted(kept, key=lambda finding: -finding.weight)[:_MOST]


def _found(turn: Turn, changed: list[str]) -> Iterator[Finding]:
    where = turn.ref, turn.time, turn.session, turn.author
    for text, weight in _candidates(turn, has_worked=bool(changed)):
        terms = " ".join(sorted(subject(text)))
        yield Finding(prose.clipped(text, _LINE_CHARS), *where, weight, changed[:_FILES], terms)


def _candidates(turn: Turn, *, has_worked: bool) -> Iterator[tuple[str, float]]:
    for commit in turn.of(Kind.COMMIT):
        if title := commits.reverted(commit):
            yield f"{_REVERTED} {commit.text.partition(' ')[0]}: {title}", _DEAD_END
    delivered = turn.of(Kind.COMMIT, Kind.PULL_REQUEST)
    trust = 1 if has_worked or delivered else _UNPROVED
    for report in [replies.closing(turn), *(event.detail for event in delivered[-2:])]:
        for sentence, judgement in salience.of_report(report):
            if judgement.lasting >= _SURE and _is_whole(sentence):
                is_concrete = "`" in sentence.text
                yield sentence.text, judgement.lasting * trust * (1 if is_concrete else _VAGUE)


def _is_whole(sentence: prose.Sentence) -> bool:
    if len(sentence.text) > _LINE_CHARS or prose.is_question(sentence.text):
        return False
    if re.search(commits.HASH, sentence.text):  # It tells how git stood at the time.
        return False
    if chatter.reassures(sentence.text):
        return False
    return len(subject(sentence.text)) >= _FEWEST_TERMS and replies.stands_alone(sentence)


def _restates(later: Finding, earlier: Finding) -> bool:
    return share(set(earlier.terms.split()), set(later.terms.split())) >= _SAME_MATTER


def _after_edits(finding: Finding, turn: Turn, changed: list[str]) -> Finding:
    if finding.text.startswith(_REVERTED):
        kept = 1.0
    elif finding.paths:
        kept = 1 - _REWORKED * share(set(finding.paths), set(changed))
    else:  # A diagnosis or a proposal, which its session now acts on.
        kept = 1 - _REWORKED * (finding.session == turn.session)
    return finding._replace(weight=round(finding.weight * kept * _AGEING, 4))
