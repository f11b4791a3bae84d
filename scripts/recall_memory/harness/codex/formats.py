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
    *("session_meta", "response_item", "turn_context", "compacted", "world_state", "item_started"),
    *("task_started", "task_complete", "turn_aborted", "turn_diff", "context_compacted", "error"),
    *("thread_rolled_back", "thread_name_updated", "thread_goal_updated", jsonl.OVERSIZED),
)
_FAMILIES = (
    *("token_", "agent_reasoning", "exec_command_", "patch_apply_", "collab_", "mcp_tool_call_"),
    *("web_search_", "entered_review", "exited_review"),
)


def pieces(path: str) -> Iterator[tuple[str, object]]:
    """The model's raw replies repeat the items, and so count only where there is no item."""
    has_items, raw_reply = False, None
    with jsonl.open_transcript(path) as file:
        for record, _ in jsonl.records(file):
            payload, kind = object_at(record, "payload"), text_at(record, "type")
            if kind == "event_msg":
                kind = text_at(object_at(payload, "item") or payload, "type")
            if kind.startswith(_ITEMS) or kind in _MESSAGES:
                has_items = True
                yield KNOWN, payload
            elif kind not in _BOOKKEEPING and not kind.startswith(_FAMILIES):
                yield kind or "untyped", record
            elif payload.get("role") == "assistant":
                raw_reply = payload
    if raw_reply and not has_items:
        yield "response_item", raw_reply
