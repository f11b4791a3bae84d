"""Who said what in a record of Gemini's that has the user's role."""

from __future__ import annotations

from typing import NamedTuple

from recall_memory.base.turn import By, Event, Kind
from recall_memory.harness import authorship, messages, undoing
from recall_memory.harness.gemini.records import COPY, SUMMARY, words
from recall_memory.harness.jsonl import objects_at, text_at
from recall_memory.harness.protocol import Json

_FILES = "--- Content from referenced files ---"
_STEERING = "User steering update:\n<user_input>"
_SURROUNDINGS = (
    "<session_context>",
    "Here is the user's editor context as a JSON object.",
    "Here is a summary of changes in the user's editor context",
    "User has manually exited Plan Mode.",
)
_SHELL = "I ran the following shell command:\n```"
_NUDGES = ("System: ", "Please continue.")
_BACKGROUND = "Background execution update:\n"


class Said(NamedTuple):
    message: messages.Message
    opens_turn: bool
    key: str = ""  # Stands for what the user typed.


def read(record: Json, open_key: str) -> Said | None:
    """Read a record, unless it holds no message. `open_key` is that of the turn's own prompt."""
    record_id, parts = text_at(record, "id"), objects_at(record, "content")
    sent, shown = words(record), words(record, "displayContent")
    if sent.startswith(_STEERING):
        hint = sent.removeprefix(_STEERING).rpartition("</user_input>")[0]
        return Said(messages.read(record_id, hint), opens_turn=False)
    if sent.startswith(_SURROUNDINGS) or any("functionResponse" in part for part in parts):
        return None
    if sent.startswith((_SHELL, _BACKGROUND)) and not shown:
        message = messages.Message(By.HARNESS, _for_search(record_id, sent))
        return Said(message, opens_turn=sent.startswith(_SHELL))
    if _is_continuation(record, sent, shown, open_key):
        return Said(messages.sent(record_id, sent, By.HARNESS), opens_turn=False)
    typed, _, attached = sent.partition(_FILES)
    if shown.startswith("/"):  # A custom command, whose template is not the user's to vouch for.
        attached = sent if sent != shown else ""
    typed = shown or typed.strip() or ("[image]" if any("inlineData" in p for p in parts) else "")
    if not typed:
        return None
    by, events = messages.read(record_id, typed)
    message = messages.Message(by, [*events, *_for_search(record_id, attached)])
    return Said(message, opens_turn=True, key=undoing.short(typed))


def is_prompt(record: Json) -> bool:
    """Whether a record is a person's prompt, or stands for some after a compression."""
    said = read(record, "") if record.get("type") == "user" else None
    return record.get("type") in (COPY, SUMMARY) or bool(said and said.key)


def _for_search(record_id: str, text: str) -> list[Event]:
    is_own = authorship.is_own_output(text) or (
        text.startswith(_SHELL) and authorship.is_own_call("", text.partition("\n```\n")[0])
    )
    return [] if is_own else [Event(Kind.OUTPUT, record_id, text.strip())]


def _is_continuation(record: Json, sent: str, shown: str, open_key: str) -> bool:
    """When Gemini or a hook keeps a turn going, the record shows the turn's prompt once more."""
    if not record.get("displayContent") or sent == shown:
        return False
    is_expanded = shown.startswith("/") or _FILES in sent
    is_repeated = undoing.short(shown) == open_key and not is_expanded
    return is_repeated or not shown or (sent.startswith(_NUDGES) and _FILES not in sent)
