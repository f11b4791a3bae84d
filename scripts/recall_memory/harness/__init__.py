"""The agents that Recall serves. Nothing outside this package knows one from another."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from typing import cast

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.harness import backup, claude
from recall_memory.harness.protocol import Harness, Installer, Json, Reader, Source

# Each harness's folder, and a key that its hook payloads have: a hook loads no harness that cannot
# have sent its payload. Others imitate Claude Code's formats, so it is asked last.
_PAYLOAD_KEYS = {
    "claude": "session_id",
    "opencode": "event",
    "codex": "transcript_path",
    "copilot": "timestamp",
    "gemini": "timestamp",
}


class _Harnesses(Mapping[str, Harness]):
    """Loads each when it is first asked for."""

    def __getitem__(self, name: str) -> Harness:
        if name not in _PAYLOAD_KEYS:
            raise KeyError(name)
        return cast(Harness, import_module(f"{__name__}.{name}").HARNESS)

    def __iter__(self) -> Iterator[str]:
        return iter(_PAYLOAD_KEYS)

    def __len__(self) -> int:
        return len(_PAYLOAD_KEYS)


HARNESSES = _Harnesses()
DEFAULT = claude.HARNESS


def reader(name: str) -> Reader:
    """Return a harness's reader, or the backups', which can only identify and read."""
    return cast(Reader, backup) if name == backup.NAME else HARNESSES[name].reader


def installers() -> dict[str, Installer]:
    names = (name for name, each in HARNESSES.items() if each.has_installer)
    return {name: cast(Installer, import_module(f"{__name__}.{name}.installer")) for name in names}


def resume_command(name: str, session: str) -> str:
    """Return what a user types to resume a session, or "". A log can hold any text as an id."""
    start = HARNESSES[name].resume_command if name in HARNESSES else ""
    is_plain = session[:1].isalnum() and session.replace("-", "").replace("_", "").isalnum()
    return f"{start} {session}" if start and is_plain else ""


def running_session() -> str:
    """Return the session of the agent that started this process, if its environment says."""
    return _from_environment(each.session_variable for each in HARNESSES.values())


def has_started_us(source: Source) -> bool:
    """Tell whether this process may be a command of that session's, by its environment."""
    known = HARNESSES.get(source.harness)
    is_marked = known and _from_environment([known.marker_variable])
    return bool(is_marked) or source.session == running_session() != ""


def launch_folder() -> str:
    """Return the folder of the agent that started this process, if its environment says."""
    return _from_environment(each.folder_variable for each in HARNESSES.values())


def sender_of(payload: Json) -> Harness:
    """Return the harness whose hooks can parse this payload."""
    if claude.hooks.is_unmistakable(payload):
        return DEFAULT
    likely = (HARNESSES[name] for name, key in reversed(_PAYLOAD_KEYS.items()) if key in payload)
    return next((each for each in likely if each.hooks.recognizes(payload)), DEFAULT)


def version(source: Source) -> str:
    """Return what its reader would, without loading the reader of a file."""
    is_file = os.path.isabs(source.path)
    return files.version(source.path) if is_file else reader(source.harness).version(source)


def identify(path: str) -> Source | None:
    """Return the source in a transcript, an export or a backup, if it is one."""
    for name in (backup.NAME, *reversed(_PAYLOAD_KEYS)):
        if source := reader(name).identify(path):
            return source
    return None


def identify_or_refuse(path: str) -> Source:
    source = identify(path)
    if not source:
        raise RecallError(
            f"{path} holds no conversation that Recall can read. Name a transcript (.jsonl) of "
            "Claude Code, Codex, Copilot CLI or Gemini CLI, an OpenCode export or one of Recall's "
            "backups."
        )
    return source


def sources_of(project: Project, names: Iterable[str] = HARNESSES) -> Iterator[Source]:
    """The project's transcripts, newest first. Projects can share a folder, so records decide."""
    folders = project.folders()
    candidates = [source for name in names for source in reader(name).sources(folders)]
    candidates.sort(key=lambda source: reader(source.harness).modified(source), reverse=True)
    return (s for s in candidates if project.owns(reader(s.harness).launch_folder(s)))


def _from_environment(names: Iterable[str]) -> str:
    return next((os.environ[name] for name in names if name and os.environ.get(name)), "")
