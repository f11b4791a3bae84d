"""Brings the log up to date: reader, gate, append, and only then the cursor."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Optional

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.turn import Turn, join
from recall_memory.harness.protocol import Moment, Source, Unwritten
from recall_memory.history import ledger, watchlist
from recall_memory.history.condense import condensed
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.gate import Gate, without_branch
from recall_memory.history.log import Log
from recall_memory.history.watchlist import CURSORS, Progress

_BATCH_CHARS = 1_000_000


def watch(project: Project, source: Source, patience: float = 30) -> None:
    """Note a session, so that any later hook catches it up however it ends."""
    exclusions = Exclusions(project.store)
    exclusions.record()
    if not project.config.capture_history:
        return
    known = watchlist.load(project).get(source.path)
    if not known or known.paused_at is not None or exclusions.paused_since:
        with project.store.lock(patience):
            _follow_pause(project, watchlist.register(project, source), source, Moment.PROMPT)


def begin_pause(project: Project) -> None:
    """Log what came before, so that all that follows in a transcript is known to be paused."""
    was_paused = Exclusions(project.store).paused_since
    with suppress(Exception):  # Nothing may stand in a pause's way. Hooks report the trouble.
        catch_up(project, patience=2)
    Exclusions(project.store).begin_pause()
    if project.store.exists(CURSORS) and not was_paused:
        with suppress(OSError, RecallError), project.store.lock(patience=2):
            watched = watchlist.register(project, None)
            for path, progress in watched.items():
                if not progress.has_news():
                    watched[path] = progress._replace(paused_at=without_branch(progress.cursor))
            watchlist.save(project, watched)


def end_pause(project: Project) -> None:
    catch_up(project)  # While the pause holds, this notes the turns that no hook has seen.
    Exclusions(project.store).end_pause()
    catch_up(project)


def catch_up(
    project: Project,
    source: Optional[Source] = None,
    unwritten: Optional[Unwritten] = None,
    *,
    others: bool = True,
    patience: float = 30,
    moment: str = "",
) -> int:
    """Log what is new in the watched sessions, `source` among them, and count the new turns."""
    exclusions = Exclusions(project.store)
    exclusions.record()
    if not project.store.exists(CURSORS) and not (source and project.config.capture_history):
        return 0
    with project.store.lock(patience):
        watched = watchlist.register(project, source)
        if _follow_pause(project, watched, source, moment):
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
            watchlist.save(project, watched)
        if errors:
            raise errors[-1]
        return len(capture.new_refs)


def log_whole(project: Project, source: Source) -> int:
    """Log all that a transcript holds and the log lacks, without watching it."""
    with project.store.lock():
        ledger.note_change(project.store)
        capture = _Capture(project)
        if not capture.gate.exclusions.paused_since:
            capture.log(capture.gate.entries(source))
        return len(capture.new_refs)


def read_whole(gate: Gate, source: Source) -> list[Turn]:
    """Return a transcript's turns as the log would hold them, without writing any."""
    return join(map(condensed, gate.entries(source)))


class _Capture:
    """One stretch of writing, under the lock. Repeating any of it is harmless."""

    def __init__(self, project: Project) -> None:
        self.gate = Gate(project, logged_only=True)
        self.gate.exclusions.record()
        self.is_on = project.config.capture_history
        self.history = Log(project.store, read_only=not self.is_on)
        if self.is_on:
            self.history.current.mend()
        self.new_refs: set[str] = set()

    def advance(self, progress: Progress, unwritten: Optional[Unwritten]) -> Progress:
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
                self._append(batch)
                batch, size = [], 0
        if batch:
            self._append(batch)
        # What a fork inherited is its parent's, and stays whatever the fork opts for.
        opted_out = self.gate.opted_out
        self.gate.exclusions.add_turns(opted_out - self.history.holds(opted_out))

    def _append(self, entries: list[Turn]) -> None:
        new_refs = self.history.append(entries)
        self.new_refs |= new_refs
        ledger.add(self.history.store, {e.ref: e for e in entries if e.ref in new_refs}.values())


def _follow_pause(
    project: Project, watched: dict[str, Progress], hooked: Optional[Source], moment: str
) -> bool:
    """Note the turns of a pause that runs or has just ended, and tell whether it runs."""
    exclusions, before = Exclusions(project.store), dict(watched)
    is_paused = bool(exclusions.paused_since)
    if not is_paused and all(progress.paused_at is None for progress in watched.values()):
        return False
    from recall_memory.history import pauses

    for path, progress in before.items():
        source, looked = progress.source, progress.paused_at
        is_hooked = hooked is not None and hooked.path == path
        if looked is not None and (is_hooked or _is_due(progress, hooked)):
            looked = pauses.look_again(exclusions, source, looked)
        elif is_paused and is_hooked:
            looked = pauses.first_look(exclusions, source, progress.cursor, moment)
        watched[path] = progress._replace(paused_at=looked if is_paused else None)
    if watched != before:
        watchlist.save(project, watched)
    return is_paused


def _is_due(other: Progress, hooked: Optional[Source]) -> bool:
    """A session that is no file is read by starting its harness, which another's hook must not."""
    if hooked and hooked.path == other.source.path:
        return False
    is_same_harness = hooked and hooked.harness == other.source.harness
    return bool(is_same_harness or os.path.isabs(other.source.path)) and other.has_news()
