"""The log's Markdown, written and parsed back. docs/formats.md describes it.

Structure stands in HTML comments on lines that start in a known way. Conversation text stands in
a code span or behind ">", so it is verbatim and yet never starts a line.
"""

from __future__ import annotations

import codecs
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.text import one_line, plain
from recall_memory.base.turn import Event, Fields, Kind, Status, Turn

VERSION = 1
_VERSION_MARK = b"<!-- recall-format "
HEADER = b"%s%d -->\n# Recall history\n\n" % (_VERSION_MARK, VERSION)
_OPENING, _CLOSING = b"<!-- turn ", b"<!-- end "
_CONFLICT_MARKER = ">>>>>>>"

_PROSE_LABELS = {
    Kind.PROMPT: "User",
    Kind.ANSWER: "User answered",
    Kind.REPLY: "Agent",
    Kind.PLAN: "Approved plan",
    Kind.TASKS: "Task list",
}
_ACTION_LABELS = {
    Kind.READ: "Read",
    Kind.CHANGED: "Changed",
    Kind.COMMAND: "Ran",
    Kind.TASK: "Task",
    Kind.COMMIT: "Committed",
    Kind.PULL_REQUEST: "Opened",
    Kind.INTERRUPT: "Interrupted",
    Kind.ERROR: "Error",
    Kind.UNDONE: "Undone",
    Kind.RESTORED: "Restored",
}
_PROSE_PAD, _CODE_PAD = " ", " " * 5
_TURN_FIELDS = tuple(name for name in Turn._fields if name not in ("events", "extra"))


class Span(NamedTuple):
    """One entry as it lies in a file."""

    offset: int
    data: bytes
    whole: bool


def render(entry: Turn) -> bytes:
    title = (clock.readable(entry.time), entry.author, entry.harness, entry.branch, entry.ref)
    lines = [
        _comment("turn", [(name, getattr(entry, name)) for name in _TURN_FIELDS], entry.extra),
        "## " + " · ".join(_label(part) for part in title if part),
    ]
    for event in entry.events:
        is_action = event.kind in _ACTION_LABELS
        if not (is_action and lines[-1].startswith("- ")):
            lines.append("")
        lines += _render_action(event) if is_action else _render_prose(event)
    return "\n".join([*lines, "", f"<!-- end {_escape(entry.ref)} -->", "", ""]).encode()


def readable(turn: Turn) -> str:
    """As it is rendered, without the comments."""
    lines = render(turn).decode().split("\n")
    shown = (line if line[:1] == ">" else line.rsplit("<!-- ", 1)[0].rstrip() for line in lines)
    return "\n".join(shown).strip()


def spans(lines: Iterable[bytes], offset: int = 0) -> Iterator[Span]:
    """The entries among `lines`, which start at `offset`. What lies between them is passed over."""
    start = offset
    held: list[bytes] = []
    for line in lines:
        bare = line if offset else line.removeprefix(codecs.BOM_UTF8)
        if bare.startswith(_OPENING):
            if held:
                yield Span(start, b"".join(held), whole=False)
            start, held = offset + len(line) - len(bare), [bare]
        elif held:
            held.append(line)
            if line.startswith(_CLOSING) and line.rstrip().endswith(b"-->"):
                yield Span(start, b"".join(held), whole=True)
                held = []
        offset += len(line)
    if held:
        yield Span(start, b"".join(held), whole=False)


def parse_head(data: bytes) -> Turn | None:
    """An entry without its events, or None if its first line is damaged."""
    line = data[: data.find(b"\n") + 1 or None].decode("utf-8", "replace")
    _, fields = _parse_fields(line.partition("<!-- ")[2] if " -->" in line else "")
    known = [fields.pop(name, "") for name in _TURN_FIELDS]
    *place, author, seal = known if "".join(known).isprintable() else map(plain, known)
    return Turn._make((*place, (), author, seal, tuple(fields.items()))) if place[0] else None


def parse(data: bytes, kinds: Collection[str] = ()) -> Turn | None:
    """An entry with all its events, or only those of `kinds`."""
    head = parse_head(data)
    if head is None:
        return None
    blocks: list[tuple[str, list[str], list[str]]] = []
    text: list[str] = []
    detail: list[str] = []
    pad = ""
    for line in plain(data.decode("utf-8", "replace")).split("\n"):
        if line[:1] != ">":
            if line.startswith(("**", "- **")) and " -->" in line:
                text, detail, pad = [], [], _CODE_PAD if line[0] == "-" else _PROSE_PAD
                blocks.append((line, text, detail))
        elif line[1:2] != ">":
            text.append(line[1:].removeprefix(pad))
        elif not line.startswith(_CONFLICT_MARKER):
            detail.append(line[2:].removeprefix(pad))
    if kinds:
        starts = tuple(f"{kind} " for kind in kinds)
        blocks = [block for block in blocks if block[0].rpartition("<!-- ")[2].startswith(starts)]
    return head._replace(events=tuple([_parse_event(*block) for block in blocks]))


def require_known_version(name: str, start: bytes) -> None:
    written = start.partition(_VERSION_MARK)[2].partition(b" ")[0]
    is_header = _OPENING not in start.partition(_VERSION_MARK)[0]
    if is_header and written.isdigit() and int(written) > VERSION:
        raise RecallError(
            f"{name} is in format {int(written)}, from a newer Recall, and is left untouched. "
            "Update Recall to go on with it."
        )


def _render_prose(event: Event) -> list[str]:
    label = _PROSE_LABELS.get(event.kind) or _label(event.kind)
    question = [*_quoted(event.detail, ">>", _PROSE_PAD), ""] if event.detail else []
    return [
        f"**{label}** {_event_comment(event)}",
        *question,
        *_quoted(event.text, ">", _PROSE_PAD),
    ]


def _render_action(event: Event) -> list[str]:
    head = f"- **{_ACTION_LABELS[event.kind]}**"
    is_inline = bool(event.text) and "\n" not in event.text and "`" not in event.text
    if is_inline:
        head += f" `{event.text}`"
    if event.status not in ("", Status.OK):
        head += f" ({_label(event.status)})"
    body = [] if is_inline else _quoted(event.text, ">", _CODE_PAD)
    return [f"{head} {_event_comment(event)}", *body, *_quoted(event.detail, ">>", _CODE_PAD)]


def _parse_event(head: str, text: list[str], detail: list[str]) -> Event:
    label, _, comment = head.rpartition("<!-- ")
    kind, fields = _parse_fields(comment)
    inline = label[label.find("`") + 1 : label.rfind("`")] if "`" in label else ""
    event_id, status = fields.pop("id", ""), fields.pop("status", "")
    extra = tuple(fields.items()) if fields else ()
    return Event(kind, event_id, inline or "\n".join(text), "\n".join(detail), status, "", extra)


def _quoted(text: str, quote: str, pad: str) -> list[str]:
    return [quote + pad + line if line else quote for line in text.split("\n")] if text else []


def _label(text: str) -> str:
    """For decoration only, so it may lose what would disturb the line."""
    return one_line(plain(text), 80).replace("`", "'").replace("<", "(")


def _event_comment(event: Event) -> str:
    return _comment(event.kind, [("id", event.id), ("status", event.status)], event.extra)


def _comment(kind: str, known: list[tuple[str, str]], extra: Fields) -> str:
    comment = f"<!-- {_escape(kind)}"
    for name, value in known:
        if value:
            comment += f" {name}={_escape(value)}"
    for name, value in extra:
        comment += f" {_escape(name)}={_escape(value)}"
    return f"{comment} -->"


def _parse_fields(comment: str) -> tuple[str, dict[str, str]]:
    """Takes what follows a comment's opening."""
    inside = comment.partition(" -->")[0]
    kind, *pairs = inside.split(" ")
    fields = {}
    for pair in pairs:
        name, _, fields[name] = pair.partition("=")
    if "%" in inside:
        return _unescape(kind), {_unescape(k): _unescape(v) for k, v in fields.items()}
    return kind, fields


_RESERVED = frozenset("% =<>")


def _escape(value: str) -> str:
    if value.replace("-", "").isalnum() or (_RESERVED.isdisjoint(value) and value.isprintable()):
        return value
    return "".join(
        c
        if c.isprintable() and c not in _RESERVED
        else "".join(f"%{byte:02X}" for byte in c.encode("utf-8", "replace"))
        for c in value
    )


def _unescape(value: str) -> str:
    first, *rest = value.encode().split(b"%")
    try:
        decoded = first + b"".join(bytes([int(part[:2], 16)]) + part[2:] for part in rest)
    except ValueError:
        return value
    return decoded.decode("utf-8", "replace")
