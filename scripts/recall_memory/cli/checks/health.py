"""Checks that the settings, the store, the harnesses and the index work."""

import os
from collections.abc import Iterator

from recall_memory import harness
from recall_memory.base import clock, files
from recall_memory.base.config import Config
from recall_memory.base.project import Project
from recall_memory.base.store import CONTEXT, HISTORY, LOCAL, NOTES, PAGE
from recall_memory.briefing.todo import TODO
from recall_memory.cli.checks.finding import NOTE, OK, PROBLEM, Command, Finding
from recall_memory.history import trace


def settings(project: Project, command: Command) -> Iterator[Finding]:
    yield Finding("project", OK, project.root)
    for key in Config._fields:
        value, origin = getattr(project.config, key), project.settings.origins.get(key, "default")
        shown = str(value).lower() if isinstance(value, bool) else value
        yield Finding("setting", OK, f"{key} = {shown} ({origin})")
    for key in project.settings.unknown:
        yield Finding("setting", PROBLEM, f"{key!r} is no setting", "Remove it, or update Recall.")
    if not project.config.capture_history:
        yield Finding("capture", NOTE, "off, by capture_history", "Set it to true for a log.")
        if project.store.exists(PAGE):
            remedy = f"Delete {project.store.path(PAGE)}, or start a session, which does."
            yield Finding("capture", NOTE, "an earlier view.html holds conversations", remedy)


def store(project: Project, command: Command) -> Iterator[Finding]:
    """Tries a write, since permissions alone tell nothing of a full disk."""
    paths = (project.store.path(LOCAL), project.store.folder, project.root)
    folder = next(path for path in paths if os.path.isdir(path) and not os.path.islink(path))
    if project.config.capture_history:
        probe = os.path.join(folder, f".recall-probe-{os.getpid()}")
        try:
            files.replace(probe, [b"probe"])
        finally:
            files.remove(probe)
        yield Finding("store", OK, f"{project.store.folder} can be written")
    if project.store.exists(HISTORY) and project.store.is_seen_by_git():
        remedy = (
            "Unless you meant that, put `*` in its folder's .gitignore, `git rm --cached` it, "
            f"and use {command('share')}."
        )
        yield Finding("store", NOTE, "git sees history.md", remedy)
    project.store.names(LOCAL)
    for name in (CONTEXT, NOTES, TODO):
        project.store.read(name)


def additions(project: Project, command: Command) -> Iterator[Finding]:
    """A harness that was never used on this machine is not worth a line."""
    for name, installer in harness.installers().items():
        health = installer.health(project)
        if health and health.is_broken:
            yield Finding(name, PROBLEM, health.detail, health.remedy)
        elif health:
            yield Finding(name, NOTE if health.remedy else OK, health.detail, health.remedy)
        elif os.path.isdir(harness.reader(name).home()):
            yield Finding(name, NOTE, "not set up", f"`recall install --{name}` adds it.")


def index(project: Project, command: Command) -> Iterator[Finding]:
    from recall_memory.search import storage  # Needs sqlite3, which a Python can lack.
    from recall_memory.search.index import Index

    if not storage.is_stored(project):
        yield Finding("index", OK, "ephemeral: built in memory for each search")
    elif size := files.version(project.store.path(storage.file_name(project))).partition(":")[0]:
        yield Finding("index", OK, f"{int(size) / 1e6:.1f} MB, brought up to date by each search")
    else:
        yield Finding("index", OK, "none yet: the first search builds it")
    Index(":memory:").db.close()  # Raises if this Python has no FTS5.


def errors(project: Project, command: Command) -> Iterator[Finding]:
    failures = trace.unresolved(project.root, project.store)
    for failure in {(f["event"], f["error"]): f for f in failures}.values():
        detail = f"{failure['event']} failed {clock.age(failure['time'])}"
        yield Finding("errors", PROBLEM, detail, failure["error"])
    if not failures:
        yield Finding("errors", OK, "none outstanding")
