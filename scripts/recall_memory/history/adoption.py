"""Makes the turns and corrections that were sealed under another home this user's."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from recall_memory.base import files
from recall_memory.base.seal import machine_key, machine_name
from recall_memory.base.store import HISTORY, Store
from recall_memory.base.turn import Turn
from recall_memory.history import format, provenance
from recall_memory.history.log import Log

_SEALING_MACHINE = rb"(?m)^<!-- turn (?!.* author=).* seal=(\w+)\."
_GLANCE_BYTES = 32_000


def glance(store: Store) -> set[str]:
    """Name the other machines that sealed the log's first or last entries. It is quick."""
    if not store.is_regular(HISTORY):
        return set()
    with files.open_regular(store.path(HISTORY)) as file:
        ends = file.read(_GLANCE_BYTES)
        file.seek(max(os.fstat(file.fileno()).st_size - _GLANCE_BYTES, len(ends)))
        ends += file.read()
    ours = machine_name(machine_key())
    if ends.count(b" seal=") == ends.count(f" seal={ours}.".encode()) or store.is_tracked:
        return set()
    return {name.decode() for name in re.findall(_SEALING_MACHINE, ends)} - {ours}


def strangers(store: Store) -> list[Turn]:
    """Return the turns that adopting would change, as they would be then."""
    log, key = Log(store, read_only=True), machine_key()
    log.readable()
    heads = (format.parse_head(span.data) for file in log.own for span in file.spans())
    refs = {head.ref for head in heads if head and _is_adoptable(head, key)}
    return [turn._replace(author="", proved=True) for turn in log.turns(refs)]


def adopt_turns(store: Store) -> None:
    """Under the lock."""
    from recall_memory.history.copies import Copy  # A start only glances.

    def resealed(copy: Copy) -> Iterator[bytes]:
        for data, head in copy.pieces():
            if head and _is_adoptable(head, key) and (entry := format.parse(data)):
                seal = provenance.with_seal(entry, key).seal
                yield data.replace(f" seal={entry.seal}".encode(), f" seal={seal}".encode(), 1)
            else:
                yield data

    log, key = Log(store), machine_key(create=True)
    log.current.mend()
    log.readable()
    for file in log.own:
        if file.rows():
            copy = Copy(store, file.name)
            copy.replace(resealed(copy))


def _is_adoptable(head: Turn, key: bytes) -> bool:
    return not head.author and provenance.is_sealed_elsewhere(head, key)
