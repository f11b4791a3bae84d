"""What the work in hand says of itself in a pull request or a commit, which is written to last."""

import re
from collections.abc import Sequence

from recall_memory.base.turn import Kind, Turn
from recall_memory.briefing.budget import Fact
from recall_memory.briefing.hindsight import Hindsight
from recall_memory.language import chatter, prose, replies
from recall_memory.language.terms import subject
from recall_memory.memory import commits

_WORTH = 1.6
_HALVED_AFTER = 3  # Statements.
_LINE_CHARS = 220
_FIRST_PLACE = 100  # After those of the turn's own report.
# A line break within a commit's paragraph, which starts no list item or trailer.
_WRAP = r"(?<=\S)\n *(?![-*+•] |\d+[.)] |[\w-]+: )(?=\S)"


def facts(turns: Sequence[Turn], hindsight: Hindsight) -> list[Fact]:
    """Quote the last pull request's text, or else the body of the last commit that has one."""
    described = _pull_request_texts(turns) or _commit_bodies(turns)
    if not described:
        return []
    at, text = described[-1]
    whole = [s.text for s in replies.statements(text) if replies.stands_alone(s)]
    found = []
    for place, said in enumerate(said for said in whole if not chatter.reassures(said)):
        worth = _WORTH * hindsight.standing(at) * hindsight.freshness(subject(said), at)
        worth /= 1 + place / _HALVED_AFTER
        quoted = prose.clipped(said, _LINE_CHARS)
        found.append(Fact(quoted, turns[at].ref, worth, _FIRST_PLACE + place))
    return found


def _pull_request_texts(turns: Sequence[Turn]) -> list[tuple[int, str]]:
    """Return each with the index of its turn, as the next does."""
    return [
        (at, pull.detail)
        for at, turn in enumerate(turns)
        for pull in turn.of(Kind.PULL_REQUEST)
        if pull.detail
    ]


def _commit_bodies(turns: Sequence[Turn]) -> list[tuple[int, str]]:
    standing = {commit.title for commit in commits.made(turns)}
    return [
        (at, re.sub(_WRAP, " ", commit.detail))
        for at, turn in enumerate(turns)
        for commit in turn.of(Kind.COMMIT)
        if commit.detail and commit.text.partition(" ")[2] in standing
    ]
