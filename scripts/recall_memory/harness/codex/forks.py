"""Forks in Codex's older format, which start with a copy of their parent's turns."""

from recall_memory.base.errors import RecallError
from recall_memory.harness import jsonl
from recall_memory.harness.codex import rollouts
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Json


def copied_prompts(path: str, meta: Json) -> int:
    """Count the prompts at the start of this rollout that its parent's holds too."""
    thread = text_at(meta, "forked_from_id")
    if not thread or meta.get("history_mode") == "paginated":
        return 0
    try:
        parents = set(_prompts(rollouts.latest_of(thread, near=path)))
    except (OSError, RecallError):
        return 0  # The copies are all that is left of them.
    own = _prompts(path)
    return next((at for at, prompt in enumerate(own) if prompt not in parents), len(own))


def _prompts(path: str) -> list[str]:
    """Name each prompt by its turn's id or, before turns had ids, by its words and their reply."""
    found: list[str] = []
    turn_id = ""
    with jsonl.open_transcript(path) as file:
        for record, _ in jsonl.records(file):
            payload = object_at(record, "payload")
            if payload.get("type") == "task_started":
                turn_id = text_at(payload, "turn_id")
            elif payload.get("type") == "user_message":
                found.append(f"{turn_id} {text_at(payload, 'message')}")
            elif payload.get("type") == "agent_message" and found and not turn_id:
                found[-1] += text_at(payload, "message")
    return found
