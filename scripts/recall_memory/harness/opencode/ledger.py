"""Which sessions OpenCode has, so that a search need not start it to find out.

One file for each project, in the user's state folder: ids, folders and times, never text.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from recall_memory.base import files
from recall_memory.base.project import root_of
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import STATE_FILE
from recall_memory.base.user import state_folder
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.opencode import version2
from recall_memory.harness.protocol import Json

_SUFFIX = ".ledger"


def folder() -> str:
    return os.path.join(state_folder(), "opencode")


def name_for(project_folder: str) -> str:
    return fingerprint(root_of(project_folder))


def names() -> list[str]:
    found = os.listdir(folder()) if os.path.isdir(folder()) else []
    return [name.removesuffix(_SUFFIX) for name in found if name.endswith(_SUFFIX)]


def load(name: str) -> Json:
    """{"sessions": {ID: {"folder", "updated", "parent", "open"}}, "listed": T, "reported": T}"""
    path = os.path.join(folder(), name + _SUFFIX)
    return _read(path, files.version(path))


@contextmanager
def editing(name: str) -> Iterator[Json]:
    os.makedirs(folder(), mode=0o700, exist_ok=True)
    path = os.path.join(folder(), name + _SUFFIX)
    with files.locked(os.path.join(folder(), "lock"), patience=5):
        ledger = _read.__wrapped__(path, "")  # A fresh copy, which may be changed.
        yield ledger
        files.replace(path, [json.dumps(ledger).encode()])
    _read.cache_clear()


def note(ledger: Json, info: Json) -> Json:
    """Enter a session as OpenCode describes it. Its time never goes back."""
    entry: Json = ledger["sessions"].setdefault(text_at(info, "id"), {"updated": 0})
    updated = info.get("updated") or object_at(info, "time").get("updated")
    entry["updated"] = max(entry["updated"], updated if isinstance(updated, (int, float)) else 1)
    entry["folder"] = version2.folder(info) or entry.get("folder", "")
    entry["parent"] = text_at(info, "parentID") or entry.get("parent", "")
    return entry


def touch(entry: Json) -> None:
    """OpenCode's own time for a session does not follow every change to its messages."""
    entry["updated"] = max(entry["updated"] + 1, round(time.time() * 1000))


def replace_all(ledger: Json, name: str, listed: list[Json], began: float) -> None:
    """Take in a listing that was asked for at `began`, and drop what was deleted before it."""
    folders = {version2.folder(info) for info in listed}
    ours = {f for f in folders if os.path.isabs(f) and "\0" not in f and name_for(f) == name}
    for info in listed:
        if version2.folder(info) in ours and text_at(info, "id"):
            note(ledger, info)
    sessions, ids = ledger["sessions"], {text_at(info, "id") for info in listed}
    ledger["sessions"] = {
        session: entry
        for session, entry in sessions.items()
        if top_of(sessions, session) in ids or entry["updated"] > began * 1000
    }
    ledger["listed"] = time.time()


def top_of(sessions: Json, session: str) -> str:
    """The session that a subagent, or a subagent's subagent, works for."""
    for _ in sessions:
        if not (parent := object_at(sessions, session).get("parent")):
            break
        session = parent
    return session


@lru_cache  # A listing asks once for each session.
def _read(path: str, version: str) -> Json:
    try:
        ledger = json.loads(files.read_text(path, STATE_FILE))
    except ValueError:
        ledger = None
    return {"sessions": {}, "listed": 0, "reported": 0, **(ledger if type(ledger) is dict else {})}
