"""The readers. Each is imported when first needed, since a hook needs only one."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.harness.protocol import Harness, Source

HARNESSES = ("claude", "opencode", "codex")
_FORMATS = ("backup", *reversed(HARNESSES))  # Claude Code's is the loosest, so it is tried last.


def reader(name: str) -> Harness:
    module = f"{__name__}.{name}"
    __import__(module)
    found: Harness = sys.modules[module]
    return found


def writer_of(path: str) -> str:
    """The harness behind a hook, by the name of its transcript, which may not exist yet."""
    return "codex" if os.path.basename(path).startswith("rollout-") else "claude"


def identify(path: str) -> Source | None:
    return next(filter(None, (reader(name).identify(path) for name in _FORMATS)), None)


def identify_or_refuse(path: str) -> Source:
    source = identify(path)
    if not source:
        raise RecallError(
            f"{path} holds no conversation that Recall can read. Name a Claude Code transcript "
            "(.jsonl), a Codex rollout, an OpenCode export or one of Recall's backups."
        )
    return source


def sources_of(project: Project, names: tuple[str, ...] = HARNESSES) -> Iterator[Source]:
    """The project's transcripts, newest first. Projects can share a folder, so records decide."""
    folders = project.folders()
    candidates = [source for name in names for source in reader(name).sources(folders)]
    candidates.sort(key=lambda source: reader(source.harness).modified(source), reverse=True)
    return (s for s in candidates if project.owns(reader(s.harness).launch_folder(s)))
