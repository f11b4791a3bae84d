"""Bringing the log up to date: reader, gate, append, and only then the cursor."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from recall_memory import harness
from recall_memory.base import files
from recall_memory.base.project import Project
from recall_memory.base.store import GREETED, HISTORY, LOCAL
from recall_memory.base.turn import Turn, join
from recall_memory.harness.protocol import Json, Source, Unwritten
from recall_memory.history.condense import condensed
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log

CURSORS = f"{LOCAL}/cursors"
WATCHED_TRANSCRIPTS = 30
_BATCH_CHARS = 1_000_000


def watch(project: Project, source: Source, patience: float = 30) -> None:
    """Note a session, so that any later hook catches it up however it ends."""
    Exclusions(project.store).record_marker()
    if project.config.capture_history and source.path not in _watched(project):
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
    """Log what is new in the watched sessions, `source` among them. Counts the new turns."""
    exclusions = Exclusions(project.store)
    exclusions.record_marker()
    has_cursors = project.store.exists(CURSORS)
    if not has_cursors and not (source and project.config.capture_history):
        return 0
    with project.store.lock(patience):
        watched = _register(project, source)
        if exclusions.paused_since:
            return 0
        hooked = watched[source.path] if source else None
        # The others go first: a fork must not take its parent's turns for its own.
        near = (
            s for s in watched.values() if others and s is not hooked and _is_at_hand(s, source)
        )
        states = list(filter(_has_news, near))
        capture, errors = Capture(project), []
        for state in [*states, hooked] if hooked else states:
            try:
                _advance(capture, state, unwritten if state is hooked else None)
            except Exception as error:  # One bad transcript must not hold up the rest.
                errors.append(error)
        if hooked or states:
            _save(project, _newest(watched))
        if errors:
            raise errors[-1]
        return len(capture.new_refs)


def log_whole(project: Project, source: Source) -> int:
    """Log all that a transcript holds and the log lacks, without watching it."""
    with project.store.lock():
        capture = Capture(project)
        if capture.gate.exclusions.paused_since:
            return 0
        capture.log(capture.gate.entries(source))
        return len(capture.new_refs)


def read_whole(gate: Gate, source: Source) -> list[Turn]:
    """A transcript's turns as the log would hold them, in memory only."""
    return join(map(condensed, gate.entries(source)))


def behind(project: Project) -> list[Source]:
    """The watched transcripts that hold more than was read."""
    return [Source(*s["source"]) for s in _watched(project).values() if _has_news(s)]


def unlogged(project: Project, sources: Iterable[Source]) -> Iterator[Source]:
    """Those that only `import` would log. A session of nothing but commands has no turns."""
    gate = Gate(project, logged_only=True)
    known = {session.id for session in Log(project.store, read_only=True).sessions()}
    known |= {source.session for source in watched_sources(project)} | {*gate.exclusions.sessions}
    for source in sources:
        is_new = source.session not in known and not source.subagent
        if is_new and (not os.path.isabs(source.path) or any(gate.entries(source))):
            yield source


def watched_sources(project: Project) -> list[Source]:
    return [Source(*state["source"]) for state in _watched(project).values()]


class Capture:
    """One stretch of writing, under the lock. Repeating any of it is harmless."""

    def __init__(self, project: Project) -> None:
        self.gate = Gate(project, logged_only=True)
        self.gate.exclusions.record_marker()
        self.history = Log(project.store, read_only=not project.config.capture_history)
        self.is_on = project.config.capture_history
        if self.is_on:
            self.history.current.mend()
        self.new_refs: set[str] = set()

    def log(self, entries: Iterable[Turn]) -> None:
        """`entries` have passed `self.gate`."""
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
        self.gate.exclusions.add_turns(
            self.gate.opted_out - self.history.holds(self.gate.opted_out)
        )


def _watched(project: Project) -> dict[str, Json]:
    watched: dict[str, Json] = project.store.load(CURSORS).get("watched", {})
    return watched


def _save(project: Project, watched: dict[str, Json]) -> None:
    log_version = files.version(project.store.path(HISTORY))
    project.store.save(CURSORS, {"log": log_version, "watched": watched})


def _register(project: Project, source: Source | None) -> dict[str, Json]:
    store = project.store
    stored = store.load(CURSORS)
    watched: dict[str, Json] = stored.get("watched", {})
    if stored.get("log") != files.version(store.path(HISTORY)) and store.is_tracked:
        # A checkout or a stash may have taken turns out of the log, so all is read again.
        for state in watched.values():
            state.update(version="", cursor={})
        store.remove(GREETED)
        _save(project, watched)
    if source and source.path not in watched:
        watched[source.path] = {"source": source, "version": "", "cursor": {}}
        _save(project, watched)
    elif source:
        watched[source.path] = watched.pop(source.path)
    return watched


def _advance(capture: Capture, state: Json, unwritten: Unwritten | None) -> None:
    source = Source(*state["source"])
    reader = harness.reader(source.harness)
    reached = {"version": reader.version(source), "cursor": state["cursor"]}

    def entries() -> Iterator[Turn]:
        if reached["version"]:
            for entry, cursor in capture.gate.read(source, state["cursor"]):
                reached["cursor"] = cursor
                yield entry
        if unwritten and (late := unwritten(reached["cursor"])):
            yield capture.gate.admit(late)

    capture.log(entries())
    state.update(reached)


def _is_at_hand(state: Json, hooked: Source | None) -> bool:
    """A session that is no file is read by starting its harness, which another's hook must not."""
    source = Source(*state["source"])
    return os.path.isabs(source.path) or bool(hooked and hooked.harness == source.harness)


def _has_news(state: Json) -> bool:
    source = Source(*state["source"])
    return harness.reader(source.harness).version(source) not in ("", state["version"])


def _newest(watched: dict[str, Json]) -> dict[str, Json]:
    old = list(watched)[:-WATCHED_TRANSCRIPTS]
    return {path: state for path, state in watched.items() if path not in old or _has_news(state)}
