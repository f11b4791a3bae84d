"""Checks that what should be logged is, and that what should not be is not."""

from collections.abc import Iterator

from recall_memory import harness
from recall_memory.base import clock, files
from recall_memory.base.project import Project
from recall_memory.base.text import counted
from recall_memory.cli.checks.finding import NOTE, OK, PROBLEM, Command, Finding
from recall_memory.history import capture, erasure, loss, trace
from recall_memory.history.exclusions import EXCLUDED, Exclusions
from recall_memory.history.log import Log


def pause(project: Project, command: Command) -> Iterator[Finding]:
    exclusions = Exclusions(project.store)
    if since := exclusions.paused_since:
        detail = f"paused since {clock.readable(since)}"
        yield Finding("pause", PROBLEM, detail, f"{command('unpause')} ends it.")
    else:
        yield Finding("pause", OK, "not paused")
    if exclusions.reaches_ahead():
        copies = (
            place for place in (project.store, project.store.outside) if place.exists(EXCLUDED)
        )
        remedy = f"Delete its line from {' and '.join(place.path(EXCLUDED) for place in copies)}."
        yield Finding("pause", PROBLEM, "a time in the future is excluded", remedy)


def forget(project: Project, command: Command) -> Iterator[Finding]:
    if erasure.pending(project.store) is not None:
        remedy = "Run it again, or start a session, which finishes it."
        yield Finding("forget", PROBLEM, "a forget was interrupted", remedy)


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
    if lost := loss.missing(project.store):
        # A turn here and there was probably deleted on purpose.
        logged = Log(project.store, read_only=True).session_ids()
        status = NOTE if all(turn.session in logged for turn in lost) else PROBLEM
        detail = f"the log has lost {loss.describe(lost)}"
        yield Finding("transcripts", status, detail, loss.remedy(project.store, command("import")))
    failed = {failure["event"] for failure in trace.unresolved(project.root, project.store)}
    if not (unlogged or behind or lost) and trace.UNKNOWN_HARNESS not in failed:
        yield Finding("transcripts", OK, "all are logged")
