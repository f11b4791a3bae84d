"""Measures how much of a transcript lies in records that its reader does not know."""

from collections import Counter
from collections.abc import Iterable

from recall_memory.harness.jsonl import all_text

KNOWN = ""  # The name under which readers report text that they do read.
_NOTABLE_SHARE = 0.25
_NOTABLE_CHARS = 200


def unknown_types(pieces: Iterable[tuple[str, object]]) -> list[str]:
    """Name the unknown types, largest first, if they hold much of the text. Ids are no text."""
    sizes: Counter[str] = Counter()
    for name, value in pieces:
        lines = all_text(value).split("\n")
        sizes[name] += sum(len(line) for line in lines if line.count(" ") > 2 or not line.isascii())
    known = sizes.pop(KNOWN, 0)
    unknown = sum(sizes.values())
    if unknown < max(_NOTABLE_CHARS, _NOTABLE_SHARE * (known + unknown)) and (known or not unknown):
        return []
    return [name for name, size in sizes.most_common() if size]
