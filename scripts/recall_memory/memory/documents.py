"""Where things are written down: the plans, specs and notes that sessions keep."""

from __future__ import annotations

import posixpath
import re

from recall_memory.base.turn import Kind, Turn
from recall_memory.memory import removals
from recall_memory.memory.experience import Document
from recall_memory.memory.state import Memory

_MOST = 24
_PATH_CHARS = 120
_SUFFIXES = (".md", ".rst", ".adoc")
_OUTSIDE_CHECKOUT = r"[/\\~]|.:|\.\./|\.git/"
_FOUND_UNASKED = "readme|changelog|contributing|claude|agents|gemini|copilot-instructions"


def fold_in(memory: Memory, turn: Turn) -> None:
    """Count the sessions that write a document, and those that read it afterwards."""
    if memory.outlines.of(turn).is_scripted:
        return
    known = {document.path: document for document in map(Document._make, memory.documents)}
    now = memory.working_turns
    for event in turn.events:
        path = event.text
        if gone := removals.by(event, turn.folder):
            known = {name: d for name, d in known.items() if not removals.is_within(name, gone)}
        elif event.kind == Kind.CHANGED and _is_document(path):
            document = known.get(path) or Document(path)
            known[path] = _used(document, turn, now)._replace(ref=turn.ref)
        elif event.kind == Kind.READ and path in known:
            known[path] = _used(known[path], turn, now)
    memory.documents = sorted(known.values(), key=lambda d: -d.standing(now))[:_MOST]


def _is_document(path: str) -> bool:
    name, suffix = posixpath.splitext(posixpath.basename(path).lower())
    is_here = len(path) <= _PATH_CHARS and not re.match(_OUTSIDE_CHECKOUT, path)
    return is_here and suffix in _SUFFIXES and not re.fullmatch(_FOUND_UNASKED, name)


def _used(document: Document, turn: Turn, now: int) -> Document:
    use = document.standing(now) + (document.session != turn.session)
    return document._replace(session=turn.session, at=now, use=round(use, 4))
