"""The readers. Each is imported when first needed, since a hook needs only one."""

import sys
from collections.abc import Iterator
from typing import Optional, cast

from recall_memory.errors import RecallError
from recall_memory.harness.protocol import Harness, Source
from recall_memory.project import Project

HARNESSES = ("claude",)


def reader(name: str) -> Harness:
    module = f"{__name__}.{name}"
    __import__(module)
    return cast(Harness, sys.modules[module])


def identify(path: str) -> Optional[Source]:
    return next(filter(None, (reader(name).identify(path) for name in HARNESSES)), None)


def identify_or_refuse(path: str) -> Source:
    source = identify(path)
    if not source:
        raise RecallError(
            f"{path} holds no conversation that Recall can read. Name a Claude Code transcript "
            "(.jsonl), a Codex rollout, an OpenCode export or one of Recall's backups."
        )
    return source


def sources_of(project: Project, names: tuple[str, ...] = HARNESSES) -> Iterator[Source]:
    """The project's transcripts. Two projects can share a folder of them, so the records decide."""
    folders = project.folders()
    for harness in map(reader, names):
        for source in harness.sources(folders):
            if project.owns(harness.launch_folder(source)):
                yield source
