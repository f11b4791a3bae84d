"""What the agent reported, ranked, less what later turns have overtaken."""

from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.digest import cues, prose, replies, textrank
from recall_memory.digest.fact import Fact
from recall_memory.digest.terms import terms
from recall_memory.turn import Kind, Turn


class Reports(NamedTuple):
    left_off: list[Fact]
    next_steps: list[Fact]
    done: list[Fact]
    summary: list[Fact]
    engine: str


def read(turns: Sequence[Turn], max_chars: int, engine: str) -> Reports:
    found = []
    for at, turn in enumerate(turns):
        for place, s in enumerate(replies.sentences(replies.closing(turn))):
            found.append((at, place, s))
    ranking = textrank.rank([terms(s.text) for _, _, s in found], None, engine)
    out = Reports([], [], [], [], ranking.engine)
    for (at, place, s), score in zip(found, ranking.scores):
        fact = Fact(prose.clipped(s.text, 300), turns[at].ref, score / (1 + place / 3), place)
        if cues.NARRATION(cues.spoken(s.text)):
            continue
        if at == found[-1][0]:
            out.left_off.append(fact._replace(worth=3 / (1 + place)))
        elif not prose.is_question(s.text):
            (out.done if turns[at].of(Kind.CHANGED) else out.summary).append(fact)
    return out
