"""Gemini's records, of which several can be understood only beside the one that follows.

Gemini writes the history that it keeps out again, with new ids and times, after a compression and
on `/chat resume`. It also writes the same record when the user rewinds and when a request fails.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import IO

from recall_memory.base import files
from recall_memory.harness import jsonl
from recall_memory.harness.jsonl import all_text, object_at, objects_at, text_at
from recall_memory.harness.protocol import Json

# The types that this module gives, beside Gemini's own.
COPY = "recall-copy"
SUMMARY = "recall-summary"
REWIND = "recall-rewind"  # The user's. Its `id` is that of the first message taken back.
ROLLBACK = "recall-rollback"  # Gemini's own, after Esc or a failed request.
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"
_FROM_HOOKS = r"\s*<hook_context>[^<]*</hook_context>"  # Gemini escapes the brackets inside.


def read(path: str, file: IO[bytes], offset: int = 0) -> Iterator[tuple[Json, int]]:
    """Yield each record from `offset` on, with the offset after it."""
    if is_older(path):
        yield from ((message, 0) for message in objects_at(whole(path), "messages"))
        return
    held: Json = {}
    is_stamped, end = False, offset
    for record, after in jsonl.records(file, offset):
        if list(object_at(record, "$set")) == ["lastUpdated"]:
            is_stamped, end = True, after
            continue
        if held:
            yield _understood(held, record, is_stamped), end
        held, is_stamped, end = record, False, after
    if held:
        yield _understood(held, {}, is_stamped), end


def takes_back(record: Json) -> bool:
    return record.get("type") in (REWIND, ROLLBACK) or "removeIds" in object_at(record, "$patch")


def standing(path: str, file: IO[bytes]) -> list[Json]:
    """Return the messages that are still in the model's context."""
    kept: dict[str, Json] = {}
    for record, _ in read(path, file):
        record_id = text_at(record, "id")
        if record.get("type") in (REWIND, ROLLBACK):
            while record_id in kept:
                kept.popitem()
        elif record_id:
            kept[record_id] = record
        for removed in all_text(object_at(record, "$patch").get("removeIds")).split():
            kept.pop(removed, None)
    return list(kept.values())


def is_older(path: str) -> bool:
    """Earlier versions kept a session as one JSON document."""
    return path.endswith(".json")


def whole(path: str) -> Json:
    return jsonl.decoded(files.read_text(path, jsonl.MAX_LINE_BYTES, follow=True))


def words(record: Json, key: str = "content") -> str:
    """Return a message's text, without what hooks added and without the model's thoughts."""
    parts = (part for part in objects_at(record, key) if not part.get("thought"))
    text = text_at(record, key) or "\n".join(text_at(part, "text") for part in parts)
    return without_hooks(text).strip()


def without_hooks(text: str) -> str:
    return re.sub(_FROM_HOOKS, "", text) if "<hook_context>" in text else text


def _understood(record: Json, following: Json, is_stamped: bool) -> Json:
    """`is_stamped` says that Gemini noted the time of the change right after this record."""
    if target := text_at(record, "$rewindTo"):
        return {"type": ROLLBACK if is_stamped else REWIND, "id": target}
    if _is_copied_reply(record):
        return {**record, "type": COPY}
    if record.get("type") != "user":
        return record
    if _is_copied_reply(following):
        return {**record, "type": SUMMARY if words(following) == _AFTER_SUMMARY else COPY}
    ends_copies = "$patch" in following and not is_stamped
    return {**record, "type": COPY} if ends_copies else record


def _is_copied_reply(record: Json) -> bool:
    """A reply that a model has just given is a string, and names the model."""
    parts = objects_at(record, "content")
    has_content = any("text" in part or "functionCall" in part for part in parts)
    return record.get("type") == "gemini" and "model" not in record and has_content
