"""A small copy of the lessons that stand, so that a hook need not load the checkpoint.

Its name changes with every correction and every `forget`, so an outdated copy is never found.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from recall_memory import __version__
from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import LOCAL, Store
from recall_memory.history import corrections
from recall_memory.history.exclusions import EXCLUDED
from recall_memory.history.log import Log
from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.lessons import Lesson, Way
from recall_memory.memory.recognition import Known

_FOLDER = f"{LOCAL}/lessons"


def current_name(store: Store) -> str:
    versions = [__version__, corrections.version(store), files.version(store.path(EXCLUDED))]
    return f"{_FOLDER}/{fingerprint(repr(versions))}.json"


def keep(log: Log, name: str, items: Mapping[str, Item], *, is_new: bool) -> None:
    """Save the lessons among `items`. `name` is what `current_name` gave before they were found."""
    store = log.store
    with suppress(OSError, RecallError):  # That only costs a later hook time.
        if log.current.read_only or not store.exists(LOCAL) or (store.exists(name) and not is_new):
            return
        lessons = copies(items)
        with store.lock(patience=0.1):
            if name == current_name(store):
                for outdated in set(store.names(_FOLDER)) - {name}:
                    store.remove(outdated)
                store.save(name, {"position": log.position(), "lessons": lessons})


def load(store: Store) -> dict[str, Any]:
    """Return the lessons, weightiest first, and the log's position. Return {} if there is none."""
    return store.load(current_name(store))


def discard(store: Store) -> None:
    store.remove(_FOLDER)


def copies(items: Mapping[str, Item]) -> list[Known]:
    lessons = [item for item in items.values() if item.kind == ItemKind.LESSON and item.stands]
    lessons.sort(key=lambda item: (item.confirmed, item.weight, item.time), reverse=True)
    return [_copy(item) for item in lessons if item.details]


def _copy(item: Item) -> Known:
    lesson = Lesson(**item.details)
    is_one_step = lesson.way == Way.STEP and len(lesson.working) == 1 and not item.written
    return Known(
        account=item.text if item.written else lesson.account,
        reason="" if item.written else lesson.reason,
        words=lesson.words,
        needs=lesson.needs,
        shape=lesson.shape,
        shape_needs=lesson.shape_needs,
        action=lesson.action,
        marks=lesson.marks if lesson.way == Way.COMMAND else [],
        step=" ".join(lesson.working[0].split()[:2]) if is_one_step else "",
        is_warning=lesson.is_warning,
        recurs=lesson.recurs,
        ref=item.ref,
        time=item.time,
    )
