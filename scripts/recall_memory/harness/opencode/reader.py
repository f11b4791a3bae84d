"""OpenCode keeps no transcript files. A source is an export, or a session that it is asked for."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache

from recall_memory.base import files, programs, user
from recall_memory.base.errors import RecallError
from recall_memory.base.turn import Turn, as_subagents
from recall_memory.harness import jsonl
from recall_memory.harness.jsonl import object_at
from recall_memory.harness.opencode import client, ledger
from recall_memory.harness.opencode.export import NAME, Export
from recall_memory.harness.protocol import Cursor, Json, Source

SHIM = ".opencode/plugins/recall.ts"
_SIGNS = (".opencode", "opencode.json", "opencode.jsonc", ".git/opencode")
_SCHEME = "opencode:"


def home() -> str:
    base = os.environ.get("XDG_DATA_HOME") or user.home(".local", "share")
    return os.path.join(base, NAME)


def identify(path: str) -> Source | None:
    try:
        session = _from_file(path)
    except (OSError, RecallError):
        return None
    return Source(NAME, session.id, path)


def sources(folders: Sequence[str] | None) -> Iterator[Source]:
    """From the ledger. OpenCode is asked only where it is used and the plugin does not report."""
    roots = {ledger.name_for(folder): folder for folder in reversed(folders or ())}
    for name, folder in roots.items():
        if _is_out_of_date(ledger.load(name), folder) and programs.find(NAME, folder):
            look_again([folder])
    for name in ledger.names() if folders is None else roots:
        for session in list(ledger.load(name)["sessions"]):
            yield source_for(name, session)


def look_again(folders: Sequence[str]) -> None:
    name, began = ledger.name_for(folders[0]), time.time()
    try:
        listed = client.sessions(folders[0])
    except RecallError:
        with ledger.editing(name) as known:
            known["listed"] = time.time()  # Or every search would wait for the same failure.
        raise
    with ledger.editing(name) as known:
        ledger.replace_all(known, name, listed, began)


def source_for(ledger_name: str, session: str) -> Source:
    top = ledger.top_of(ledger.load(ledger_name)["sessions"], session)
    return Source(NAME, top, f"{_SCHEME}{ledger_name}/{session}", subagent=top != session)


def launch_folder(source: Source) -> str:
    return str(_entry(source).get("folder", "")) if _is_live(source) else load(source).folder


def version(source: Source) -> str:
    return str(_entry(source).get("updated", "")) if _is_live(source) else jsonl.version(source)


def modified(source: Source) -> float:
    if _is_live(source):
        return float(_entry(source).get("updated", 0)) / 1000
    return files.modified(source.path)


def read(source: Source, cursor: Cursor) -> Iterator[tuple[Turn, Cursor]]:
    session = load(source)
    if not source.subagent:
        return session.entries(cursor)
    parent = load(source_for(_place(source)[0], source.session))
    # A subagent's work is filed under the turn that started it, and is excluded with it.
    spawning = [turn for turn in parent.turns() if turn.time <= session.started][-1:]
    events = tuple(as_subagents(event for turn in session.turns() for event in turn.events))
    return ((turn._replace(events=events), {}) for turn in spawning if turn.events)


def compressed() -> list[str]:
    return []


def unknown_types(source: Source) -> list[str]:
    from recall_memory.harness.formats import unknown_types  # Only the doctor asks.

    return unknown_types(load(source).pieces())


def load(source: Source) -> Export:
    return _load(source, version(source))


@lru_cache(maxsize=2)  # A hook reads its session several times, and a subagent its parent.
def _load(source: Source, version: str) -> Export:
    if not _is_live(source):
        return _from_file(source.path)
    name, session_id = _place(source)
    session = Export(client.export(session_id, launch_folder(source)))
    if unlisted := set(session.subagents()) - set(ledger.load(name)["sessions"]):
        with ledger.editing(name) as known:
            for child in unlisted:
                ledger.note(known, {**session.info, "id": child, "parentID": session_id})
    return session


def _from_file(path: str) -> Export:
    """A terminal may have put OpenCode's "Exporting session" line before the JSON."""
    with jsonl.open_transcript(path) as file:
        start = file.read(4096)
        is_likely = b'"info"' in start or b'"messages"' in start
        text = files.decode(start + file.read()) if is_likely else ""
    try:
        export, _ = json.JSONDecoder(strict=False).raw_decode(text, max(text.find("{"), 0))
    except (ValueError, RecursionError):
        export = None
    if isinstance(export, dict) and "messages" in export and (session := Export(export)).id:
        return session
    raise RecallError(
        f"{path} is not a whole OpenCode export. Redirect `opencode export` to a file."
    )


def _is_out_of_date(known: Json, folder: str) -> bool:
    if not any(os.path.lexists(os.path.join(folder, sign)) for sign in _SIGNS):
        return False
    if known["reported"] and os.path.lexists(os.path.join(folder, SHIM)):
        return False
    names = os.listdir(home()) if os.path.isdir(home()) else []
    last_used = max((files.modified(os.path.join(home(), name)) for name in names), default=0)
    return bool(last_used >= known["listed"])


def _is_live(source: Source) -> bool:
    return source.path.startswith(_SCHEME)


def _place(source: Source) -> tuple[str, str]:
    name, _, session = source.path.removeprefix(_SCHEME).partition("/")
    return name, session


def _entry(source: Source) -> Json:
    name, session = _place(source)
    return object_at(ledger.load(name)["sessions"], session)
