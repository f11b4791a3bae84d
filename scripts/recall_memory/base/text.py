"""Makes text safe to store and to print, and short enough."""

import re

_ESCAPES = (
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # Colours and cursor moves.
    r"|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # Titles, links and the clipboard.
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f]"
)
# These reorder or hide what is shown: direction marks, separators, annotations and tags.
_LAYOUT_CONTROLS = (
    "[\u061c\u200e\u200f\u2028-\u202e\u2066-\u206f\ufff9-\ufffb\U000e0000-\U000e007f]"
)


def plain(text: str) -> str:
    """Remove terminal escapes, control characters and lone surrogates, and end lines in LF."""
    if text.replace("\n", "").isprintable():  # Most text is, and this is quicker than the pattern.
        return text
    return re.sub(_ESCAPES, "", with_lf(text).encode("utf-8", "replace").decode())


def displayable(text: str) -> str:
    """Return `plain` text without the invisible characters that could make it read as another."""
    return plain(text if text.isascii() else re.sub(_LAYOUT_CONTROLS, "", text))


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def one_line(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def shortened(text: str, limit: int) -> str:
    """Keep the start and the end of `text`, with a mark for what is cut between them."""
    if len(text) <= limit:
        return text
    kept = max(limit - 40, 0)
    head, tail = kept - kept // 4, kept // 4
    return f"{text[:head]}\n[… {len(text) - kept:,} characters cut …]\n{text[len(text) - tail :]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
