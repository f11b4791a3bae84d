"""Merges notes and corrections, which can be added and removed on any machine.

Each has a tally, which goes up by one whenever it comes or goes, so an odd one means that it
stands. The highest tally wins, whatever the clocks say and in whatever order the files arrive.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping, Sequence

from recall_memory.base import checkout
from recall_memory.base.project import Project
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import NOTES, Store
from recall_memory.history import corrections, notes
from recall_memory.history.corrections import Correction
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.gate import Gate
from recall_memory.history.sync.parcel import Parcel

_SYNCED = ".synced"  # Without it the store is new, and what it lacks was lost and not removed.
_NOTE, _CORRECTION = "note ", "correction "


def merge(project: Project, last: Mapping[str, int], parcels: Sequence[Parcel]) -> dict[str, int]:
    """Under the lock, bring the store up to date, and return the new tallies."""
    store, here = project.store, standing(project)
    tallies, unusable = dict(last), _unusable(project)
    if store.exists(_SYNCED):
        for mark in (tallies.keys() - unusable) | here.keys():
            tallies[mark] = tallies.get(mark, 0) + (_stands(tallies, mark) != (mark in here))
    else:
        tallies = {**dict.fromkeys(here, 1), **tallies}
    offered: dict[str, str] = {}
    for parcel in parcels:
        offered |= parcel.texts
        for mark, tally in parcel.tallies.items():
            tallies[mark] = max(tallies.get(mark, 0), tally)
    gone = [text for mark, text in here.items() if not _stands(tallies, mark)]
    new = [text for mark, text in offered.items() if _stands(tallies, mark) and mark not in here]
    _change_notes(project, _of_kind(_NOTE, gone), _of_kind(_NOTE, new))
    _change_corrections(store, _of_kind(_CORRECTION, gone), _of_kind(_CORRECTION, new))
    store.write(_SYNCED, "")
    # What could not be taken in must not pass for removed the next time.
    here = standing(project)
    return {mark: n for mark, n in tallies.items() if mark in here or not _stands(tallies, mark)}


def standing(project: Project) -> dict[str, str]:
    """Return the user's notes and corrections, by their hashes."""
    store = project.store
    pinned = [] if checkout.tracks(store.path(NOTES)) else _notes(project)
    return _by_mark(pinned, corrections.load(store))


def removed(tallies: Mapping[str, int]) -> set[str]:
    return {mark for mark in tallies if not _stands(tallies, mark)}


def _unusable(project: Project) -> set[str]:
    """Mark what was not removed, though it does not count: git tracks it, or its key is lost."""
    store = project.store
    tracked = _notes(project) if checkout.tracks(store.path(NOTES)) else []
    return set(_by_mark(tracked, corrections.sealed_elsewhere(store)))


def _by_mark(pinned: Iterable[str], made: Iterable[Correction]) -> dict[str, str]:
    texts = [*(_NOTE + note for note in pinned), *(_CORRECTION + _written(one) for one in made)]
    return {fingerprint(text): text for text in texts}


def _notes(project: Project) -> list[str]:
    return notes.items(_cleaner(project)(project.store.read(NOTES)))


def _cleaner(project: Project) -> Callable[[str], str]:
    """Redact whatever the settings say, since a note must read the same on every machine."""
    gate = Gate(project)
    gate.redacts = True
    return gate.clean


def _stands(tallies: Mapping[str, int], mark: str) -> bool:
    return tallies.get(mark, 0) % 2 == 1


def _of_kind(kind: str, texts: Sequence[str]) -> list[str]:
    return [text.removeprefix(kind) for text in texts if text.startswith(kind)]


def _change_notes(project: Project, gone: Sequence[str], new: Sequence[str]) -> None:
    store, clean = project.store, _cleaner(project)
    if (gone or new) and not checkout.tracks(store.path(NOTES)):
        lines = store.read(NOTES).splitlines()
        kept = [line for line in lines if set(gone).isdisjoint(notes.items(clean(line)))]
        added = [line for note in new if (line := f"- {clean(note)}") not in kept]
        store.write(NOTES, "\n".join([*kept, *added, ""]))


def _change_corrections(store: Store, gone: Sequence[str], new: Sequence[str]) -> None:
    if gone:
        corrections.remove(store, lambda made: _written(made) in gone)
    exclusions = Exclusions(store)
    arrived = (corrections.from_fields(json.loads(text)) for text in new)
    if kept := [made for made in arrived if not made.is_forgotten(exclusions)]:
        corrections.append(store, kept)


def _written(made: Correction) -> str:
    return json.dumps({name: value for name, value in made._asdict().items() if value})
