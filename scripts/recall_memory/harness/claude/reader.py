"""Claude Code: one JSON Lines transcript for each session, and one for each subagent."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from recall_memory.base import clock, files
from recall_memory.base.turn import Turn
from recall_memory.harness import jsonl
from recall_memory.harness.claude.conversation import Conversation
from recall_memory.harness.protocol import Cursor, Source

NAME = "claude"
_FOLDER_NAME_LIMIT = 200
_UUID_LENGTH = 36
_RECORD_IDS = {"uuid", "sessionId", "leafUuid", "messageId"}


def home() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(os.path.expanduser("~"), ".claude")


def identify(path: str) -> Source | None:
    first = jsonl.first_with(path, "uuid")
    if not first or is_foreign(path):
        return None
    stem = os.path.splitext(os.path.basename(path))[0]
    is_renamed = len(stem) != _UUID_LENGTH
    return Source(NAME, (is_renamed and jsonl.text_at(first, "sessionId")) or stem, path)


def is_foreign(path: str) -> bool:
    """Tell whether another agent wrote this file. A new one of ours has no message yet."""
    try:
        with jsonl.open_transcript(path) as file:
            has_lines, has_bookkeeping = b"\n" in file.read(4096).lstrip(), False
            for record, _ in jsonl.records(file):
                if "uuid" in record and (message := jsonl.object_at(record, "message")):
                    return "content" not in message
                has_lines = True
                has_bookkeeping |= "type" in record and not _RECORD_IDS.isdisjoint(record)
    except OSError:
        return False
    return has_lines and not has_bookkeeping


def sources(folders: Sequence[str] | None) -> Iterator[Source]:
    prefixes = ("",) if folders is None else tuple(map(_folder_name, folders))
    for folder in _entries(os.path.join(home(), "projects")):
        if not folder.name.lower().startswith(prefixes):
            continue
        for entry in _entries(folder.path):
            if entry.name.endswith(".jsonl") and not entry.name.startswith("agent-"):
                yield Source(NAME, entry.name.removesuffix(".jsonl"), entry.path)
            elif entry.is_dir():
                for path in _transcripts_below(os.path.join(entry.path, "subagents")):
                    yield Source(NAME, entry.name, path, subagent=True)


def look_again(folders: Sequence[str]) -> None:
    """`sources` is never out of date."""


def launch_folder(source: Source) -> str:
    paths = (_parent_path(source), source.path) if source.subagent else (source.path,)
    return next(filter(None, (jsonl.first_with(path, "cwd").get("cwd") for path in paths)), "")


def version(source: Source) -> str:
    return files.version(source.path)


def modified(source: Source) -> float:
    return files.modified(source.path)


def read(
    source: Source, cursor: Cursor, *, logged_only: bool = False
) -> Iterator[tuple[Turn, Cursor]]:
    with jsonl.open_transcript(source.path) as file:
        if cursor.get("offset") and cursor["mark"] != jsonl.mark(file, cursor["offset"]):
            cursor = {}
        conversation = Conversation(source, cursor, logged_only, partial(_parents_turn, source))
        for entry, after in conversation.entries(jsonl.records(file, cursor.get("offset", 0))):
            yield entry, {**after, "mark": jsonl.mark(file, after["offset"])}


def _folder_name(folder: str) -> str:
    """Each UTF-16 unit that is no ASCII letter or digit becomes a dash."""
    units = (c if c.isascii() and c.isalnum() else "-" * (1 + (ord(c) > 0xFFFF)) for c in folder)
    return "".join(units)[:_FOLDER_NAME_LIMIT].lower()


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return []


def _transcripts_below(folder: str) -> Iterator[str]:
    for entry in _entries(folder):
        if entry.name.endswith(".jsonl"):
            yield entry.path
        elif entry.is_dir(follow_symlinks=False):
            yield from _transcripts_below(entry.path)


def _parent_path(source: Source) -> str:
    return source.path.rpartition(f"{os.sep}subagents{os.sep}")[0] + ".jsonl"


_turns_by_transcript: dict[str, tuple[str, list[list[Any]]]] = {}


def _parents_turn(source: Source, time: str) -> list[Any]:
    parent = Source(NAME, source.session, _parent_path(source))
    current = version(parent)
    if _turns_by_transcript.get(parent.path, ("", []))[0] != current:
        heads = (
            [cursor["head"] for _, cursor in read(parent, {}, logged_only=True)] if current else []
        )
        _turns_by_transcript[parent.path] = (current, list(filter(None, heads)))
    started = clock.normal(time)
    _, heads = _turns_by_transcript.get(parent.path, ("", []))
    return next((head for head in reversed(heads) if Turn(*head).time <= started), [])
