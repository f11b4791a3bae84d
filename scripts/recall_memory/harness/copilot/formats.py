"""The types of record that Copilot is known to write."""

from collections.abc import Iterator

from recall_memory.harness import jsonl
from recall_memory.harness.copilot.conversation import CALLS, TEXTS
from recall_memory.harness.formats import KNOWN
from recall_memory.harness.jsonl import text_at

_READ = (*TEXTS, *CALLS, "user.message", "tool.execution_complete", "human_response.recorded")
_BOOKKEEPING = (
    *("session.", "system.message", "hook.", "assistant.turn_", "assistant.fusion_", "subagent."),
    *("permission.", "skill.", "mcp.", "model.", "tool_search.", "external_tool.", "abort"),
    jsonl.OVERSIZED,
)


def pieces(path: str) -> Iterator[tuple[str, object]]:
    with jsonl.open_transcript(path) as file:
        for record, _ in jsonl.records(file):
            kind = text_at(record, "type")
            if kind in _READ:
                yield KNOWN, record
            elif not kind.startswith(_BOOKKEEPING):
                yield kind or "untyped", record
