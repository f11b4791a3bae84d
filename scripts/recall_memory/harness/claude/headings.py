"""A session's title and its links to pull requests, which Claude Code writes again and again."""

from __future__ import annotations

import re

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.harness.claude import lineage
from recall_memory.harness.jsonl import text_at
from recall_memory.harness.protocol import Json
from recall_memory.harness.undoing import short

TYPES = ("custom-title", "ai-title", "pr-link")
_BORROWED = r" \((?:Branch|Fork)(?: \d+)?\)$"  # After its parent's first prompt.


class Headings:
    """Lets each through once, and a title again if another has stood since."""

    def __init__(self, state: Json) -> None:
        self.state = {"links": "", "": "", Status.NAMED: "", **state}

    def take(self, record: Json) -> list[Event]:
        if url := text_at(record, "prUrl"):
            is_known = lineage.has_noted(self.state["links"], url)
            return [] if is_known else [Event(Kind.PULL_REQUEST, f"link-{short(url)}", url)]
        if named := text_at(record, "customTitle"):
            return self.titled(named, Status.NAMED)
        return self.titled(text_at(record, "aiTitle"))

    def titled(self, title: str, status: str = "") -> list[Event]:
        title, former = title.strip(), self.state[status]
        if not title or short(title) == former or re.search(_BORROWED, title):
            return []
        self.state[status] = short(title)
        return [Event(Kind.TITLE, f"title-{short(former + status + title)}", title, status=status)]

    def note(self, pull_request: Event) -> None:
        url = pull_request.text.partition(" ")[0]
        self.state["links"] = lineage.noting(self.state["links"], url)
