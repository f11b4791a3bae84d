"""One round of syncing. Every step may be cut short and run again."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from recall_memory.base import clock, files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.turn import Turn
from recall_memory.briefing import saved
from recall_memory.cli import erasing
from recall_memory.history import corrections, trace
from recall_memory.history.erasure import Erasure
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.log import Log
from recall_memory.history.sync import link as links
from recall_memory.history.sync import parcel as parcels
from recall_memory.history.sync import tallies, turns
from recall_memory.history.sync.link import Link
from recall_memory.history.sync.parcel import Parcel
from recall_memory.memory import checkpoint

_EVENT = "Sync"
_PATIENCE = 120


class Round(NamedTuple):
    link: Link
    peers: list[str]  # The other machines' files, like the next two.
    unreadable: list[str]
    holding_forgotten: list[str]
    taken_in: int  # Turns, like the next.
    erased: int
    is_memory_changed: bool  # Whether a note or a correction came or went.


@contextmanager
def alone(project: Project) -> Iterator[None]:
    """Keep other rounds waiting, and tell the doctor how this one ended."""
    store = project.store
    try:
        with files.locked(store.outside.path("sync.lock", create=True), _PATIENCE):
            yield
    except Exception as error:
        if links.load(store):
            trace.note_failure(project.root, store, _EVENT, trace.describe(error))
        raise
    trace.note_success(project.root, store, _EVENT)


def run(project: Project, link: Link) -> Round:
    """Call it inside `alone`."""
    link, store = _checked(project, link), project.store
    labels, newer = parcels.listing(link.folder)
    link = link._replace(label=links.with_kin(link.label, labels))
    versions = link.versions()
    readable = (name for name in versions if name in labels)
    whole = {name: parcel for name in readable if (parcel := parcels.read(link.path_of(name)))}
    peers = [name for name in versions if not parcels.is_same_file(name, link.file)]

    with store.lock():
        is_more_hidden = _take_exclusions(project, whole.values())
        before = tallies.standing(project)
        link = link._replace(tallies=tallies.merge(project, link.tallies, list(whole.values())))
        links.save(store, link)
        texts = tallies.standing(project)
        erased = _erase(project, anyway=is_more_hidden or bool(before.keys() - texts.keys()))
    taken_in = 0
    for name, parcel in whole.items():
        is_news = link.taken.get(name) != versions[name]
        taken_in += turns.take_in(project, parcel, is_own=name == link.file, is_news=is_news)

    entries = turns.outgoing(project, (whole[name] for name in peers if name in whole))
    sent = Parcel(Exclusions(store).portable(), link.tallies, texts, entries)
    parcels.write(link.path, link.label, sent)
    holding = [name for name, parcel in whole.items() if _holds_forgotten(project, link, parcel)]
    for copy in set(holding) - {link.file, *peers}:  # No machine would ever rewrite it.
        parcels.remove(link.path_of(copy))
    taken = {name: versions[name] for name in whole} | {link.file: files.version(link.path)}
    link = link._replace(taken=taken, synced=clock.now())
    links.save(store, link)
    if taken_in or before != texts:
        checkpoint.advance(project)  # Or the next start would have to.
        saved.refresh(project)

    if ahead := set(newer) & set(peers):
        raise RecallError(f"{min(ahead)} in {link.folder} is from a newer Recall. Update Recall.")
    unreadable = [name for name in peers if name not in whole]
    holding = [name for name in peers if name in holding]
    return Round(link, peers, unreadable, holding, taken_in, erased, before != texts)


def _checked(project: Project, link: Link) -> Link:
    """Return the link with the project's present label, if a round can be run on it."""
    if not project.config.capture_history:
        raise RecallError("capture_history is false here, so there is no log to sync.")
    if project.store.is_tracked or corrections.is_tracked(project.store):
        raise RecallError("git tracks Recall's files here. Untrack them, or sync through git.")
    if not os.path.isdir(link.folder):
        raise RecallError(f"The sync folder {link.folder} is gone. Mount it, or name another.")
    now, then = links.label_of(project), link.label
    if not now.commits:  # Git may only have failed this once.
        return link
    if then.commits and set(then.commits).isdisjoint(now.commits) and not links.is_alike(then, now):
        raise RecallError(
            "This is another repository than the one that was synced from here. "
            "Run `recall sync --stop`, and name the folder again if you want this one synced."
        )
    return link._replace(label=now._replace(kin=then.kin))


def _take_exclusions(project: Project, arrived: Iterable[Parcel]) -> bool:
    exclusions = Exclusions(project.store)
    known = len(exclusions.lines)
    for parcel in arrived:
        exclusions.add_missing(parcel.excluded)
    return len(exclusions.lines) > known


def _erase(project: Project, *, anyway: bool) -> int:
    """Erase what was forgotten elsewhere, and count the turns."""
    log, exclusions = Log(project.store), Exclusions(project.store)
    log.readable()
    heads = (Turn(row.ref, row.time, row.session, "") for file in log.own for row in file.rows())
    gone = list(filter(exclusions.is_forgotten, heads))
    refs, sessions = frozenset(turn.ref for turn in gone), frozenset(turn.session for turn in gone)
    if refs or anyway:
        erasing.erase(project, Erasure(refs, sessions, before=exclusions.before, by_text=True))
    return len(refs)


def _holds_forgotten(project: Project, link: Link, parcel: Parcel) -> bool:
    has_removed = not tallies.removed(link.tallies).isdisjoint(parcel.texts)
    return has_removed or bool(turns.forgotten(project, parcel))
