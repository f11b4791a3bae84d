"""Rewrites logged turns that an earlier version read wrongly or only in part.

Appending could add what was missed, but neither put it in its place nor take back words that
were never the user's. Refs stay, and so does whatever the transcript no longer shows.
"""

from __future__ import annotations

from collections.abc import Iterator, Set
from typing import NamedTuple

from recall_memory.base.project import Project
from recall_memory.base.seal import machine_key, machine_name
from recall_memory.base.turn import MARKS, PASTE_MARK, USERS_WORDS, Event, Kind, Turn, join
from recall_memory.harness.protocol import Source
from recall_memory.history import format, ledger, provenance
from recall_memory.history.condense import condensed
from recall_memory.history.copies import Copy
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log

_ONLY_FOR_SEARCH = frozenset({Kind.REASONING, Kind.CALL, Kind.SUBAGENT})
_IN_THE_USERS_ROLE = USERS_WORDS | {Kind.PASTED, Kind.SENT, Kind.PLAN, Kind.OUTPUT}


class Reading(NamedTuple):
    """One turn as its transcript reads today."""

    turn: Turn
    messages: Set[str]  # The records in the user's role, in all of the transcript.
    placed: Set[tuple[str, str]]  # The key of each event in all of the transcript.
    is_copy: bool


class Revision:
    """Gathers the turns that differ a transcript at a time, and then rewrites each file once."""

    def __init__(self, project: Project) -> None:
        self.project, self.key = project, machine_key(create=True)
        self.sessions = Log(project.store, read_only=True).session_ids()
        self.readings: dict[str, list[Reading]] = {}

    def compare(self, source: Source) -> None:
        if source.session not in self.sessions or source.subagent:
            return
        readings = {reading.turn.ref: reading for reading in self._read(source)}
        log = Log(self.project.store, read_only=True)
        for ref, entries in self._logged(log, readings.keys()).items():
            logged = join(entries)[0]
            if _substance(_revised(logged, readings[ref])) != _substance(logged):
                self.readings.setdefault(ref, []).append(readings[ref])

    def apply(self) -> int:
        """Rewrite the log, and count the turns that changed."""
        if not self.readings:
            return 0
        store = self.project.store
        with store.lock():
            log = Log(store)
            log.current.mend()
            revised = {}
            for ref, entries in self._logged(log, self.readings.keys()).items():
                turn = join(entries)[0]
                for reading in self.readings[ref]:
                    turn = _revised(turn, reading)
                revised[ref] = self._sealed(turn, entries)
            unwritten = {ref: turn for ref, turn in revised.items() if turn.events}
            gone = revised.keys() - unwritten.keys()
            for file in log.own:
                if file.table().rows_of(revised.keys()):
                    copy = Copy(store, file.name)
                    copy.replace(_rewritten(copy, revised.keys(), unwritten))
            if gone:
                ledger.rewrite(
                    store, [t for t in ledger.turns(store).values() if t.ref not in gone]
                )
        return len(revised)

    def _read(self, source: Source) -> list[Reading]:
        entries, copies = [], set()
        messages: set[str] = set()
        for entry in Gate(self.project).skipping(_ONLY_FOR_SEARCH).entries(source):
            messages.update(event.record for event in entry.of(*_IN_THE_USERS_ROLE))
            if entry.of(Kind.REPEATED):
                copies.add(entry.ref)
            entries.append(condensed(entry))
        turns = join(entries)
        placed = {_key(event) for turn in turns for event in turn.events}
        placed.update((Kind.REPLY, e.text) for turn in turns for e in turn.of(Kind.REPLY))
        return [Reading(turn, messages, placed, turn.ref in copies) for turn in turns]

    def _logged(self, log: Log, refs: Set[str]) -> dict[str, list[Turn]]:
        """Return the entries of those turns that are this user's, and as Recall wrote them."""
        found: dict[str, list[Turn]] = {}
        log.readable()
        for file in log.own:
            for entry in file.entries(file.table().rows_of(refs)):
                found.setdefault(entry.ref, []).append(entry)
        return {ref: entries for ref, entries in found.items() if all(map(self._is_ours, entries))}

    def _sealed(self, turn: Turn, entries: list[Turn]) -> Turn:
        """Vouch only for words that were vouched for before, or that the transcript shows."""
        intact = [entry for entry in entries if provenance.is_intact(entry, self.key)]
        sure = [*intact, *(reading.turn for reading in self.readings[turn.ref])]
        words = {event for each in sure for event in each.of(*USERS_WORDS)}
        is_proved = words.issuperset(turn.of(*USERS_WORDS))
        return provenance.with_seal(turn, self.key) if is_proved else turn

    def _is_ours(self, entry: Turn) -> bool:
        """A seal of this machine's that does not hold shows an edit by hand, which must stand."""
        if entry.seal.startswith(machine_name(self.key)):
            return provenance.is_intact(entry, self.key)
        return not provenance.attributed(entry, self.key, self.project.store, shared=False).author


def _revised(logged: Turn, reading: Reading) -> Turn:
    if reading.is_copy:
        return logged._replace(events=())
    known = {_key(event): event for event in logged.events}
    fresh = [event for event in reading.turn.events if event.kind not in MARKS]
    if not fresh:
        return logged
    events = [_updated(known.get(_key(event), event), event) for event in fresh]
    keys, at = [_key(event) for event in events], 0
    for event in logged.events:
        is_misread = event.kind in USERS_WORDS and event.record in reading.messages
        if _key(event) in keys:
            at = keys.index(_key(event)) + 1
        elif event.kind in MARKS or not (is_misread or _key(event) in reading.placed):
            events.insert(at, event)
            keys.insert(at, _key(event))
            at += 1
    return logged._replace(by=reading.turn.by, events=tuple(events))


def _updated(logged: Event, fresh: Event) -> Event:
    """Keep logged text where it is not in question, since it may have been redacted harder."""
    if logged.kind in USERS_WORDS:
        is_parted = len(fresh.text) < len(logged.text) or PASTE_MARK in fresh.text
        return fresh if is_parted or fresh.status != logged.status else logged
    detail = (logged.detail or fresh.detail) if fresh.detail else ""
    return logged._replace(status=fresh.status, detail=detail)


def _key(event: Event) -> tuple[str, str]:
    return event.kind, event.id or event.text


def _substance(turn: Turn) -> tuple[str, list[tuple[str, ...]]]:
    """A reply that came with a hook has another id than the transcript's, and is no different."""
    events = [(e.kind, e.text, e.detail, e.status) for e in turn.events if e.kind != Kind.REPLY]
    replies = "\n".join(event.text for event in turn.of(Kind.REPLY))
    return turn.by, sorted([*events, (Kind.REPLY, replies)])


def _rewritten(file: Copy, refs: Set[str], unwritten: dict[str, Turn]) -> Iterator[bytes]:
    """Put each revised turn in place of its first entry, and leave out its others."""
    is_replaced = False
    for data, entry in file.pieces():
        if entry is None:
            yield data.lstrip(b"\r\n") if is_replaced else data
        elif is_replaced := entry.ref in refs:
            yield format.render(unwritten.pop(entry.ref)) if entry.ref in unwritten else b""
        else:
            yield data
