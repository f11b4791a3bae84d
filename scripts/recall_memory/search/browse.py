"""Reading an index without a query: a ref's text, its neighbours, a session, the sessions."""

from __future__ import annotations

from typing import NamedTuple

from recall_memory.base.text import one_line, plain
from recall_memory.search.filters import Filters, in_session
from recall_memory.search.index import Head, Index
from recall_memory.search.records import SPOKEN, Record


class Message(NamedTuple):
    head: Head
    record: Record


class Session(NamedTuple):
    session: str
    harness: str
    started: str
    latest: str
    turns: int
    branches: list[str]
    folder: str
    author: str
    title: str


def ref_of(head: Head, record: Record) -> str:
    return f"{head.ref}.{record.tag}"


def behind(index: Index, ref: str) -> list[Message]:
    """A turn's records, or the one that the part of `ref` after a dot names."""
    turn, _, tag = plain(ref).strip("[] \n").partition(".")
    return [
        Message(head, record)
        for head in index.heads("ref = ?", [turn])
        for record in index.records_of(head.id)
        if tag in ("", record.tag)
    ]


def neighbours(index: Index, ref: str, reach: int) -> list[Message]:
    """The records round a record; or, round a turn, what was asked and answered in each."""
    centre = behind(index, ref)
    if not centre:
        return []
    heads = index.heads("session = ?", [centre[0].head.session])
    at = heads.index(centre[0].head)
    turns = [_messages(index, head) for head in heads[max(at - reach, 0) : at + reach + 1]]
    if "." not in ref:
        return [message for turn in turns for message in _outline(turn)]
    messages = [message for turn in turns for message in turn]
    first, last = messages.index(centre[0]), messages.index(centre[-1])
    return messages[max(first - reach, 0) : min(last, first + reach) + reach + 1]


def conversation(
    index: Index, session: str, role: str, start: int, count: int
) -> list[Message] | None:
    """Some of a session's records; without a role, what was said. None if there is no session."""
    heads = index.heads(*in_session(index, session))
    roles = (role,) if role else SPOKEN
    found: list[Message] = []
    for head in heads:
        messages = [message for message in _messages(index, head) if message.record.role in roles]
        found += messages[start:]
        start = max(start - len(messages), 0)
        if len(found) >= count:
            break
    return found[:count] if heads else None


def sessions(index: Index, filters: Filters, limit: int) -> list[Session]:
    """Most recently active first."""
    condition, values = filters.condition(index)
    passing = [head.session for head in reversed(index.heads(condition or "1", values))]
    turns: dict[str, list[Head]] = {name: [] for name in list(dict.fromkeys(passing))[:limit]}
    for head in index.heads():
        turns.get(head.session, []).append(head)
    return [_session(index, heads) for heads in turns.values()]


def _session(index: Index, heads: list[Head]) -> Session:
    first = heads[0]
    said = (record for head in heads[:5] for record in index.records_of(head.id))
    title = next((record.text for record in said if record.role == "user"), "")
    return Session(
        session=first.session,
        harness=first.harness,
        started=first.time,
        latest=heads[-1].time,
        turns=len(heads),
        branches=list(dict.fromkeys(head.branch for head in heads if head.branch)),
        folder=first.folder,
        author=first.author,
        title=one_line(title, 120),
    )


def _messages(index: Index, head: Head) -> list[Message]:
    return [Message(head, record) for record in index.records_of(head.id)]


def _outline(turn: list[Message]) -> list[Message]:
    asked = [message for message in turn if message.record.role == "user"]
    answered = [message for message in turn if message.record.role == "assistant"]
    return asked[:1] + answered[-1:] or turn[:1]
