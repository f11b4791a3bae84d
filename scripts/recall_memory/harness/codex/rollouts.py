"""Codex's files: where they lie, and which earlier ones each continues.

A session starts in `rollout-TIME-SESSION.jsonl`, and each rewind goes on in a new file,
`rollout-TIME-SESSION_ID.jsonl`. Neither a rewind's file nor a fork's repeats what came before.
"""

import json
import os
from contextlib import suppress
from glob import escape, glob
from typing import NamedTuple

from recall_memory.base import files, user
from recall_memory.base.errors import RecallError
from recall_memory.harness import jsonl
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Json

PREFIX, SUFFIX = "rollout-", ".jsonl"
_ID_CHARS = 36
_NAME_BEFORE_IDS = len("rollout-2026-03-01T09-30-00-")
_INDEX_BYTES = 500_000
_NEVER = float("inf")


class Stretch(NamedTuple):
    """A file's part in a conversation. Records are numbered, and a rewind reuses the numbers."""

    path: str
    undone_from: float = _NEVER  # Where a later rewind went back to.
    end: float = _NEVER  # Where a fork left it.

    @property
    def is_latest(self) -> bool:
        return self.undone_from == self.end == _NEVER


def home() -> str:
    return os.environ.get("CODEX_HOME") or user.home(".codex")


def everywhere() -> list[str]:
    return _rollouts(home(), "sessions", "**") + _rollouts(home(), "archived_sessions", "**")


def latest_of_each_thread() -> list[str]:
    return list({thread_of(path): path for path in sorted(everywhere(), key=_own_id)}.values())


def latest_of(thread: str, near: str) -> str:
    return max((p for p in _reachable(near) if thread_of(p) == thread), key=_own_id, default="")


def thread_of(path: str) -> str:
    return _stem(path)[path.rfind(PREFIX) + _NAME_BEFORE_IDS :].partition("_")[0]


def listed_name(thread: str) -> Json:
    """Return the latest line for this thread in the index where Codex keeps sessions' names."""
    path = os.path.join(home(), "session_index.jsonl")
    with suppress(OSError, RecallError):
        with files.open_regular(path, follow=True) as file:
            start = file.seek(max(os.path.getsize(path) - _INDEX_BYTES, 0))
            end = file.read()
        if thread.isascii() and (at := end.rfind(f'"{thread}"'.encode())) >= 0:
            return jsonl.record_at(path, start + end.rfind(b"\n", 0, at) + 1)
    return {}


def compressed() -> list[str]:
    """List the compressed rollouts, if this Python cannot open them."""
    found = set(_files(home(), "*sessions", "**"))
    packed = [p for p in sorted(found) if _is_compressed(p) and _stem(p) + SUFFIX not in found]
    return [] if packed and jsonl.reads_compressed() else packed


def opening(path: str) -> Json:
    """The file's first record, or {} if it is no rollout."""
    try:
        with jsonl.open_transcript(path) as file:
            record = next((record for record, _ in jsonl.records(file)), {})
    except (OSError, RecallError):
        return {}
    return record if record.get("type") == "session_meta" else {}


def about(path: str) -> Json:
    """Return whose session it is and where it ran.

    Each search asks this of every rollout, so the long built-in prompt after it is not parsed.
    """
    with suppress(OSError, RecallError, ValueError, LookupError, TypeError, RecursionError):
        with files.open_regular(path, follow=True) as file:
            start = file.read(2048)
        record = json.loads(start[: start.index(b',"base_instructions"')] + b"}}")
        if record["type"] == "session_meta" and {"cwd", "source"} <= set(record["payload"]):
            return object_at(record, "payload")
    return object_at(opening(path), "payload")


def is_subagents(meta: Json) -> bool:
    return "subagent" in object_at(meta, "source")


def ordinal(record: Json) -> int:
    number = record.get("ordinal")
    return number if isinstance(number, int) else 0


def conversation(path: str) -> list[Stretch]:
    """All that leads up to the end of `path`, oldest first."""
    stretches = [Stretch(path)]
    while True:
        later = stretches[0]
        first = opening(later.path)
        meta, start = object_at(first, "payload"), ordinal(first)
        base = text_at(object_at(meta, "history_base"), "thread_id")
        if is_subagents(meta) or not (base or _is_rewind(later.path)):
            return stretches
        others = set(_reachable(path)) - {stretch.path for stretch in stretches}
        if rewound := _previous(later.path, others):
            stretches.insert(0, Stretch(rewound, min(start, later.undone_from), later.end))
        elif forked := next((other for other in others if _own_id(other) == base), ""):
            stretches.insert(0, Stretch(forked, end=min(start, later.undone_from, later.end)))
        else:
            return stretches


def _is_rewind(path: str) -> bool:
    return os.path.basename(path).startswith(PREFIX) and _own_id(path) != thread_of(path)


def _previous(path: str, others: set[str]) -> str:
    thread, own = thread_of(path), _own_id(path)
    earlier = (other for other in others if thread_of(other) == thread and _own_id(other) < own)
    return max(earlier, key=_own_id, default="")


def _own_id(path: str) -> str:
    """These ids begin with the time, and unlike the name's it is exact and never local."""
    return _stem(path)[-_ID_CHARS:]


def _stem(path: str) -> str:
    return path.removesuffix(jsonl.COMPRESSED).removesuffix(SUFFIX)


def _reachable(path: str) -> list[str]:
    """List Codex's own rollouts, and those beside a file that was copied elsewhere."""
    return _rollouts(os.path.dirname(path)) + everywhere()


def _rollouts(folder: str, *below: str) -> list[str]:
    found = _files(folder, *below)
    is_readable = any(map(_is_compressed, found)) and jsonl.reads_compressed()
    return [
        path for path in found if path.endswith(SUFFIX) or (is_readable and _is_compressed(path))
    ]


def _files(folder: str, *below: str) -> list[str]:
    return glob(os.path.join(escape(folder), *below, f"{PREFIX}*{SUFFIX}*"), recursive=True)


def _is_compressed(path: str) -> bool:
    return path.endswith(SUFFIX + jsonl.COMPRESSED)
