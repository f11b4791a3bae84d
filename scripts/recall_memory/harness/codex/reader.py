"""Codex: JSON Lines rollouts. Reading one also reads what it was rewound or forked from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from recall_memory.base.turn import Turn
from recall_memory.harness import grouping, jsonl
from recall_memory.harness.codex import rollouts
from recall_memory.harness.codex.conversation import NAME, Conversation
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Cursor, Json, Source

home, compressed = rollouts.home, rollouts.compressed
version, modified, look_again = jsonl.version, jsonl.modified, jsonl.look_again


def identify(path: str) -> Source | None:
    meta = rollouts.about(path)
    is_subagents = rollouts.is_subagents(meta)
    session = (is_subagents and text_at(meta, "session_id")) or text_at(meta, "id")
    return Source(NAME, session, path, is_subagents) if session else None


def sources(folders: Sequence[str] | None) -> Iterator[Source]:
    """Rollouts are filed by day and not by project, so the start of each has to be read."""
    for path in rollouts.latest_of_each_thread():
        meta = rollouts.about(path)
        if not meta and folders:  # It could be anyone's, and so the doctor must see it.
            yield Source(NAME, rollouts.thread_of(path), path)
        elif jsonl.may_lie_in(text_at(meta, "cwd"), folders) and (source := identify(path)):
            yield source


def launch_folder(source: Source) -> str:
    return text_at(rollouts.about(source.path), "cwd")


def read(source: Source, cursor: Cursor) -> Iterator[tuple[Turn, Cursor]]:
    if cursor.get("file") == source.path:
        stretches = [rollouts.Stretch(source.path)]
    else:
        stretches = rollouts.conversation(source.path)
    paths = [stretch.path for stretch in stretches]
    for stretch in stretches[paths.index(cursor["file"]) if cursor.get("file") in paths else 0 :]:
        yield from _read(stretch, cursor if cursor.get("file") == stretch.path else {})


def unknown_types(source: Source) -> list[str]:
    from recall_memory.harness.codex.formats import pieces  # Only the doctor asks.
    from recall_memory.harness.formats import unknown_types

    return unknown_types(pieces(source.path))


def summary(source: Source) -> str:
    """Its first line is Codex's own preamble. One that the provider encrypted has no text."""
    message = ""
    with jsonl.open_transcript(source.path) as file:
        for record, _ in jsonl.records(file):
            if record.get("type") == "compacted":
                message = text_at(object_at(record, "payload"), "message")
    return message.partition("\n")[2]


def _read(stretch: rollouts.Stretch, cursor: Cursor) -> Iterator[tuple[Turn, Cursor]]:
    with jsonl.open_transcript(stretch.path) as file:
        if cursor and cursor["mark"] != jsonl.mark(file, cursor["offset"]):
            cursor = {}
        conversation = Conversation(stretch, cursor)
        if conversation.is_subagents and not conversation.head:
            conversation.head = _spawning_turn(stretch.path, conversation.meta)
            if not conversation.head:
                return  # Nothing tells whether the turn that it served was paused or forgotten.
        records = jsonl.records(file, conversation.offset)
        counted = takewhile(lambda pair: rollouts.ordinal(pair[0]) < stretch.end, records)
        for entry, after in conversation.entries(counted):
            yield entry, {**after, "file": stretch.path, "mark": jsonl.mark(file, after["offset"])}


def _spawning_turn(path: str, meta: Json) -> list[Any]:
    """A subagent's work is filed under the turn that started it, and is excluded with it."""
    parent = identify(rollouts.latest_of(text_at(meta, "session_id"), near=path))
    if not parent or parent.subagent:
        return []
    return grouping.head_at(read, parent, text_at(meta, "timestamp"))
