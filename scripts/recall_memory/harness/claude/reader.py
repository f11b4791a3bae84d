"""Claude Code: one JSON Lines transcript for each session, and one for each subagent."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import partial

from recall_memory.base import user
from recall_memory.base.errors import RecallError
from recall_memory.base.turn import Turn
from recall_memory.harness import grouping, jsonl
from recall_memory.harness.protocol import Cursor, Source

NAME = "claude"
_FOLDER_NAME_LIMIT = 200
_UUID_LENGTH = 36
_RECORD_IDS = {"uuid", "sessionId", "leafUuid", "messageId"}
version, modified, look_again = jsonl.version, jsonl.modified, jsonl.look_again


def home() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or user.home(".claude")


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
    from glob import escape, glob

    prefixes = ("",) if folders is None else tuple(map(_folder_name, folders))
    for folder in sorted(glob(os.path.join(escape(home()), "projects", "*"))):
        if not _may_hold(os.path.basename(folder), prefixes):
            continue
        for path in sorted(glob(os.path.join(escape(folder), "**", "*.jsonl"), recursive=True)):
            name, *below = path.removeprefix(folder + os.sep).split(os.sep)
            if not below and not name.startswith("agent-"):
                yield Source(NAME, name.removesuffix(".jsonl"), path)
            elif below[:1] == ["subagents"]:
                yield Source(NAME, name, path, subagent=True)


def launch_folder(source: Source) -> str:
    parents = launch_folder(_parent(source)) if source.subagent else ""
    try:
        return parents or jsonl.text_at(jsonl.first_with(source.path, "cwd"), "cwd")
    except RecallError:
        return ""  # The doctor names it. It must not hide the other transcripts.


def read(source: Source, cursor: Cursor) -> Iterator[tuple[Turn, Cursor]]:
    from recall_memory.harness.claude.conversation import Conversation  # Most hooks read nothing.

    with jsonl.open_transcript(source.path) as file:
        if cursor.get("offset") and cursor["mark"] != jsonl.mark(file, cursor["offset"]):
            cursor = {}
        turn_at = partial(grouping.head_at, read, _parent(source))
        conversation = Conversation(source, cursor, turn_at)
        for entry, after in conversation.entries(jsonl.records(file, cursor.get("offset", 0))):
            yield entry, {**after, "mark": jsonl.mark(file, after["offset"])}


def compressed() -> list[str]:
    return []


def unknown_types(source: Source) -> list[str]:
    from recall_memory.harness.claude.formats import pieces  # Only the doctor asks.
    from recall_memory.harness.formats import unknown_types

    return unknown_types(pieces(source.path))


def _may_hold(name: str, prefixes: tuple[str, ...]) -> bool:
    """A name that CLAUDE_CODE_PROJECT_DIR_NAME gave, now or earlier, may be any project's."""
    spells_a_path = name.startswith("-") or name[1:3] == "--"
    is_given = not spells_a_path or name == os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    return is_given or name.lower().startswith(prefixes)


def _folder_name(folder: str) -> str:
    """Each UTF-16 unit that is no ASCII letter or digit becomes a dash."""
    units = (c if c.isascii() and c.isalnum() else "-" * (1 + (ord(c) > 0xFFFF)) for c in folder)
    return "".join(units)[:_FOLDER_NAME_LIMIT].lower()


def _parent(source: Source) -> Source:
    path = source.path.rpartition(f"{os.sep}subagents{os.sep}")[0] + ".jsonl"
    return Source(NAME, source.session, path)
