"""The harness's compaction summaries."""

import json
from collections import deque

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import CONTEXT, FORK_MARKER, STATE_FILE, SUMMARIES, session_folder
from recall_memory.base.text import shortened
from recall_memory.briefing.saved import BANNER
from recall_memory.harness.protocol import Source
from recall_memory.history.gate import Gate

MAX_SUMMARY_CHARS = 50_000
_HEADING = "\n\n## The harness's summary\n"


def keep(project: Project, source: Source, summary: str, trigger: str) -> bool:
    """Store a summary, unless it may retell what was paused, forgotten or marked private."""
    store, folder = project.store, session_folder(source.session)
    with store.lock():
        gate = Gate(project, logged_only=True)
        deque(gate.read(source), maxlen=0)
        is_fork = store.exists(f"{folder}/{FORK_MARKER}")
        if gate.withheld or gate.masked or (gate.exclusions and is_fork):
            return False
        inner = summary.rpartition("<summary>")[2].partition("</summary>")[0]
        text = shortened(gate.clean(inner).strip(), MAX_SUMMARY_CHARS)
        record = {"time": clock.now(), "trigger": trigger, "summary": text}
        store.append_line(f"{folder}/{SUMMARIES}", json.dumps(record, ensure_ascii=False))
        brief = store.read(f"{folder}/{CONTEXT}").partition(_HEADING)[0] or BANNER
        store.write(f"{folder}/{CONTEXT}", f"{brief.rstrip()}{_HEADING}{text}\n")
    return True


def kept(project: Project, session: str) -> list[str]:
    try:
        lines = project.store.read(f"{session_folder(session)}/{SUMMARIES}", STATE_FILE).split("\n")
    except (OSError, RecallError):
        return []
    gate, texts = Gate(project), []
    for line in filter(None, lines):
        try:
            texts.append(gate.clean(str(json.loads(line)["summary"])))
        except (ValueError, LookupError, TypeError, RecursionError):
            continue
    return texts
