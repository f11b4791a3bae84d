"""How many reminders were pushed into sessions."""

from collections.abc import Iterator

from recall_memory.base.project import Project
from recall_memory.base.store import SESSIONS
from recall_memory.base.text import counted
from recall_memory.cli.checks.finding import OK, Command, Finding
from recall_memory.harness.protocol import REMINDED
from recall_memory.history.trace import EVENTS


def reminders(project: Project, command: Command) -> Iterator[Finding]:
    store = project.store
    traces = (store.read(f"{folder}/{EVENTS}") for folder in store.folders(SESSIONS))
    counts = [trace.count(f'"outcome": "{REMINDED}"') for trace in traces]
    detail = f"{sum(counts):,} given in the {counted(len(counts), 'session')} on record"
    yield Finding("reminders", OK, detail if project.config.reminders else f"off; {detail}")
