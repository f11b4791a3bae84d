"""A session's backup: all of its conversation that passed the gate, tool output included."""

import zlib
from collections.abc import Iterable, Iterator

from recall_memory.base import files
from recall_memory.base.project import Project
from recall_memory.base.store import SESSIONS, Store, session_folder
from recall_memory.base.turn import Turn
from recall_memory.harness import backup
from recall_memory.harness.protocol import Source
from recall_memory.history.gate import Gate

FOLDER = "transcript_backups"
_GZIP_FRAMING = 16 + zlib.MAX_WBITS


def extend(project: Project, source: Source) -> None:
    """Add a gzip member with what came since the last backup."""
    store, folder = project.store, session_folder(source.session)
    with store.lock():
        path = store.path(f"{folder}/{FOLDER}/transcript.jsonl.gz", create=True)
        state = store.load(f"{folder}/backup-cursor")
        is_known = state.get("version") == files.version(path)
        cursors = state["cursors"] if is_known else {}

        def new_entries() -> Iterator[Turn]:
            for entry, cursor in Gate(project).read(source, cursors.get(source.path)):
                cursors[source.path] = cursor
                yield entry

        def content() -> Iterator[bytes]:
            if is_known:
                with files.open_regular(path) as earlier:
                    yield from earlier
            yield from packed(new_entries())

        files.replace(path, content())
        store.save(f"{folder}/backup-cursor", {"version": files.version(path), "cursors": cursors})


def all_in(store: Store) -> list[str]:
    names = []
    for folder in store.folders(SESSIONS):
        names += store.names(f"{folder}/{FOLDER}")
    return [store.path(name) for name in names if name.endswith(".gz")]


def packed(entries: Iterable[Turn]) -> Iterator[bytes]:
    compressor = zlib.compressobj(3, wbits=_GZIP_FRAMING)
    for entry in entries:
        if entry.events:
            yield compressor.compress(backup.line(entry))
    yield compressor.flush()
