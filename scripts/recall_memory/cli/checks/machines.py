"""Whether memory has come along from the user's other machines."""

from collections.abc import Iterator

from recall_memory.base import clock
from recall_memory.base.project import Project
from recall_memory.base.text import counted
from recall_memory.cli.checks.finding import OK, PROBLEM, Command, Finding
from recall_memory.history import adoption
from recall_memory.history.sync import link as links


def other_home(project: Project, command: Command) -> Iterator[Finding]:
    turns = [] if project.store.is_tracked else adoption.strangers(project.store)
    if turns:
        detail = f"{counted(len(turns), 'turn')} logged under another home, whose rules do not bind"
        yield Finding("owner", PROBLEM, detail, f"If they are yours, see {command('adopt')}.")


def sync(project: Project, command: Command) -> Iterator[Finding]:
    """A failed round is reported with the other errors."""
    if link := links.load(project.store):
        last = f"last {clock.age(link.synced)}" if link.synced else "never finished"
        yield Finding("sync", OK, f"through {link.folder}, {last}")
