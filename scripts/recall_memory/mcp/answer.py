"""What a tool gives back."""

from collections.abc import Iterable
from typing import NamedTuple

PAGE_CHARS = 12_000


class Answer(NamedTuple):
    stored: str  # Goes inside the fence.
    advice: str = ""  # Follows it.
    warning: str = ""  # Comes before it.


def fitting(pieces: Iterable[str], room: int = PAGE_CHARS) -> list[str]:
    """Return the first pieces, as many as there is room for."""
    kept = []
    for piece in pieces:
        room -= len(piece) + 2
        if room < 0:
            break
        kept.append(piece)
    return kept
