"""Gemini CLI: one JSON Lines transcript for each session, and one for each subagent."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import Any

from recall_memory.base.turn import Turn
from recall_memory.harness import grouping, jsonl
from recall_memory.harness.gemini import chats, records, senders
from recall_memory.harness.gemini.conversation import Conversation
from recall_memory.harness.jsonl import text_at
from recall_memory.harness.protocol import Cursor, Lapse, Source

home = chats.home
version, modified, look_again = jsonl.version, jsonl.modified, jsonl.look_again


def identify(path: str) -> Source | None:
    header = chats.header(path)
    if header.get("kind") == "subagent":
        return Source(chats.NAME, os.path.basename(os.path.dirname(path)), path, subagent=True)
    return Source(chats.NAME, header["sessionId"], path) if header else None


def sources(folders: Sequence[str] | None) -> Iterator[Source]:
    for folder in chats.folders():
        if jsonl.may_lie_in(chats.project_of(folder), folders):
            yield from filter(None, map(identify, chats.transcripts(folder)))


def launch_folder(source: Source) -> str:
    return chats.project_of(chats.folder_of(source.path))


def read(source: Source, cursor: Cursor) -> Iterator[tuple[Turn, Cursor]]:
    with jsonl.open_transcript(source.path) as file:
        if not cursor.get("offset") or cursor["mark"] != jsonl.mark(file, cursor["offset"]):
            cursor = {}
        conversation = Conversation(source, cursor)
        if source.subagent and not conversation.head:
            conversation.head = _spawning_turn(source)
            if not conversation.head:
                return  # Nothing tells whether the turn that it served was paused or forgotten.
        for entry, after in conversation.entries(
            records.read(source.path, file, conversation.offset)
        ):
            yield entry, {**after, "mark": jsonl.mark(file, after["offset"])}


def lapse_after(source: Source, offset: int) -> Lapse:
    """A start's text goes with the first prompt, and is lost with it if that fails or is undone."""
    summary, end, has_shrunk = "", offset, False
    with jsonl.open_transcript(source.path) as file:
        for record, after in records.read(source.path, file, offset):
            end = after
            if record.get("type") == records.SUMMARY:
                summary = records.words(record)
            has_shrunk |= records.takes_back(record)
        if summary:
            return Lapse(end, "compact", summary)
        is_emptied = has_shrunk and not any(
            senders.is_prompt(message) for message in records.standing(source.path, file)
        )
    return Lapse(end, "startup" if is_emptied else "")


def compressed() -> list[str]:
    return []


def unknown_types(source: Source) -> list[str]:
    from recall_memory.harness.formats import unknown_types  # Only the doctor asks.
    from recall_memory.harness.gemini.formats import pieces

    return unknown_types(pieces(source.path))


def _spawning_turn(source: Source) -> list[Any]:
    """A subagent's work is filed under the turn that started it, and is excluded with it."""
    path = chats.of_session(chats.folder_of(source.path), source.session)
    started = text_at(chats.header(source.path), "startTime")
    return grouping.head_at(read, Source(chats.NAME, source.session, path), started)
