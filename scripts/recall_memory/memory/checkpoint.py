"""The fold's saved result, which spares replaying the log. Deleting it changes no answer.

A turn can arrive late or grow, as when two sessions overlap. The fold cannot take a turn back, so
an earlier copy of the checkpoint is kept a few turns behind, and it resumes from there.
"""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from contextlib import suppress

from recall_memory.base import installation
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import CHECKPOINTS, Store
from recall_memory.base.turn import Turn
from recall_memory.history import corrections, personal
from recall_memory.history.exclusions import Exclusions
from recall_memory.history.log import Log
from recall_memory.memory import corrected, deletions, lesson_file
from recall_memory.memory.fold import fold_in, folded
from recall_memory.memory.state import Memory

HOOK_PATIENCE = 10.0  # Seconds, well within what a harness allows a start.
_LATEST, _EARLIER = CHECKPOINTS
_LEAST_LAG, _MOST_LAG = 40, 200  # How many turns the earlier copy is behind.
_BATCH_TURNS = 400


def recalled(project: Project, patience: float = math.inf, *, read_only: bool = False) -> Memory:
    """Return what the log gives to remember, as the user has corrected it.

    If a replay takes longer than `patience` seconds, the next call carries it on. This one then
    answers from the latest turns alone, since the half-replayed past may no longer be true.
    """
    checkpoint = _advanced(project, patience, read_only=read_only)
    memory = checkpoint.memory
    if checkpoint.pending:
        latest = checkpoint.log.proved_turns(checkpoint.pending[-_BATCH_TURNS:])
        memory = folded(latest, checkpoint.corrections)
    corrected.apply_until(memory, checkpoint.corrections, corrected.END_OF_TIME)
    for correction in deletions.take_in(project, memory, read_only=read_only):
        corrected.apply(memory, correction)
    with suppress(OSError, RecallError):  # The doctor names a file that cannot be read.
        for rule in personal.load():
            corrected.add_personal(memory, rule)
    return memory


def of_turns(project: Project, turns: Sequence[Turn]) -> Memory:
    """Return what these turns alone give to remember, as the user has corrected it."""
    refs = {turn.ref for turn in turns}
    return folded(turns, [made for made in corrections.load(project.store) if made.ref in refs])


def advance(project: Project, patience: float = math.inf) -> bool:
    """Fold in what is new, for about `patience` seconds at most. Say whether all of it is in."""
    return not _advanced(project, patience).pending


class _Checkpoint:
    """A fold of the log that can stop, be saved and go on."""

    def __init__(self, log: Log, basis: str) -> None:
        self.log, self.basis = log, basis
        self.corrections_version = corrections.version(log.store)
        self.corrections = corrections.load(log.store)
        self.memory = Memory()
        self.through = ""  # When the last turn that was folded in began.
        self.lag = 0  # Turns folded in since the earlier copy was saved.
        self.pending: list[str] = []  # The refs still to fold in, oldest first.
        self.began: dict[str, str] = {}

    def resume(self, name: str) -> bool:
        """Take up a saved checkpoint, unless the log has changed in what that had covered."""
        try:
            saved = self.log.store.load(name)
        except (OSError, RecallError):
            return False
        added = self.log.refs_since(saved["position"]) if saved.get("basis") == self.basis else None
        if added is None or saved["corrections"] != self._corrections_before(saved["through"]):
            return False
        began = self.log.timeline({*saved["pending"], *added})
        is_late = any(began[ref] <= saved["through"] for ref in added)
        if is_late or (name == _LATEST and added and saved["lag"] + len(began) > _MOST_LAG):
            return False
        self.memory = Memory.from_json(saved["memory"])
        self.through, self.lag = saved["through"], saved["lag"]
        self.began, self.pending = began, list(began)
        return True

    def restart(self) -> None:
        self.began = self.log.timeline()
        self.pending = list(self.began)

    def fold(self, leaving: int, deadline: float) -> None:
        """Fold in all but the last `leaving` turns, or as many as there is time for."""
        while len(self.pending) > leaving and time.monotonic() < deadline:
            batch = self.pending[: min(len(self.pending) - leaving, _BATCH_TURNS)]
            turns = {turn.ref: turn for turn in self.log.proved_turns(batch)}
            for done, ref in enumerate(batch, 1):  # noqa: B007
                corrected.apply_until(self.memory, self.corrections, self.began[ref])
                if ref in turns:
                    fold_in(self.memory, turns[ref])
                if time.monotonic() >= deadline:
                    break
            self.through, self.lag = self.began[batch[done - 1]], self.lag + done
            del self.pending[:done]

    def save(self, name: str) -> None:
        """The lock and the second look keep it from bringing back what `forget` just erased."""
        store, position = self.log.store, self.log.position()
        if self.log.current.read_only or not self.began:
            return
        state = {"basis": self.basis, "position": position, "pending": self.pending}
        state["corrections"] = self._corrections_before(self.through)
        progress = {"through": self.through, "lag": self.lag, "memory": self.memory.as_json()}
        # A busy store or a full disk only costs the next call time.
        with suppress(OSError, RecallError), store.lock(patience=0.1):
            found = (_basis(store), corrections.version(store))
            is_same = found == (self.basis, self.corrections_version)
            if is_same and Log(store).refs_since(position) is not None:
                store.save(name, {**state, **progress})

    def _corrections_before(self, time: str) -> str:
        return fingerprint(repr([tuple(made) for made in self.corrections if made.time < time]))


class Spare:
    """Carries the checkpoints over an erasure, if it takes nothing that they have folded in."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.copies = {}
        with suppress(OSError, RecallError):  # Nothing may stand in an erasure's way.
            log, basis = Log(store, read_only=True), _basis(store)
            for name in CHECKPOINTS:
                if _Checkpoint(log, basis).resume(name):
                    saved = store.load(name)
                    self.copies[name] = saved, _covered(log, saved["through"])

    def restore(self) -> None:
        """Under the lock, once the erasure is done."""
        with suppress(OSError, RecallError):
            log = Log(self.store)
            for name, (saved, covered) in self.copies.items():
                through, waiting = saved["through"], set(saved["pending"])
                if _covered(log, through) == covered:
                    began = log.timeline()
                    pending = [ref for ref in began if began[ref] > through or ref in waiting]
                    now = {"basis": _basis(self.store), "position": log.position()}
                    self.store.save(name, {**saved, **now, "pending": pending})


def _covered(log: Log, through: str) -> list[object]:
    """Describe the entries and the corrections that a fold up to this time was made from."""
    hidden = Exclusions(log.store)
    entries = [
        (row.ref, row.size, hidden.is_forgotten(Turn(row.ref, row.time, row.session, "")))
        for row in log.rows()
        if row.time <= through
    ]
    return [*entries, *(made for made in corrections.load(log.store) if made.time < through)]


def _advanced(project: Project, patience: float, *, read_only: bool = False) -> _Checkpoint:
    deadline, store = time.monotonic() + patience, project.store
    log = Log(store, read_only=read_only or not project.config.capture_history)
    lessons_name = lesson_file.current_name(store)
    checkpoint = _Checkpoint(log, _basis(store))
    if not checkpoint.resume(_LATEST):
        if not checkpoint.resume(_EARLIER):
            checkpoint.restart()
        checkpoint.fold(_LEAST_LAG, deadline)
        checkpoint.lag = 0
        checkpoint.save(_EARLIER)
    checkpoint.fold(0, deadline)
    if not checkpoint.pending:
        checkpoint.save(_LATEST)
        corrected.apply_until(checkpoint.memory, checkpoint.corrections, corrected.END_OF_TIME)
        lesson_file.keep(log, lessons_name, checkpoint.memory.items, is_new=bool(checkpoint.began))
    return checkpoint


def _basis(store: Store) -> str:
    """Fingerprint all that the fold depends on besides the log's turns: its code, and what is
    forgotten. The user's key is covered too, because saved state is sealed with it.
    """
    code = installation.code_version("language", "memory")
    hidden = Exclusions(store)
    forgotten = [sorted(hidden.refs), sorted(hidden.sessions.items()), hidden.before]
    return fingerprint(repr([code, forgotten, store.is_tracked]))
