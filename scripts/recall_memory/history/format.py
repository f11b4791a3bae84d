"""Writes the log's Markdown and parses it back. docs/formats.md describes it.

Structure stands in HTML comments on lines that start in a known way. Conversation text stands in
a code span or behind ">", so it is verbatim and yet never starts a line.
"""

import codecs
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple, Optional

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.text import one_line, plain
from recall_memory.base.turn import Event, Fields, Kind, Status, Turn

VERSION = 1
_VERSION_MARK = b"<!-- recall-format "
HEADER = b"%s%d -->\n# Recall history\n\n" % (_VERSION_MARK, VERSION)
_OPENING, _CLOSING = b"<!-- turn ", b"<!-- end "
_CONFLICT_MARKER = ">>>>>>>"
_RESERVED = frozenset("% =<>")
_EVENT_START = r"\n(?=(?:- )?\*\*.* -->)"

_PROSE_LABELS = {
    Kind.PROMPT: "User",
    Kind.PASTED: "Pasted",
    Kind.SENT: "Sent by a program",
    Kind.ANSWER: "User answered",
    Kind.REPLY: "Agent",
    Kind.PLAN: "Approved plan",
    Kind.TASKS: "Task list",
}
_ACTION_LABELS = {
    Kind.READ: "Read",
    Kind.CHANGED: "Changed",
    Kind.COMMAND: "Ran",
    Kind.FAILURE: "Call failed",
    Kind.TASK: "Task",
    Kind.COMMIT: "Committed",
    Kind.PULL_REQUEST: "Opened",
    Kind.TITLE: "Title",
    Kind.INTERRUPT: "Interrupted",
    Kind.ERROR: "Error",
    Kind.UNDONE: "Undone",
    Kind.RESTORED: "Restored",
}
_PROSE_PAD, _CODE_PAD = " ", " " * 5
_TURN_FIELDS = ("ref", "time", "session", "harness", "branch", "folder", "by", "author", "seal")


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
    """Render a turn without the comments."""
    lines = render(turn).decode().split("\n")
    shown = (
        line if line.startswith(">") else line.rsplit("<!-- ", 1)[0].rstrip() for line in lines
    )
    return "\n".join(shown).strip()


def spans(lines: Iterable[bytes], offset: int = 0) -> Iterator[Span]:
    """Find the entries among `lines`, which start at `offset`, and pass over what lies between."""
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


def parse_head(data: bytes) -> Optional[Turn]:
    """Parse an entry without its events. Return None if its first line is damaged."""
    line = data.partition(b"\n")[0].decode("utf-8", "replace")
    _, fields = _parse_fields(line.partition("<!-- ")[2])
    known: dict[str, Any] = {name: plain(fields.pop(name, "")) for name in _TURN_FIELDS}
    if " -->" not in line or not known["ref"]:
        return None
    return Turn(**known, extra=tuple(fields.items()))


def parse(data: bytes, kinds: Collection[str] = ()) -> Optional[Turn]:
    """Parse an entry with all its events, or only those of `kinds`."""
    head = parse_head(data)
    if head is None:
        return None
    if kinds and not any(f"<!-- {kind}".encode() in data for kind in kinds):
        return head
    _, *blocks = re.split(_EVENT_START, plain(data.decode("utf-8", "replace")))
    events = (_parse_event(block) for block in blocks)
    return head._replace(events=tuple(e for e in events if not kinds or e.kind in kinds))


def require_known_version(name: str, start: bytes) -> None:
    before, _, after = start.partition(_VERSION_MARK)
    written = after.partition(b" ")[0]
    if _OPENING not in before and written.isdigit() and int(written) > VERSION:
        raise RecallError(
            f"{name} is in format {int(written)}, from a newer Recall, and is left untouched. "
            "Update Recall to go on with it."
        )


def _render_prose(event: Event) -> list[str]:
    label = _PROSE_LABELS.get(event.kind) or _label(event.kind)
    if event.status == Status.PICKED:
        label = "User picked"
    question = [*_quoted(event.detail, ">>", _PROSE_PAD), ""] if event.detail else []
    text = _quoted(event.text, ">", _PROSE_PAD)
    return [f"**{label}** {_event_comment(event)}", *question, *text]


def _render_action(event: Event) -> list[str]:
    head = f"- **{_ACTION_LABELS[event.kind]}**"
    body = []
    if "\n" in event.text or "`" in event.text:
        body = _quoted(event.text, ">", _CODE_PAD)
    elif event.text:
        head += f" `{event.text}`"
    if event.status not in ("", Status.OK):
        head += f" ({_label(event.status)})"
    return [f"{head} {_event_comment(event)}", *body, *_quoted(event.detail, ">>", _CODE_PAD)]


def _parse_event(block: str) -> Event:
    head, *lines = block.split("\n")
    label, _, comment = head.rpartition("<!-- ")
    kind, fields = _parse_fields(comment)
    pad = _CODE_PAD if head.startswith("-") else _PROSE_PAD
    text, detail = [], []
    for line in lines:
        if line.startswith(">>"):
            if not line.startswith(_CONFLICT_MARKER):
                detail.append(line[2:].removeprefix(pad))
        elif line.startswith(">"):
            text.append(line[1:].removeprefix(pad))
    inline = label.partition("`")[2].rpartition("`")[0]
    event_id, status = fields.pop("id", ""), fields.pop("status", "")
    extra = tuple(fields.items())
    return Event(kind, event_id, inline or "\n".join(text), "\n".join(detail), status, extra=extra)


def _quoted(text: str, mark: str, pad: str) -> list[str]:
    if not text:
        return []
    return [mark + pad + line if line else mark for line in text.split("\n")]


def _label(text: str) -> str:
    """Make `text` fit for a heading. It is never parsed back, so it may lose characters."""
    return one_line(plain(text), 80).replace("`", "'").replace("<", "(")


def _event_comment(event: Event) -> str:
    return _comment(event.kind, [("id", event.id), ("status", event.status)], event.extra)


def _comment(kind: str, known: list[tuple[str, str]], extra: Fields) -> str:
    fields = [f"{name}={_escape(value)}" for name, value in known if value]
    fields += [f"{_escape(name)}={_escape(value)}" for name, value in extra]
    return " ".join(["<!--", _escape(kind), *fields, "-->"])


def _parse_fields(comment: str) -> tuple[str, dict[str, str]]:
    """Split what follows a comment's opening into its kind and its fields."""
    kind, *pairs = comment.partition(" -->")[0].split(" ")
    fields = {}
    for pair in pairs:
        name, _, value = pair.partition("=")
        fields[_unescape(name)] = _unescape(value)
    return _unescape(kind), fields


def _escape(value: str) -> str:
    """Percent-encode only what would break a comment, so that the rest stays readable."""
    if value.isprintable() and _RESERVED.isdisjoint(value):
        return value
    return "".join(c if c.isprintable() and c not in _RESERVED else _percent(c) for c in value)


def _percent(char: str) -> str:
    return "%" + char.encode("utf-8", "replace").hex("%").upper()


def _unescape(value: str) -> str:
    """Undo `_escape`. Importing urllib for this would slow every Stop."""
    if "%" not in value:
        return value
    data = re.sub(rb"%([0-9A-Fa-f]{2})", lambda m: bytes([int(m[1], 16)]), value.encode())
    return data.decode("utf-8", "replace")
