"""Reading a turn's replies: the report that closes it, apart from narration along the way."""

from functools import lru_cache

from recall_memory.digest import prose
from recall_memory.turn import Kind, Turn

_ACTIONS = frozenset({Kind.READ, Kind.CHANGED, Kind.COMMAND, Kind.INTERRUPT, Kind.ERROR})
_REPORT_CHARS = 500


def closing(turn: Turn) -> str:
    """What the agent said once it had stopped working, or "" if it was cut short."""
    said: list[str] = []
    for event in reversed(turn.events):
        if event.kind == Kind.REPLY:
            if not said or len(event.text) >= _REPORT_CHARS > len(said[0]):
                said.insert(0, event.text)
        elif event.kind in _ACTIONS:
            break
    return "\n\n".join(said)


@lru_cache(maxsize=1024)
def sentences(reply: str) -> list[prose.Sentence]:
    return prose.sentences(reply)
