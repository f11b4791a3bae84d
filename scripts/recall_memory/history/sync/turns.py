"""The log's entries on their way to another machine, and on their way in.

A machine sends only what it logged itself, so a turn has one copy in the folder. Its launch
folder travels as a path from the project's root.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from recall_memory.base import paths
from recall_memory.base.project import Project
from recall_memory.base.seal import machine_key
from recall_memory.base.turn import Turn
from recall_memory.history import format, ledger, provenance
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.gate import Gate, without_generated_titles
from recall_memory.history.log import Log
from recall_memory.history.sync.parcel import Parcel

SYNCED = "synced"  # An extra field of each entry that came from another machine.
_PROVED, _UNPROVED = "proved", "unproved"
_BATCH_ENTRIES = 200  # A hook may be waiting for the lock.


def outgoing(project: Project) -> dict[str, list[str]]:
    log, key = Log(project.store, read_only=True), machine_key()
    exclusions, roots = Exclusions(project.store), sorted(project.folders(), key=len, reverse=True)
    entries: dict[str, list[str]] = {_PROVED: [], _UNPROVED: []}
    log.readable()
    for file in log.own:
        for entry in file.entries([row for row in file.rows() if row.whole]):
            is_others = entry.author or provenance.is_sealed_elsewhere(entry, key)
            if is_others or SYNCED in dict(entry.extra) or exclusions.is_forgotten(entry):
                continue
            sent = entry._replace(folder=_from_root(entry.folder, roots), seal="")
            pile = _PROVED if provenance.is_intact(entry, key) else _UNPROVED
            entries[pile].append(format.render(sent).decode())
    return entries


def take_in(project: Project, parcel: Parcel, *, is_own: bool, is_news: bool) -> int:
    """Add what the log lacks, and count the new turns. Only news can add to a logged turn."""
    logged = set() if is_news else set(Log(project.store).timeline())
    retold = {head.session for head in forgotten(project, parcel)}
    new_refs: set[str] = set()
    for pile, texts in parcel.entries.items():
        wanted = (text for text in texts if (head := _head(text)) and head.ref not in logged)
        entries = [
            without_generated_titles(entry) if entry.session in retold else entry
            for entry in _arrived(project, wanted, is_own=is_own)
        ]
        for start in range(0, len(entries), _BATCH_ENTRIES):
            batch = entries[start : start + _BATCH_ENTRIES]
            new_refs |= _append(project, batch, is_proved=pile == _PROVED)
    return len(new_refs)


def forgotten(project: Project, parcel: Parcel) -> list[Turn]:
    """Return the heads of the entries that a file still holds, though they are forgotten."""
    exclusions = Exclusions(project.store)
    heads = (_head(text) for texts in parcel.entries.values() for text in texts)
    return [head for head in heads if head and exclusions.is_forgotten(head)]


def _arrived(project: Project, texts: Iterator[str], *, is_own: bool) -> Iterator[Turn]:
    gate = Gate(project)
    for entry in filter(None, (format.parse(text.encode()) for text in texts)):
        folder = os.path.normpath(os.path.join(project.root, entry.folder))
        extra = entry.extra if is_own else (*entry.extra, (SYNCED, "yes"))
        folder = folder if paths.is_within(folder, project.root) else project.root
        yield gate.cleaned(entry._replace(folder=folder, extra=extra))


def _append(project: Project, entries: Sequence[Turn], *, is_proved: bool) -> set[str]:
    store = project.store
    with store.lock():
        log, exclusions = Log(store), Exclusions(store)
        log.current.mend()
        kept = {entry.ref: entry for entry in entries if not exclusions.is_forgotten(entry)}
        new_refs = log.append((e for e in entries if e.ref in kept), sealed=is_proved)
        ledger.add(store, (kept[ref] for ref in new_refs))
    return new_refs


def _head(text: str) -> Turn | None:
    return format.parse_head(text.partition("\n")[0].encode())


def _from_root(folder: str, roots: Sequence[str]) -> str:
    root = next((root for root in roots if paths.is_within(folder, root)), "")
    return os.path.relpath(folder, root).replace(os.sep, "/") if root else "."
