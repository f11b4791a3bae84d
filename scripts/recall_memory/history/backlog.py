"""Finds the transcripts with turns that no hook is going to log."""

import os
from collections.abc import Iterable, Iterator

from recall_memory.base.project import Project
from recall_memory.base.turn import Kind
from recall_memory.harness.protocol import Source
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.history.watchlist import watched_sources

_READ_AGAIN = 5  # The latest sessions, whose last turns may have waited when `.local/` was deleted.


def unlogged(project: Project, newest_first: Iterable[Source]) -> Iterator[Source]:
    """Yield those that only `import` would log. A session of nothing but commands has no turns."""
    gate, log = Gate(project, logged_only=True), Log(project.store, read_only=True)
    logged = log.session_ids()
    settled = {*gate.exclusions.sessions, *(source.session for source in watched_sources(project))}
    for place, source in enumerate(source for source in newest_first if not source.subagent):
        is_file = os.path.isabs(source.path)  # Reading any other starts its harness.
        if source.session in settled:
            continue
        if source.session not in logged:
            if not is_file or any(gate.entries(source)):
                yield source
        elif is_file and place < _READ_AGAIN:
            refs = {entry.ref for entry in gate.entries(source) if entry.of(Kind.PROMPT)}
            if refs - log.timeline(refs).keys():
                yield source
