"""Results as the terminal, `--json` and the agent's tools all show them."""

from typing import Any

from recall_memory.base import clock
from recall_memory.base.text import counted, one_line
from recall_memory.search.browse import Message, Session, ref_of
from recall_memory.search.find import Hit
from recall_memory.search.index import Head
from recall_memory.search.records import Record

SHORT_SESSION = 13  # Enough of an id to tell sessions apart, also where ids begin with the time.


def speaker(head: Head, record: Record) -> str:
    """A teammate's words are never shown as the user's."""
    name = f"{record.role} {record.kind}" if record.role == "tool" else record.role
    if head.author:
        author = f"teammate {_field(head.author)}"
        name = author if record.role == "user" else f"{name} for {author}"
    return _field(name) + " (undone)" * bool(head.undone)


def whereabouts(head: Head, project: str = "") -> str:
    branch = head.branch and f"branch {head.branch}"
    session = f"{head.harness} session {head.session[:SHORT_SESSION]}"
    return " · ".join(map(_field, filter(None, (_when(head.time), session, branch, project))))


def heading(head: Head, record: Record, project: str = "") -> str:
    return f"[{ref_of(head, record)}] {speaker(head, record)} · {whereabouts(head, project)}"


def transcript(messages: list[Message]) -> str:
    """Records under their refs. Time and session are given once for each turn."""
    blocks, previous = [], None
    for head, record in messages:
        brief = f"[{ref_of(head, record)}] {speaker(head, record)}"
        blocks.append(f"{brief if head == previous else heading(head, record)}\n{record.text}")
        previous = head
    return "\n\n".join(blocks)


def about(session: Session) -> str:
    author = session.author and f"teammate {session.author}"
    facts = (_when(session.latest), counted(session.turns, "turn"), session.harness, author)
    return " · ".join(map(_field, filter(None, (*facts, ", ".join(session.branches)))))


def message_fields(head: Head, record: Record) -> dict[str, Any]:
    return {
        "ref": head.ref,
        "message_ref": ref_of(head, record),
        "session": head.session,
        "message": record.message,
        "role": record.role,
        "kind": record.kind,
        "time": head.time,
        "harness": head.harness,
        "branch": head.branch,
        "folder": head.folder,
        "author": head.author,
        "undone": bool(head.undone),
    }


def hit_fields(hit: Hit) -> dict[str, Any]:
    return {**message_fields(hit.head, hit.record), "snippet": hit.snippet.text}


def _when(time: str) -> str:
    return time and clock.readable(time)


def _field(text: str) -> str:
    return one_line(text, 200)
