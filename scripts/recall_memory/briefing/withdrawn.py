"""Takes out of a finished text what the user has dropped or reworded, wherever it is quoted."""

import re
from collections.abc import Callable, Set

from recall_memory.memory.item import State, letters
from recall_memory.memory.state import Memory

_REF = r"\[(\w+)\]"
_BEFORE_HEADING = r"\n\n(?=## )"
_BEFORE_ENTRY = r"\n(?=[-*] )"


def without_words(text: str, memory: Memory) -> str:
    """A request is given as it was typed, and so would bring a dropped rule back."""
    quoted = [item for item in memory.items.values() if item.quote]
    gone = [i for i in quoted if i.state == State.DROPPED or (i.written and i.text != i.quote)]
    if not gone:
        return text
    own_lines = {item.as_letters() for item in memory.items.values() if item.stands}

    def rewritten(entry: str) -> str:
        refs, left = re.findall(_REF, entry), entry
        if letters(entry) in own_lines:
            return entry
        for item in gone:
            if item.ref in refs:
                left = re.sub(r"\s+".join(map(re.escape, item.quote.split())) + " ?", "", left)
        return left if left == entry or letters(re.sub(_REF, "", left)) else ""

    return _with_entries(text, rewritten)


def without_entries(text: str, unwanted: Set[str]) -> str:
    """Remove the entries that have these `letters`."""
    return _with_entries(text, lambda entry: "" if letters(entry) in unwanted else entry)


def _with_entries(text: str, rewritten: Callable[[str], str]) -> str:
    """Rewrite each entry of each list. A heading with nothing left under it goes too."""
    sections = []
    for section in re.split(_BEFORE_HEADING, text):
        entries = re.split(_BEFORE_ENTRY, section)
        kept = list(filter(None, map(rewritten, entries)))
        if kept == entries or not all(entry.startswith("#") for entry in kept):
            sections.append("\n".join(kept))
    return "\n\n".join(sections)
