"""Results as the terminal, `--json` and the agent's tools all show them."""

from typing import Any

from recall_memory.base.text import one_line
from recall_memory.base.turn import Kind
from recall_memory.language import days, prose
from recall_memory.search.find import Hit
from recall_memory.search.index import Message, TurnInfo

SHORT_SESSION = 13  # Enough of an id to tell sessions apart, also where ids begin with the time.
_TITLE_CHARS = 50


def speaker(message: Message) -> str:
    """Says who wrote a record. A teammate's words are never shown as the user's."""
    turn, record = message
    name = f"{record.role} {record.kind}" if record.role == "tool" else record.role
    if record.kind == Kind.PASTED:
        name = "pasted by user"
    if turn.author:
        author = f"teammate {_field(turn.author)}"
        name = author if record.role == "user" else f"{name} for {author}"
    return f"{_field(name)} (undone)" if turn.undone else _field(name)


def whereabouts(turn: TurnInfo, project: str = "") -> str:
    branch = turn.branch and f"branch {turn.branch}"
    session = f"{turn.harness} session {turn.session[:SHORT_SESSION]}"
    return _line(turn.time, session, branch, project)


def heading(message: Message) -> str:
    return f"[{message.ref}] {speaker(message)} · {whereabouts(message.turn)}"


def transcript(messages: list[Message]) -> str:
    """Lays out records under their refs, with the time and session once for each turn."""
    blocks, previous = [], None
    for message in messages:
        brief = f"[{message.ref}] {speaker(message)}"
        title = brief if message.turn == previous else heading(message)
        blocks.append(f"{title}\n{message.record.text}")
        previous = message.turn
    return "\n\n".join(blocks)


def hit_whereabouts(hit: Hit) -> str:
    title = hit.title and f' · "{prose.clipped(hit.title, _TITLE_CHARS)}"'
    return whereabouts(hit.message.turn, hit.project) + title


def replacements(hit: Hit) -> list[str]:
    return [f'Replaced later, in [{by}]: "{_field(text)}"' for text, by in hit.replaced]


def hit_fields(hit: Hit) -> dict[str, Any]:
    replaced = [one._asdict() for one in hit.replaced]
    added = {"title": hit.title, "outcome": hit.outcome, "replaced": replaced}
    return {**message_fields(hit.message), "snippet": hit.snippet.text, **added}


def message_fields(message: Message) -> dict[str, Any]:
    turn, record = message
    return {
        "ref": turn.ref,
        "message_ref": message.ref,
        "session": turn.session,
        "message": record.id.partition("#")[0],
        "role": record.role,
        "kind": record.kind,
        "time": turn.time,
        "harness": turn.harness,
        "branch": turn.branch,
        "folder": turn.folder,
        "author": turn.author,
        "undone": bool(turn.undone),
    }


def _line(time: str, *facts: str) -> str:
    when = time and days.readable(time)
    return " · ".join(_field(fact) for fact in (when, *facts) if fact)


def _field(text: str) -> str:
    return one_line(text, 200)
