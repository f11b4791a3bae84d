"""Where a command's words go: a terminal, a pipe, or the answer to a slash command."""

import json
import os
from typing import TextIO

from recall_memory.base.text import displayable

_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "match": "1;33"}
_BAR_WIDTH = 24


class Console:
    def __init__(
        self, out: TextIO, err: TextIO, *, session: str = "", prefix: str = "/recall:"
    ) -> None:
        self.out, self.err = out, err
        self.session = session  # The session in which a slash command was typed.
        self._prefix = prefix  # What such a command starts with in that harness.
        is_old_windows_console = os.name == "nt" and "WT_SESSION" not in os.environ
        knows_escapes = os.environ.get("TERM") != "dumb" and not is_old_windows_console
        self.has_colour = out.isatty() and knows_escapes and not os.environ.get("NO_COLOR")
        self._shows_progress = err.isatty() and knows_escapes
        self._bar_is_open = False

    def line(self, *parts: "str | tuple[str, str]") -> None:
        """Print one line from texts and (text, style) pairs. No escape in them gets through."""
        self._close_bar()
        pairs = ((part, "") if isinstance(part, str) else part for part in parts)
        styled = (self._styled(displayable(text), style) for text, style in pairs)
        print("".join(styled), file=self.out)

    def notice(self, text: str) -> None:
        self._close_bar()
        print(displayable(text), file=self.err)

    def json(self, value: object) -> None:
        self._close_bar()
        print(json.dumps(value, indent=2), file=self.out)

    def progress(self, label: str, done: float, total: float) -> None:
        if self._shows_progress:
            share = min(done / total, 1) if total else 1
            bar = ("#" * round(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")
            print(f"\r{label} [{bar}] {share:4.0%}", end="", file=self.err, flush=True)
            self._bar_is_open = True

    def command(self, words: str) -> str:
        """Spell a command as this user would type it."""
        return self._prefix + words if self.session else f"`recall {words}`"

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if style and self.has_colour else text

    def _close_bar(self) -> None:
        if self._bar_is_open:
            print("\r\x1b[K", end="", file=self.err, flush=True)
            self._bar_is_open = False
