"""Making text safe to store and to print, and short enough."""

import re

_ESCAPES = (
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # Colours and cursor moves.
    r"|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # Titles, links and the clipboard.
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f]"
)
_NO_CONTROLS = bytes((*b"\t\n", *range(0x20, 0x7F), *range(0xA0, 0x100)))


def plain(text: str) -> str:
    """Without terminal escapes, control characters or lone surrogates; lines end in LF."""
    if text.isprintable():
        return text
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = text.encode("utf-8", "replace").decode()
    has_controls = text.encode("latin-1", "ignore").translate(None, _NO_CONTROLS)
    return re.sub(_ESCAPES, "", text) if has_controls else text


def one_line(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def shortened(text: str, limit: int) -> str:
    """The start and the end of `text`, with a mark for what is cut between them."""
    if len(text) <= limit:
        return text
    kept = max(limit - 40, 0)
    head, tail = kept - kept // 4, kept // 4
    return f"{text[:head]}\n[… {len(text) - kept:,} characters cut …]\n{text[len(text) - tail :]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
