"""The types of record that Codex is known to write."""

from collections.abc import Iterator

from recall_memory.harness import jsonl
from recall_memory.harness.formats import KNOWN
from recall_memory.harness.jsonl import object_at, text_at

_ITEMS = (
    *("UserMessage", "AgentMessage", "Plan", "Reasoning", "CommandExecution", "FileChange"),
    *("McpToolCall", "DynamicToolCall", "CollabAgentToolCall", "SubAgentActivity", "WebSearch"),
    *("ContextCompaction", "HookPrompt", "FunctionCallOutput", "Image", "EnteredRev", "ExitedRev"),
)
_MESSAGES = ("user_message", "agent_message")
_BOOKKEEPING = (
    *("session_meta", "response_item", "turn_context", "compacted", "world_state", "token_"),
    *("task_", "turn_", "thread_", "agent_reasoning", "exec_command_", "patch_apply_", "collab_"),
    *("mcp_tool_call_", "web_search_", "context_compacted", "entered_review", "exited_review"),
    *("item_started", "error", jsonl.OVERSIZED),
)


def pieces(path: str) -> Iterator[tuple[str, object]]:
    with jsonl.open_transcript(path) as file:
        for record, _ in jsonl.records(file):
            payload, kind = object_at(record, "payload"), text_at(record, "type")
            if kind == "event_msg":
                kind = text_at(object_at(payload, "item") or payload, "type")
            if kind.startswith(_ITEMS) or kind in _MESSAGES:
                yield KNOWN, payload
            elif not kind.startswith(_BOOKKEEPING):
                yield kind or "untyped", record
