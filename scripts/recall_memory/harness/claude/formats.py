"""The types of record that Claude Code is known to write."""

from collections.abc import Iterator

from recall_memory.harness import jsonl
from recall_memory.harness.claude import headings
from recall_memory.harness.formats import KNOWN
from recall_memory.harness.jsonl import object_at, objects_at, text_at

_BLOCKS = ("text", "thinking", "tool_use", "tool_result")
_MEDIA = ("image", "document", "redacted_thinking")
_BOOKKEEPING = (
    *("attachment", "system", "progress", "queue-operation", "last-prompt", "summary", "mode"),
    *("cost-state", "permission-mode", "agent-name", "agent-color", "agent-setting", "tools-used"),
    *("call-started", "atis-latch", "tag", "worktree-state", jsonl.OVERSIZED, *headings.TYPES),
)
_FAMILIES = ("api-request", "file-history-")


def pieces(path: str) -> Iterator[tuple[str, object]]:
    with jsonl.open_transcript(path) as file:
        for record, _ in jsonl.records(file):
            kind, message = text_at(record, "type"), object_at(record, "message")
            if kind in ("user", "assistant") and "content" in message:
                yield KNOWN, text_at(message, "content")
                for block in objects_at(message, "content"):
                    name = text_at(block, "type")
                    if name not in _MEDIA:
                        yield KNOWN if name in _BLOCKS else f"{kind}.{name}", block
            elif kind not in _BOOKKEEPING and not kind.startswith(_FAMILIES):
                yield kind or "untyped", record
