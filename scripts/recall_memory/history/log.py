"""The whole log: `history.md`, its rotated files and the team's."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Set
from itertools import chain

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import machine_key
from recall_memory.base.store import HISTORY, TEAM, Store
from recall_memory.base.turn import FORMERLY, MARKS, USERS_WORDS, Event, Kind, Turn, join
from recall_memory.history import format, provenance
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.logfile import LogFile
from recall_memory.history.table import Row

_PARTED_OFF = (Kind.PASTED, Kind.SENT, Kind.PLAN)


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

    def rows(self) -> list[Row]:
        return [row for file in self.readable() for row in file.rows()]

    def session_ids(self) -> set[str]:
        return {row.session for row in self.rows()}

    def position(self) -> dict[str, str]:
        """Return a mark by which `refs_since` can later tell what was added."""
        return {file.name: file.table().position() for file in self.readable()}

    def refs_since(self, position: dict[str, str]) -> set[str] | None:
        """Return the turns that began or grew after `position`, or None if the log was changed."""
        if position.keys() != self.position().keys():
            return None
        refs: set[str] = set()
        for file in self.readable():
            added = file.table().since(position[file.name])
            if added is None:
                return None
            refs.update(row.ref for row in added)
        return refs

    def timeline(self, refs: Set[str] | None = None) -> dict[str, str]:
        """Return when each of these turns began, or every turn, oldest first."""
        began: dict[str, str] = {}
        for file in self.readable():
            for row in file.rows() if refs is None else file.table().rows_of(refs):
                began.setdefault(row.ref, row.time)
        return dict(sorted(began.items(), key=lambda pair: pair[1]))

    def turns(self, refs: Iterable[str], kinds: Collection[str] = ()) -> list[Turn]:
        """With `kinds`, only such events, which is quicker."""
        return self._joined(self.entries(refs, kinds))

    def holds(self, refs: Collection[str]) -> set[str]:
        """Those of `refs` that are logged under a session that is not excluded."""
        return {turn.ref for turn in self.turns(refs, MARKS)} if refs else set()

    def turns_of(self, session: str) -> list[Turn]:
        tables = (file.table() for file in self.readable())
        return self.turns(row.ref for table in tables for row in table.rows_of_session(session))

    def turns_after(self, time: str) -> list[Turn]:
        return self.turns(ref for ref, began in self.timeline().items() if began > time)

    def latest(self, count: int) -> list[Turn]:
        return self.turns(list(self.timeline())[-count:])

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

    def proved_turns(self, refs: Iterable[str]) -> list[Turn]:
        """Return these turns, each `proved` if this machine's seal vouches for the user's words."""
        key, entries = machine_key(), list(chain.from_iterable(self.entries(refs)))
        doubted = {
            entry.ref
            for entry in entries
            if entry.of(*USERS_WORDS) and not provenance.is_intact(entry, key)
        }
        return [
            turn._replace(proved=turn.ref not in doubted and not turn.author)
            for turn in self._joined([entries])
        ]

    def append(self, entries: Iterable[Turn], *, sealed: bool = True) -> set[str]:
        """Under the lock, add what the log lacks. Returns the refs of the turns that are new."""
        key = machine_key(create=True) if sealed else b""
        new_refs, fresh = set(), []
        turns = join(entries)
        former = {turn.ref: ref for turn in turns if (ref := dict(turn.extra).get(FORMERLY))}
        known = self._logged_events({*(turn.ref for turn in turns), *former.values()})
        for entry in turns:
            logged = known.get(entry.ref, [])
            misfiled = _misfiled(entry, known.get(former.get(entry.ref, ""), []))
            events = _unseen(entry.events, misfiled + logged)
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


def _misfiled(entry: Turn, earlier: list[Event]) -> list[Event]:
    """Return an earlier turn's events if release 0.1.0 put this one's work among them."""
    own = {(event.kind, event.id) for event in entry.events if event.id}
    return earlier if any((event.kind, event.id) in own for event in earlier) else []


def _unseen(events: tuple[Event, ...], logged: list[Event]) -> tuple[Event, ...]:
    """A reply that came with a hook has no id, so it is matched by its text."""
    known = {(event.kind, event.id) for event in logged if event.id}
    replies = [event for event in logged if event.kind == Kind.REPLY]
    early = [f"\n{reply.text}\n" for reply in replies if not reply.id]
    unseen = []
    for event in events:
        if (event.kind, event.id) in known:
            continue
        if event.kind in _PARTED_OFF and (Kind.PROMPT, event.record) in known:
            continue  # An earlier version logged the message whole. Only `import` can part it.
        if event.kind == Kind.REPLY:
            if any(f"\n{event.text}\n" in text for text in early):
                continue
            if not event.id and replies and f"\n{event.text}".endswith(f"\n{replies[-1].text}"):
                continue
            replies.append(event)
        unseen.append(event)
    return tuple(unseen)
