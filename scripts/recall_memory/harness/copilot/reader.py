"""Copilot CLI: a folder for each session, with its events and its subagents' in one file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from glob import escape, glob

from recall_memory.base.turn import Event, Kind, Turn, ref_for
from recall_memory.harness import authorship, jsonl, undoing
from recall_memory.harness.copilot import sessions
from recall_memory.harness.copilot.conversation import Conversation, is_subagents
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Cursor, Lapse, Source

_COMPACTED = "session.compaction_complete"
_LOOK_BACK_BYTES = 50_000  # A rewind shortens the file, so its note may lie before an old offset.

home = sessions.home
version, modified, look_again = jsonl.version, jsonl.modified, jsonl.look_again


def identify(path: str) -> Source | None:
    session = text_at(sessions.about(path), "sessionId")
    return Source(sessions.NAME, session, path) if session else None


def sources(folders: Sequence[str] | None) -> Iterator[Source]:
    """Sessions are not filed by project, so the first line of each has to be read."""
    for path in sorted(glob(os.path.join(escape(home()), sessions.FOLDER, "*", sessions.EVENTS))):
        source = identify(path)
        if source and jsonl.may_lie_in(launch_folder(source), folders):
            yield source


def launch_folder(source: Source) -> str:
    return text_at(object_at(sessions.about(source.path), "context"), "cwd")


def read(source: Source, cursor: Cursor) -> Iterator[tuple[Turn, Cursor]]:
    with jsonl.open_transcript(source.path) as file:
        if cursor.get("offset") and cursor["mark"] != jsonl.mark(file, cursor["offset"]):
            yield from ((entry, cursor) for entry in _rewound(source, cursor))
            cursor = {}
        conversation = Conversation(source, cursor)
        for entry, after in conversation.entries(jsonl.records(file, conversation.offset)):
            yield entry, {**after, "mark": jsonl.mark(file, after["offset"])}


def lapse_after(source: Source, offset: int) -> Lapse:
    """A start's text is not on record, so a rewind, which goes by the record, drops it too."""
    summary, is_rewound = "", False
    with jsonl.open_transcript(source.path) as file:
        end = seen = min(offset, file.seek(0, os.SEEK_END))
        for record, after in jsonl.records(file, max(seen - _LOOK_BACK_BYTES, 0)):
            kind, data, end = record.get("type"), object_at(record, "data"), after
            if kind == "session.info" and data.get("infoType") == "rewind":
                is_rewound = True
            elif kind in ("user.message", "session.resume"):
                is_rewound &= authorship.is_own_prompt(text_at(data, "content"))
            elif kind == _COMPACTED and after > seen and not is_subagents(record):
                summary = text_at(data, "summaryContent") or summary
    if summary:
        return Lapse(end, "compact", summary)
    return Lapse(end, "reopen" if is_rewound else "")


def compressed() -> list[str]:
    return []


def unknown_types(source: Source) -> list[str]:
    from recall_memory.harness.copilot.formats import pieces  # Only the doctor asks.
    from recall_memory.harness.formats import unknown_types

    return unknown_types(pieces(source.path))


def _rewound(source: Source, cursor: Cursor) -> Iterator[Turn]:
    """A rewind deletes its turns from the file, so only an earlier cursor knows of them."""
    if not cursor["head"] or not sessions.about(source.path):
        return
    kept = {ref_for(text_at(record, "id")) for record in sessions.prompts(source.path)}
    last = Turn(*cursor["head"])
    for ref in undoing.rolled_back(cursor["recent"], undoing.DEPTH)[1]:
        if ref not in kept:
            yield last._replace(ref=ref, events=(Event(Kind.UNDONE, "rewind", time=last.time),))
