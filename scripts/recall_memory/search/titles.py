"""What a session is called, wherever one is named."""

import re
from collections.abc import Sequence

from recall_memory.base.turn import Kind, Turn
from recall_memory.language import prose
from recall_memory.memory import outlines

_TITLE_CHARS = 120
_DEEP_LINK = re.compile(r"https?://(?:[^\s/]+/){2,}([^\s/]+/[^\s/#?]+)\S*")


def of(turns: Sequence[Turn]) -> str:
    """Return the outline's name or, if it has none, the first words of the user or the agent."""
    kinds = (Kind.PROMPT, Kind.PASTED, Kind.REPLY)
    said = (event.text[: 4 * _TITLE_CHARS] for turn in turns for event in turn.of(*kinds))
    return of_outline(outlines.of_turns(turns)) or prose.clipped(next(said, ""), _TITLE_CHARS)


def of_outline(outline: outlines.Outline) -> str:
    """A session that asked for nothing is named for what came of it. A link keeps its end."""
    return _DEEP_LINK.sub(r"\1", outline.title or outline.outcome)
