"""Brings the log up to date: reader, gate, append, and only then the cursor."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recall_memory import harness
from recall_memory.base import files
from recall_memory.base.project import Project
from recall_memory.base.store import GREETED, HISTORY, LOCAL
from recall_memory.base.turn import Turn, join
from recall_memory.harness.protocol import Cursor, Source, Unwritten
from recall_memory.history.condense import condensed
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log

CURSORS = f"{LOCAL}/cursors"
WATCHED_TRANSCRIPTS = 30
_BATCH_CHARS = 1_000_000


class Progress(NamedTuple):
    """How far a watched transcript has been read."""

    source: Source
    version: str
    cursor: Cursor

    def has_news(self) -> bool:
        return harness.reader(self.source.harness).version(self.source) not in ("", self.version)


def watch(project: Project, source: Source, patience: float = 30) -> None:
    """Note a session, so that any later hook catches it up however it ends."""
    Exclusions(project.store).record_marker()
    if project.config.capture_history and source.path not in _load(project):
        with project.store.lock(patience):
            _register(project, source)


def catch_up(
    project: Project,
    source: Source | None = None,
    unwritten: Unwritten | None = None,
    *,
    others: bool = True,
    patience: float = 30,
) -> int:
    """Log what is new in the watched sessions, `source` among them, and count the new turns."""
    exclusions = Exclusions(project.store)
    exclusions.record_marker()
    if not project.store.exists(CURSORS) and not (source and project.config.capture_history):
        return 0
    with project.store.lock(patience):
        watched = _register(project, source)
        if exclusions.paused_since:
            return 0
        # The others go first: a fork must not take its parent's turns for its own.
        due = [(path, None) for path in watched if others and _is_due(watched[path], source)]
        capture, errors = _Capture(project), []
        for path, late in [*due, (source.path, unwritten)] if source else due:
            try:
                watched[path] = capture.advance(watched[path], late)
            except Exception as error:  # One bad transcript must not hold up the rest.
                errors.append(error)
        if source or due:
            _save(project, watched)
        if errors:
            raise errors[-1]
        return len(capture.new_refs)


def log_whole(project: Project, source: Source) -> int:
    """Log all that a transcript holds and the log lacks, without watching it."""
    with project.store.lock():
        capture = _Capture(project)
        if not capture.gate.exclusions.paused_since:
            capture.log(capture.gate.entries(source))
        return len(capture.new_refs)


def read_whole(gate: Gate, source: Source) -> list[Turn]:
    """Return a transcript's turns as the log would hold them, without writing any."""
    return join(map(condensed, gate.entries(source)))


def behind(project: Project) -> list[Source]:
    """List the watched transcripts that hold more than was read."""
    return [progress.source for progress in _load(project).values() if progress.has_news()]


def watched_sources(project: Project) -> list[Source]:
    return [progress.source for progress in _load(project).values()]


def unlogged(project: Project, sources: Iterable[Source]) -> Iterator[Source]:
    """Yield those that only `import` would log. A session of nothing but commands has no turns."""
    gate = Gate(project, logged_only=True)
    known = Log(project.store, read_only=True).session_ids().union(gate.exclusions.sessions)
    known.update(source.session for source in watched_sources(project))
    for source in sources:
        is_new = source.session not in known and not source.subagent
        if is_new and (not os.path.isabs(source.path) or any(gate.entries(source))):
            yield source


class _Capture:
    """One stretch of writing, under the lock. Repeating any of it is harmless."""

    def __init__(self, project: Project) -> None:
        self.gate = Gate(project, logged_only=True)
        self.gate.exclusions.record_marker()
        self.is_on = project.config.capture_history
        self.history = Log(project.store, read_only=not self.is_on)
        if self.is_on:
            self.history.current.mend()
        self.new_refs: set[str] = set()

    def advance(self, progress: Progress, unwritten: Unwritten | None) -> Progress:
        """Log what follows the cursor, and return how far that got."""
        source, cursor = progress.source, progress.cursor
        version = harness.reader(source.harness).version(source)

        def entries() -> Iterator[Turn]:
            nonlocal cursor
            for entry, after in self.gate.read(source, cursor) if version else ():
                cursor = after
                yield entry
            if unwritten and (late := unwritten(cursor)):
                yield self.gate.admit(late)

        self.log(entries())
        return Progress(source, version, cursor)

    def log(self, entries: Iterable[Turn]) -> None:
        """Append entries that have passed `self.gate`."""
        batch, size = [], 0
        for entry in entries:
            if entry.events and self.is_on:  # Else only cursors move, so that it is not caught up.
                batch.append(condensed(entry))
                size += sum(len(event.text) + 100 for event in batch[-1].events)
            if size > _BATCH_CHARS:
                self.new_refs |= self.history.append(batch)
                batch, size = [], 0
        if batch:
            self.new_refs |= self.history.append(batch)
        # What a fork inherited is its parent's, and stays whatever the fork opts for.
        opted_out = self.gate.opted_out
        self.gate.exclusions.add_turns(opted_out - self.history.holds(opted_out))


def _load(project: Project) -> dict[str, Progress]:
    watched = {}
    for path, stored in project.store.load(CURSORS).get("watched", {}).items():
        watched[path] = Progress(Source(*stored["source"]), stored["version"], stored["cursor"])
    return watched


def _save(project: Project, watched: dict[str, Progress]) -> None:
    """Keep the newest transcripts, and any older one that is not yet read to its end."""
    newest = list(watched)[-WATCHED_TRANSCRIPTS:]
    kept = {path: p._asdict() for path, p in watched.items() if path in newest or p.has_news()}
    log_version = files.version(project.store.path(HISTORY))
    project.store.save(CURSORS, {"log": log_version, "watched": kept})


def _register(project: Project, source: Source | None) -> dict[str, Progress]:
    """Return the watched transcripts, with `source` as the newest."""
    store, watched = project.store, _load(project)
    if store.load(CURSORS).get("log") != files.version(store.path(HISTORY)) and store.is_tracked:
        # A checkout or a stash may have taken turns out of the log, so all is read again.
        watched = {path: Progress(old.source, "", {}) for path, old in watched.items()}
        store.remove(GREETED)
        _save(project, watched)
    if source:
        known = watched.pop(source.path, None)
        watched[source.path] = known or Progress(source, "", {})
        if not known:
            _save(project, watched)
    return watched


def _is_due(other: Progress, hooked: Source | None) -> bool:
    """A session that is no file is read by starting its harness, which another's hook must not."""
    if hooked and hooked.path == other.source.path:
        return False
    is_same_harness = hooked and hooked.harness == other.source.harness
    return bool(is_same_harness or os.path.isabs(other.source.path)) and other.has_news()
