"""Who sent a record that has the user's role, as far as its own fields tell."""

from recall_memory.base.turn import By
from recall_memory.harness import messages
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Json

_PEOPLE = ("human", "channel")
_TIMERS = ("schedul", "cron", "loop", "timer", "wakeup")
_HEADLESS = ("sdk-cli", "sdk-py", "claude-code-github-action")


def message(record_id: str, record: Json, text: str, *, is_due: bool = False) -> messages.Message:
    """Read `text`. `is_due` says that earlier records announced it as a timer's."""
    if is_timers(record) or (is_due and _origin(record) not in _PEOPLE):
        return messages.sent(record_id, text, By.SCRIPT)
    return messages.read(record_id, text, sender(record, text))


def sender(record: Json, text: str = "") -> str:
    origin = _origin(record)
    if origin in _PEOPLE:
        return By.PERSON
    is_notice = record.get("promptSource") == "system"
    if origin or is_notice or record.get("commandMode", "prompt") != "prompt":
        return By.HARNESS
    # Chat front ends use this SDK too, so a bot is known by how it addresses the model.
    is_bot = record.get("entrypoint") == "sdk-ts" and text.startswith(("You are a ", "You are an "))
    return By.SCRIPT if is_bot or is_headless(record) else By.PERSON


def is_headless(record: Json) -> bool:
    return record.get("entrypoint") in _HEADLESS and _origin(record) not in _PEOPLE


def is_timers(record: Json) -> bool:
    origin = object_at(record, "origin")
    names = (text_at(origin, "kind"), text_at(origin, "subkind"), text_at(record, "turnOrigin"))
    is_named = any(name.startswith(_TIMERS) for name in (*names, text_at(record, "promptSource")))
    return is_named or bool(record.get("scheduledTaskId"))


def is_from_outside(record: Json) -> bool:
    """Whether a record that is hidden from the user sets a turn going all the same."""
    return _origin(record) in ("channel", "peer", "coordinator") or is_timers(record)


def _origin(record: Json) -> str:
    return text_at(object_at(record, "origin"), "kind")
