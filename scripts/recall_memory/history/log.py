"""The whole log: `history.md`, its rotated files and the team's."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Set
from typing import NamedTuple

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import machine_key
from recall_memory.base.store import HISTORY, TEAM, Store
from recall_memory.base.turn import MARKS, By, Event, Kind, Turn, join
from recall_memory.history import format, provenance
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.logfile import LogFile
from recall_memory.history.table import Table

_FEW_SESSIONS = 20


class Session(NamedTuple):
    id: str
    latest: str  # When its last turn began.
    branches: tuple[str, ...]
    refs: tuple[str, ...]
    by_person: bool  # Whether a person prompted any of it.


class Log:
    """A view as of now. With `read_only` it writes nothing, not even its tables."""

    def __init__(self, store: Store, *, read_only: bool = False) -> None:
        self.store = store
        self.current = LogFile(store, HISTORY, read_only=read_only)
        rotated = filter(_is_rotated, store.names())
        self.own = [*(LogFile(store, name, read_only=read_only) for name in rotated), self.current]
        self.problems: list[str] = []  # Why a file other than history.md is passed over.
        try:
            shared = [name for name in store.names(TEAM) if name.endswith(".md")]
        except RecallError as error:
            shared, self.problems = [], [str(error)]
        self.team = [LogFile(store, name, read_only=read_only) for name in shared]
        self._exclusions: Exclusions | None = None

    def version(self) -> str:
        return " ".join(files.version(file.path) for file in self.own + self.team)

    def sessions(self) -> list[Session]:
        """Least recently active first."""
        return _sessions(file.table() for file in self.readable())

    def session(self, name: str) -> Session | None:
        tables = (file.table().of_session(name) for file in self.readable())
        return next(iter(_sessions(tables)), None)

    def position(self) -> dict[str, str]:
        return {file.name: file.table().position() for file in self.readable()}

    def sessions_since(self, position: dict[str, str]) -> list[Session] | None:
        """Those that grew after `position`; None if more than that happened, or to many."""
        if position.keys() != self.position().keys():
            return None
        added = [file.table().since(position[file.name]) for file in self.readable()]
        grown = _sessions(filter(None, added))
        if None in added or len(grown) > _FEW_SESSIONS:
            return None
        return list(filter(None, (self.session(session.id) for session in grown)))

    def expect(self, refs: Set[str]) -> None:
        """Spares later reads of these turns a pass over each table."""
        for file in self.readable():
            file.table().expect(refs)

    def turns(self, refs: Iterable[str], kinds: Collection[str] = ()) -> list[Turn]:
        """With `kinds`, only such events, which is quicker."""
        return self._joined(self.entries(refs, kinds))

    def holds(self, refs: Collection[str]) -> set[str]:
        """Those of `refs` that are logged under a session that is not excluded."""
        return {turn.ref for turn in self.turns(refs, MARKS)} if refs else set()

    def turns_of(self, session: str) -> list[Turn]:
        found = self.session(session)
        return self.turns(found.refs) if found else []

    def latest(self, count: int) -> list[Turn]:
        tables = (file.table().columns() for file in self.readable())
        dated = sorted(pair for table in tables for pair in zip(table.times, table.refs))
        return self.turns(list(dict.fromkeys(ref for _, ref in reversed(dated)))[:count])

    def all_turns(self) -> list[Turn]:
        return self._joined(
            self._attributed(file, (format.parse(span.data) for span in file.spans()))
            for file in self.readable()
        )

    def entries(self, refs: Iterable[str], kinds: Collection[str] = ()) -> Iterator[Iterator[Turn]]:
        """For each file, its entries under these refs."""
        wanted = set(refs)
        for file in self.readable():
            yield self._attributed(file, file.entries(file.table().rows_of(wanted), kinds))

    def sealed_turns(self, refs: Iterable[str]) -> list[Turn]:
        """Only what this machine logged, with the user's words as they were then."""
        key = machine_key()
        return self._joined(
            (entry for entry in entries if provenance.is_intact(entry, key))
            for entries in self.entries(refs)
        )

    def append(self, entries: Iterable[Turn]) -> set[str]:
        """Under the lock, add what the log lacks. Returns the refs of the turns that are new."""
        key = machine_key(create=True)
        new_refs, fresh = set(), []
        turns = join(entries)
        known = self._logged_events({turn.ref for turn in turns})
        for entry in turns:
            logged = known.get(entry.ref, [])
            events = _unseen(entry.events, logged)
            if events and (logged or any(event.kind not in MARKS for event in events)):
                fresh.append(provenance.with_seal(entry._replace(events=events), key))
                if not logged:
                    new_refs.add(entry.ref)
        if fresh:
            self.current.append(fresh)
        return new_refs

    def readable(self) -> list[LogFile]:
        """One bad file from a teammate must not take the user's own memory with it."""
        self.current.table()
        for file in self.own + self.team:
            try:
                file.table()
            except RecallError as error:
                self.problems.append(str(error))
                (self.own if file in self.own else self.team).remove(file)
        return self.own + self.team

    def strays(self) -> list[LogFile]:
        """Copies that an editor or a merge left, which are not read but must be forgotten too."""
        names = (n for n in self.store.names() if n.lower().lstrip(".#").startswith("history"))
        copies = (n for n in names if n != HISTORY and not _is_rotated(n))
        return [LogFile(self.store, n, read_only=True) for n in copies if self.store.is_regular(n)]

    def _logged_events(self, refs: set[str]) -> dict[str, list[Event]]:
        self.readable()
        logged: dict[str, list[Event]] = {}
        for file in self.own:
            for entry in file.entries([row for row in file.table().rows_of(refs) if row.whole]):
                logged.setdefault(entry.ref, []).extend(entry.events)
        return logged

    def _attributed(self, file: LogFile, entries: Iterable[Turn | None]) -> Iterator[Turn]:
        key, shared = machine_key(), file in self.team
        for entry in filter(None, entries):
            yield provenance.attributed(entry, key, self.store, shared=shared)

    def _joined(self, by_file: Iterable[Iterable[Turn]]) -> list[Turn]:
        """Forgotten turns stay out even if git brings them back, and none speaks for another."""
        exclusions = self._exclusions = self._exclusions or Exclusions(self.store)
        authors: dict[str, str] = {}
        return join(
            entry
            for entries in by_file
            for entry in entries
            if authors.setdefault(entry.ref, entry.author) == entry.author
            and not exclusions.is_forgotten(entry)
        )


def _is_rotated(name: str) -> bool:
    is_numbered = name.startswith(f"{HISTORY}.") and name.rpartition(".")[2].isdigit()
    return is_numbered or (name.startswith("history") and name.endswith(".md") and name != HISTORY)


def _sessions(tables: Iterable[Table]) -> list[Session]:
    found: dict[str, Session] = {}
    for table in tables:
        columns = table.columns()
        for name, lines in table.runs():
            earlier = found.get(name) or Session(name, "", (), (), by_person=False)
            found[name] = Session(
                id=name,
                latest=max(earlier.latest, *columns.times[lines]),
                branches=tuple(dict.fromkeys((*earlier.branches, *columns.branches[lines]))),
                refs=tuple(dict.fromkeys((*earlier.refs, *columns.refs[lines]))),
                by_person=earlier.by_person or By.PERSON in columns.prompters[lines],
            )
    return sorted(found.values(), key=lambda session: session.latest)


def _unseen(events: tuple[Event, ...], logged: list[Event]) -> tuple[Event, ...]:
    """A reply that came with a hook has no id, so it is matched by its text."""
    known = {(event.kind, event.id) for event in logged if event.id}
    replies = [event for event in logged if event.kind == Kind.REPLY]
    early = [f"\n{reply.text}\n" for reply in replies if not reply.id]
    unseen = []
    for event in events:
        if (event.kind, event.id) in known:
            continue
        if event.kind == Kind.REPLY:
            if any(f"\n{event.text}\n" in text for text in early):
                continue
            if not event.id and replies and f"\n{event.text}".endswith(f"\n{replies[-1].text}"):
                continue
            replies.append(event)
        unseen.append(event)
    return tuple(unseen)
