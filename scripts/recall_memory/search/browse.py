"""Reads an index without a query: a ref's text, its neighbours, a session."""

from __future__ import annotations

from itertools import islice

from recall_memory.base.text import plain
from recall_memory.search.filters import Filters
from recall_memory.search.index import Index, Message
from recall_memory.search.records import DIALOGUE


def by_ref(index: Index, ref: str, around: int) -> list[Message]:
    """Returns the turn or record that `ref` names, and `around` neighbours on each side.

    A turn with neighbours is given in outline, as they are: the prompt and the last reply.
    """
    turn_ref, _, tag = plain(ref).strip("[] \n").partition(".")
    whole = index.messages(index.turns("ref = ?", [turn_ref]))
    centre = [message for message in whole if tag in ("", message.record.tag)]
    if not centre or not around:
        return centre
    turns = index.turns("session = ?", [centre[0].turn.session])
    at = turns.index(centre[0].turn)
    near = turns[max(at - around, 0) : at + around + 1]
    if not tag:
        return [message for turn in near for message in _outline(index.messages([turn]))]
    messages = index.messages(near)
    first, last = messages.index(centre[0]), messages.index(centre[-1])
    return messages[max(first - around, 0) : min(last, first + around) + around + 1]


def conversation(
    index: Index, session: str, role: str, start: int, count: int
) -> list[Message] | None:
    """Returns a page of a session's dialogue or of one role's records, or None if it is unknown."""
    turns = Filters(session=session).turns(index)
    roles = (role,) if role else DIALOGUE
    found = (m for turn in turns for m in index.messages([turn]) if m.record.role in roles)
    return list(islice(found, start, start + count)) if turns else None


def _outline(turn: list[Message]) -> list[Message]:
    asked = [message for message in turn if message.record.role == "user"]
    answered = [message for message in turn if message.record.role == "assistant"]
    return asked[:1] + answered[-1:] or turn[:1]
