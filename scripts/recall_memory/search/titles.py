"""What a session is called, wherever one is named."""

import ntpath
import re
from collections.abc import Sequence

from recall_memory.base.turn import Kind, Turn
from recall_memory.language import prose
from recall_memory.memory import outlining
from recall_memory.memory.outline import Outline

_TITLE_CHARS = 120
_DEEP_LINK = re.compile(r"https?://(?:[^\s/]+/){2,}([^\s/]+/[^\s/#?]+)\S*")


def of(turns: Sequence[Turn]) -> str:
    """Return the outline's name or, if it has none, the files changed or the first words said."""
    if title := of_outline(outlining.of_turns(turns)):
        return title
    paths = (event.text for turn in turns for event in turn.of(Kind.CHANGED))
    if names := ", ".join(dict.fromkeys(map(ntpath.basename, paths))):
        return prose.clipped(f"Changed {names}", _TITLE_CHARS)
    kinds = (Kind.PROMPT, Kind.PASTED, Kind.REPLY)
    said = (event.text for turn in turns for event in turn.of(*kinds))
    return prose.clipped(next(said, ""), _TITLE_CHARS)


def of_outline(outline: Outline) -> str:
    """A session that asked for nothing is named for what came of it. A link keeps its end."""
    return _DEEP_LINK.sub(r"\1", outline.title or outline.outcome)
