"""The log's entries on their way to another machine, and on their way in.

A machine sends what it logged itself, and passes on the turns of one whose file is gone. A turn's
launch folder travels as a path from the project's root, and in full in the field `synced`.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

from recall_memory.base import paths
from recall_memory.base.project import Project
from recall_memory.base.seal import machine_key
from recall_memory.base.turn import SYNCED, Turn
from recall_memory.history import format, ledger, provenance
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.gate import Gate, without_generated_titles
from recall_memory.history.log import Log
from recall_memory.history.sync.parcel import Entry, Parcel

_BATCH_ENTRIES = 200  # A hook may be waiting for the lock.


def outgoing(project: Project, peers: Iterable[Parcel]) -> list[Entry]:
    log, key = Log(project.store, read_only=True), machine_key()
    exclusions, roots = Exclusions(project.store), sorted(project.folders(), key=len, reverse=True)
    offered = {_head(it).ref for peer in peers for it in peer.entries if not it.passed_on}
    sent = []
    log.readable()
    for file in log.own:
        for entry in file.entries([row for row in file.rows() if row.whole]):
            is_others = entry.author or provenance.is_sealed_elsewhere(entry, key)
            passed_on = SYNCED in dict(entry.extra)
            if is_others or exclusions.is_forgotten(entry) or (passed_on and entry.ref in offered):
                continue
            text = format.render(_portable(entry, roots)).decode()
            sent.append(Entry(text, provenance.is_intact(entry, key), passed_on))
    return sent


def take_in(project: Project, parcel: Parcel, *, is_own: bool, is_news: bool) -> int:
    """Add what the log lacks, and count the new turns. Only news can add to a logged turn."""
    logged = set() if is_news else set(Log(project.store).timeline())
    retold = {head.session for head in forgotten(project, parcel)}
    wanted = [entry for entry in parcel.entries if _head(entry).ref not in logged]
    new_refs: set[str] = set()
    for is_proved in (True, False):
        alike = (entry for entry in wanted if entry.proved == is_proved)
        turns = [
            without_generated_titles(turn) if turn.session in retold else turn
            for turn in _arrived(project, alike, is_own=is_own)
        ]
        for start in range(0, len(turns), _BATCH_ENTRIES):
            new_refs |= _append(project, turns[start : start + _BATCH_ENTRIES], is_proved=is_proved)
    return len(new_refs)


def forgotten(project: Project, parcel: Parcel) -> list[Turn]:
    """Return the heads of the entries that a file still holds, though they are forgotten."""
    return list(filter(Exclusions(project.store).is_forgotten, map(_head, parcel.entries)))


def _portable(entry: Turn, roots: Sequence[str]) -> Turn:
    root = next((root for root in roots if paths.is_within(entry.folder, root)), "")
    folder = os.path.relpath(entry.folder, root).replace(os.sep, "/") if root else "."
    extra = {SYNCED: entry.folder or ".", **dict(entry.extra)}
    return entry._replace(folder=folder, seal="", extra=tuple(extra.items()))


def _arrived(project: Project, entries: Iterable[Entry], *, is_own: bool) -> Iterator[Turn]:
    gate = Gate(project)
    for entry in entries:
        if turn := format.parse(entry.text.encode()):
            folder = os.path.normpath(os.path.join(project.root, turn.folder))
            if not paths.is_within(folder, project.root):
                folder = project.root
            extra = dict(turn.extra)
            if is_own and not entry.passed_on:  # The store was lost, and this restores it.
                folder = extra.pop(SYNCED, folder)
            yield gate.cleaned(turn._replace(folder=folder, extra=tuple(extra.items())))


def _append(project: Project, entries: Sequence[Turn], *, is_proved: bool) -> set[str]:
    store = project.store
    with store.lock():
        log, exclusions = Log(store), Exclusions(store)
        log.current.mend()
        kept = {entry.ref: entry for entry in entries if not exclusions.is_forgotten(entry)}
        new_refs = log.append((e for e in entries if e.ref in kept), sealed=is_proved)
        ledger.add(store, (kept[ref] for ref in new_refs))
    return new_refs


def _head(entry: Entry) -> Turn:
    """A damaged entry has an empty head."""
    return format.parse_head(entry.text.partition("\n")[0].encode()) or Turn("", "~", "", "")
