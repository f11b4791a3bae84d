"""What `recall doctor` looks at. No finding holds conversation text."""

import os
import platform
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from recall_memory import __version__, harness
from recall_memory.base import clock, files
from recall_memory.base.config import Config
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import CONTEXT, HISTORY, LOCAL, NOTES
from recall_memory.base.text import counted
from recall_memory.briefing.todo import TODO
from recall_memory.history import capture, trace
from recall_memory.history.exclusions import EXCLUDED, PURGE_PENDING, Exclusions
from recall_memory.history.log import Log

OK, NOTE, PROBLEM = "ok", "note", "problem"
Command = Callable[[str], str]  # How this user would type one.


class Finding(NamedTuple):
    check: str
    status: str
    detail: str
    remedy: str = ""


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


def pause(project: Project, command: Command) -> Iterator[Finding]:
    exclusions = Exclusions(project.store)
    if since := exclusions.paused_since:
        detail = f"paused since {clock.readable(since)}"
        yield Finding("pause", PROBLEM, detail, f"{command('unpause')} ends it.")
    else:
        yield Finding("pause", OK, "not paused")
    if exclusions.reaches_ahead():
        remedy = f"Delete its line from {project.store.path(EXCLUDED)}."
        yield Finding("pause", PROBLEM, "a time in the future is excluded", remedy)
    if project.store.load(PURGE_PENDING):
        remedy = "Run it again, or start a session, which finishes it."
        yield Finding("forget", PROBLEM, "a forget was interrupted", remedy)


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


def log(project: Project, command: Command) -> Iterator[Finding]:
    history = Log(project.store, read_only=True)
    turns = counted(len(history.timeline()), "turn")
    yield Finding("log", OK, f"{turns} in {counted(len(history.session_ids()), 'session')}")
    written = files.modified(history.current.path)
    last = clock.from_epoch(written)
    when = f"{clock.readable(last)}, {clock.age(last)}" if written else "never"
    yield Finding("last capture", OK, when)
    for problem in history.problems:
        yield Finding("log", PROBLEM, "a file is passed over", problem)


def transcripts(project: Project, command: Command) -> Iterator[Finding]:
    sources = list(harness.sources_of(project))
    for name in harness.HARNESSES:
        sessions = {source.session for source in sources if source.harness == name}
        yield Finding("harness", OK, f"{name}: {counted(len(sessions), 'session')} here")
    if not project.config.capture_history:
        return
    unlogged = len({source.session for source in capture.unlogged(project, sources)})
    if unlogged:
        detail = f"{counted(unlogged, 'session')} not yet logged"
        yield Finding("transcripts", NOTE, detail, f"{command('import')} logs them.")
    if behind := capture.behind(project):
        detail = f"{counted(len(behind), 'session')} with records that are not yet logged"
        remedy = f"The next hook, or {command('save')}, logs them."
        yield Finding("transcripts", NOTE, detail, remedy)
    failed = {failure["event"] for failure in trace.unresolved(project.root, project.store)}
    if not unlogged and not behind and trace.UNKNOWN_HARNESS not in failed:
        yield Finding("transcripts", OK, "all are logged")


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


def examine(folder: str, command: Command) -> list[Finding]:
    python = f"Python {platform.python_version()} on {sys.platform}, {sys.executable}"
    findings = [Finding("interpreter", OK, f"Recall {__version__}, {python}")]
    try:
        project = Project(folder)
    except RecallError as error:
        return [*findings, Finding("settings", PROBLEM, "cannot be used", str(error))]
    for check in (settings, pause, store, log, transcripts, additions, index, errors):
        try:
            for finding in check(project, command):
                findings.append(finding)
        except Exception as error:  # The report is needed most when something is broken.
            cause = trace.describe(error)
            findings.append(Finding(check.__name__, PROBLEM, "cannot be used", cause))
    return findings
