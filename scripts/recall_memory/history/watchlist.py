"""The transcripts that hooks keep up with, and how far each has been read."""

from collections.abc import Collection
from typing import NamedTuple, Optional

from recall_memory import harness
from recall_memory.base import files
from recall_memory.base.project import Project
from recall_memory.base.store import GREETED, HISTORY, LOCAL
from recall_memory.harness.protocol import Cursor, Source
from recall_memory.history import ledger
from recall_memory.history.gate import WITHHELD, without_branch

CURSORS = f"{LOCAL}/cursors"
WATCHED_TRANSCRIPTS = 30


class Progress(NamedTuple):
    """How far a watched transcript has been read."""

    source: Source
    version: str
    cursor: Cursor
    paused_at: Optional[Cursor] = None  # How far it has been looked at during a pause.

    def has_news(self) -> bool:
        return harness.version(self.source) not in ("", self.version)


def load(project: Project) -> dict[str, Progress]:
    watched = {}
    for path, stored in project.store.load(CURSORS).get("watched", {}).items():
        watched[path] = Progress(**stored)._replace(source=Source(*stored["source"]))
    return watched


def save(project: Project, watched: dict[str, Progress]) -> None:
    """Keep the newest transcripts, and any older one that is not yet read to its end."""
    newest = list(watched)[-WATCHED_TRANSCRIPTS:]
    kept = {path: p._asdict() for path, p in watched.items() if path in newest or p.has_news()}
    log_version = files.version(project.store.path(HISTORY))
    project.store.save(CURSORS, {"log": log_version, "watched": kept})


def register(project: Project, source: Optional[Source]) -> dict[str, Progress]:
    """Return the watched transcripts, with `source` as the newest."""
    store, watched = project.store, load(project)
    if store.load(CURSORS).get("log") != files.version(store.path(HISTORY)):
        ledger.note_change(store)
        if store.is_tracked:  # A checkout or a stash may have taken turns out: read all again.
            watched = {path: old._replace(version="", cursor={}) for path, old in watched.items()}
            store.remove(GREETED)
        save(project, watched)
    if source:
        known = watched.pop(source.path, None)
        watched[source.path] = known or Progress(source, "", {})
        if not known:
            save(project, watched)
    return watched


def note_erasure(project: Project, sessions: Collection[str]) -> None:
    """Make these sessions' cursors what they would be had the gate kept the turns out itself."""
    if not project.store.exists(CURSORS):
        return
    watched = register(project, None)
    for path, progress in watched.items():
        if progress.source.session in sessions and progress.cursor:
            watched[path] = progress._replace(
                cursor={**without_branch(progress.cursor), WITHHELD: True}
            )
    save(project, watched)


def behind(project: Project) -> list[Source]:
    """List the watched transcripts that hold more than was read."""
    return [progress.source for progress in load(project).values() if progress.has_news()]


def watched_sources(project: Project) -> list[Source]:
    return [progress.source for progress in load(project).values()]
