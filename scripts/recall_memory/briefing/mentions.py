"""One line on how earlier work ended, for a prompt that names it exactly.

The end of the log is searched as plain bytes. That needs no index, and follows `forget` at once.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from recall_memory.base import files
from recall_memory.base.project import Project
from recall_memory.base.store import HISTORY
from recall_memory.base.turn import Turn
from recall_memory.history import format
from recall_memory.history.log import Log
from recall_memory.language.names import Name, NameKind, names_in

_SEARCHED_BYTES = 8_000_000
_MOST_ENTRIES = 40
_MOST_SESSIONS = 3  # An identifier that more of them used is the project's vocabulary.
_HEAD = b"\n<!-- turn "


def line_for(project: Project, prompt: str, session: str, told: str) -> str:
    """Return "" unless another session worked on a name that is new to this one."""
    names = [name for name in names_in(prompt) if not name.is_in(told)]
    data = _end_of_log(project) if names else b""
    for name in names:
        if name.repository.encode() not in data and (b"/pull/" in data or b"/issues/" in data):
            continue  # The same number in another repository.
        heads = list(_heads_naming(name, data))
        sessions = {head.session for head in heads}
        is_common = name.kind == NameKind.IDENTIFIER and len(sessions) > _MOST_SESSIONS
        if heads and session not in sessions and not is_common:
            from recall_memory.briefing import endings  # Few prompts get this far.

            log = Log(project.store, read_only=True)
            refs = [head.ref for head in heads]
            if line := endings.line_for(name, log, refs, partial(_on_branch, data)):
                return line
    return ""


def _end_of_log(project: Project) -> bytes:
    with files.open_regular(project.store.path(HISTORY)) as file:
        file.seek(max(os.fstat(file.fileno()).st_size - _SEARCHED_BYTES, 0))
        return file.read(_SEARCHED_BYTES)


def _on_branch(data: bytes, branch: str) -> list[str]:
    """Return the refs of the latest entries that were made on it, the last first."""
    return [head.ref for head in _heads_naming(Name(NameKind.BRANCH, branch), data)]


def _heads_naming(name: Name, data: bytes) -> Iterator[Turn]:
    """Yield the latest entries that hold the name, without their events."""
    is_branch = name.kind == NameKind.BRANCH
    needle = (f" branch={name.text} " if is_branch else name.text).encode()
    end, found = len(data), 0
    while found < _MOST_ENTRIES and (at := data.rfind(needle, 0, end)) >= 0:
        around = data[max(at - 12, 0) : at + len(needle) + 1].decode("utf-8", "replace")
        end = at
        if is_branch or name.is_in(around):
            end, found = max(data.rfind(_HEAD, 0, at), 0), found + 1
            if head := format.parse_head(data[end + 1 : data.find(b"\n", end + 1)]):
                yield head
