"""Which of the project's transcripts hold more than the index does."""

from contextlib import suppress
from typing import NamedTuple

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.harness.protocol import Source
from recall_memory.history.sources import Sources, key, launch_folder
from recall_memory.history.trace import describe
from recall_memory.search.index import Index


class Transcript(NamedTuple):
    source: Source
    id: int = 0  # In the index; 0 if it is new there.
    folder: str = ""
    version: str = ""
    cursor: str = "{}"  # As JSON.


class Survey:
    """Compares the transcripts with the index. Paths never come from the index itself."""

    def __init__(self, project: Project, index: Index) -> None:
        self.unread: list[Transcript] = []
        self.foreign: list[Transcript] = []  # Another project's, in a folder with a name like ours.
        self._sources = Sources(project, index.state("folder gone", {}))
        unlisted = self._sources.unlisted
        self.problems = [
            f"The sessions of {n} could not be listed: {e}" for n, e in unlisted.items()
        ]
        self.lost: list[int] = []  # The ids of those that have expired, or are ours no longer.
        known = {}
        query = "SELECT harness, session, path, id, folder, version, cursor FROM sources"
        for name, session, path, *stored in index.db.execute(query):
            known[name, session, path] = Transcript(Source(name, session, path), *stored)
        for source in self._sources.candidates:
            try:
                self._sort(known.pop(key(source), Transcript(source))._replace(source=source))
            except (OSError, RecallError) as error:
                self.problems.append(unreadable(source, error))
        self.lost += [old.id for old in known.values() if old.source.harness not in unlisted]

    def _sort(self, known: Transcript) -> None:
        source, folder = known.source, known.folder
        version = harness.reader(source.harness).version(source)
        foreign_version = f"not ours at {version}"  # Never equal to a version that was read.
        if version and known.version not in (version, foreign_version):
            folder = launch_folder(source)
        if version and self._sources.is_ours(source, folder):
            if version != known.version:
                self.unread.append(known._replace(folder=folder, version=version))
        elif known.version != foreign_version:
            if known.id:
                self.lost.append(known.id)
            if version:
                self.foreign.append(Transcript(source, folder=folder, version=foreign_version))


def unreadable(source: Source, error: Exception) -> str:
    return f"Session {source.session} ({source.harness}) could not be read: {describe(error)}"


def newest_first(unread: list[Transcript], current: str) -> list[Transcript]:
    """Sorts transcripts with the running session first, and subagents after their session."""
    changed: dict[str, float] = {current: float("inf")}
    for source, *_ in unread:
        with suppress(OSError, RecallError):  # Reading it will tell.
            modified = harness.reader(source.harness).modified(source)
            changed[source.session] = max(changed.get(source.session, 0), modified)
    return sorted(unread, key=lambda u: (-changed.get(u.source.session, 0), u.source.subagent))
