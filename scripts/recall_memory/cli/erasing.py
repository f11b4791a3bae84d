"""The list of all that `forget` erases from, and running it to its end."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import CONTEXT, INDEX
from recall_memory.briefing import saved
from recall_memory.history import erasure, forget, loss, personal, trace
from recall_memory.history.erasure import Erasure
from recall_memory.history.selection import Criteria, Indexed, Selection
from recall_memory.memory.checkpoint import Spare


def _from_digest(project: Project, plan: Erasure) -> None:
    """An edited digest only loses lines, like any other document."""
    if _has_made_digest(project):
        project.store.remove(CONTEXT)


def _from_index(project: Project, plan: Erasure) -> None:
    try:
        from recall_memory.search import erasing
    except ImportError:  # This Python lacks sqlite3, but another may have made an index.
        project.store.remove(INDEX)
    else:
        erasing.erase(project, plan)


# Each runs under the store's lock, once the exclusions are written, and may be run twice. What only
# deletes comes first, which makes room on a full disk. A new file in `.local/` needs no entry.
ERASERS: list[Callable[[Project, Erasure], None]] = [
    _from_digest,
    forget.from_derived_files,
    forget.from_session_folders,
    _from_index,
    forget.from_documents,
    forget.from_corrections,
    personal.erase,
    forget.from_logs,
    forget.from_backups,
    forget.from_cursors,
]


def select(project: Project, criteria: Criteria) -> Selection:
    try:
        from recall_memory.search import erasing
    except ImportError:
        return Selection(project, criteria, Indexed([], {}))
    return Selection(project, criteria, erasing.find(project, criteria))


def erase(project: Project, plan: Erasure, spare: Spare | None = None) -> None:
    """Carry out a plan, with any that was cut short. A `spare` predates its exclusions."""
    with project.store.lock():
        spare = spare or Spare(project.store)
        erasure.save(project.store, plan)
        try:
            finish(project, spare)
        except OSError as error:
            raise RecallError(
                f"Not all is erased yet. {trace.describe(error)} "
                "Then run this again, or start a session, which finishes it."
            ) from None


def finish(project: Project, spare: Spare | None = None) -> None:
    """Carry out the saved plan, if there is one, and make a saved digest anew."""
    with project.store.lock():
        plan = erasure.pending(project.store)
        if plan is None:
            return
        had_digest = _has_made_digest(project)
        forget.exclude(project, plan)
        for store in (project.store, *loss.former_stores(project.store)):
            place = copy(project)
            place.store = store
            for eraser in ERASERS:
                eraser(place, plan)
        erasure.mark_finished(project.store)
        if spare:
            spare.restore()
        if had_digest:
            saved.save(project)


def _has_made_digest(project: Project) -> bool:
    return project.store.is_regular(CONTEXT) and not saved.load(project).edited
