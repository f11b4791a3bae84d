"""Strikes what the agent said of a choice, once the user has made another in its place."""

import re

from recall_memory.base.turn import Turn
from recall_memory.memory import experience, sentences
from recall_memory.memory.outline import Quote
from recall_memory.memory.state import Memory

_NAME = r"(?<=[^.!?] )[A-Z]\w{2,}|(?<=`)[\w@./-]{3,}(?=`)"


def fold_in(memory: Memory, turn: Turn) -> None:
    """Drop earlier outcomes and findings that name what this turn chose against."""
    if not any(sentence.revises or sentence.is_choice for sentence in sentences.of(turn)):
        return
    touched = [i for i in memory.items.values() if i.quote and turn.ref in (i.ref, i.ended_by)]
    chosen = " ".join(item.quote for item in touched if item.stands)
    ended = " ".join(item.quote for item in touched if item.ref != turn.ref)
    names = {name for name in re.findall(_NAME, ended) if chosen and name not in chosen}
    if not names:
        return

    def is_overturned(text: str, ref: str) -> bool:
        return ref != turn.ref and any(name in text for name in names)

    memory.findings = [f for f in experience.findings(memory) if not is_overturned(f.text, f.ref)]
    for key, outline in memory.outlines.items():
        if is_overturned(outline.outcome, outline.outcome_ref):
            memory.outlines[key] = outline._replace(report=Quote())
