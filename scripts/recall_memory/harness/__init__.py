"""The agents that Recall serves. Nothing outside this package knows one from another."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import cast

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.harness import backup, claude, codex, opencode
from recall_memory.harness.protocol import Harness, Installer, Json, Reader, Source

# Other agents imitate Claude Code's formats, so whatever tells them apart asks it last.
HARNESSES = {each.name: each for each in (claude.HARNESS, opencode.HARNESS, codex.HARNESS)}
DEFAULT = claude.HARNESS


def reader(name: str) -> Reader:
    """Return a harness's reader, or the backups', which can only identify and read."""
    return cast(Reader, backup) if name == backup.NAME else HARNESSES[name].reader


def installers() -> dict[str, Installer]:
    return {name: each.load_installer() for name, each in HARNESSES.items() if each.load_installer}


def resume_command(name: str, session: str) -> str:
    """Return what a user types to resume a session, or "". A log can hold any text as an id."""
    start = HARNESSES[name].resume_command if name in HARNESSES else ""
    is_plain = session[:1].isalnum() and session.replace("-", "").replace("_", "").isalnum()
    return f"{start} {session}" if start and is_plain else ""


def running_session() -> str:
    """Return the session of the agent that started this process, if its environment says."""
    return _from_environment(each.session_variable for each in HARNESSES.values())


def launch_folder() -> str:
    """Return the folder of the agent that started this process, if its environment says."""
    return _from_environment(each.folder_variable for each in HARNESSES.values())


def sender_of(payload: Json) -> Harness:
    """Return the harness whose hooks can parse this payload."""
    return next(each for each in reversed(HARNESSES.values()) if each.hooks.recognizes(payload))


def identify(path: str) -> Source | None:
    """Return the source in a transcript, an export or a backup, if it is one."""
    for name in (backup.NAME, *reversed(HARNESSES)):
        if source := reader(name).identify(path):
            return source
    return None


def identify_or_refuse(path: str) -> Source:
    source = identify(path)
    if not source:
        raise RecallError(
            f"{path} holds no conversation that Recall can read. Name a Claude Code transcript "
            "(.jsonl), a Codex rollout, an OpenCode export or one of Recall's backups."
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
