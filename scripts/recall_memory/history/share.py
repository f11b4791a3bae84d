"""Publishes this clone's turns to a file of its own, which no other clone writes."""

from collections.abc import Collection
from typing import NamedTuple

from recall_memory.base.project import Project
from recall_memory.base.redact import redact
from recall_memory.base.seal import sealed
from recall_memory.base.store import IGNORE_ALL, IGNORE_ALL_BUT_TEAM, TEAM, Store
from recall_memory.base.turn import SYNCED, Event, Turn
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.history.logfile import LogFile


class Shared(NamedTuple):
    file: str
    turns: int
    redacted: int  # Events in which the second scan found a secret.


def share(project: Project, author: str, sessions: Collection[str] = ()) -> Shared:
    store = project.store
    with store.lock():
        log = Log(store)
        own = (file for file in log.team if is_this_clones(project, file))
        target = next(own, None) or LogFile(store, _file_name(project, author))
        target.mend()
        log.readable()
        gate = Gate(project)
        gate.redacts = True  # Redaction may have been off, or have learnt more since.
        published = _already_shared(log)
        entries, redacted = [], 0
        for turn in log.all_turns():
            if turn.author or (sessions and turn.session not in sessions):
                continue
            unshared = [e for e in turn.events if _identity(turn, e) not in published]
            events = gate.cleaned(turn._replace(events=tuple(unshared))).events
            redacted += sum(before != after for before, after in zip(unshared, events))
            if events:
                entries.append(_without_paths(turn)._replace(events=events, author=author, seal=""))
        if entries:
            store.path(target.name, create=True)
            _let_git_see_team(store)
            target.append(entries)
    return Shared(target.path, len(entries), redacted)


def is_this_clones(project: Project, file: LogFile) -> bool:
    """A file's name stays what it was made from when the project moves."""
    return any(file.name.endswith(f"-{_clone_id(root)}.md") for root in project.folders())


def _without_paths(turn: Turn) -> Turn:
    extra = tuple((name, value) for name, value in turn.extra if name != SYNCED)
    return turn._replace(folder="", extra=extra)


def _clone_id(root: str) -> str:
    return sealed(root, create=True)[:8]


def _file_name(project: Project, author: str) -> str:
    words = "".join(c if c.isascii() and c.isalnum() else " " for c in author.lower()).split()
    return f"{TEAM}/{'-'.join(words)[:40] or 'clone'}-{_clone_id(project.root)}.md"


def _already_shared(log: Log) -> set[tuple[str, str, str]]:
    return {
        _identity(entry, event)
        for file in log.team
        for entry in file.entries([row for row in file.rows() if row.whole])
        for event in entry.events
    }


def _identity(turn: Turn, event: Event) -> tuple[str, str, str]:
    return turn.ref, event.kind, event.id or redact(event.text)


def _let_git_see_team(store: Store) -> None:
    if store.read(".gitignore") == IGNORE_ALL:
        store.write(".gitignore", IGNORE_ALL_BUT_TEAM)
