"""Checks that what should be logged is, and that what should not be is not."""

import os
from collections.abc import Iterator

from recall_memory import harness
from recall_memory.base import clock, config, files
from recall_memory.base.project import Project
from recall_memory.base.text import counted
from recall_memory.cli.checks.finding import NOTE, OK, PROBLEM, Command, Finding
from recall_memory.harness import setups
from recall_memory.harness.protocol import Source
from recall_memory.history import backlog, erasure, ledger, loss, trace, watchlist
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
        places = (project.store, project.store.outside)
        paths = [place.path(EXCLUDED) for place in places if place.exists(EXCLUDED)]
        remedy = f"Delete its line from {' and '.join(paths)}."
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
    unlogged = list(backlog.unlogged(project, sources))
    yield from _silent_harnesses(project, sources, unlogged, command)
    if unlogged:
        sessions = {source.session for source in unlogged}
        detail = f"{counted(len(sessions), 'session')} not yet logged"
        yield Finding("transcripts", NOTE, detail, f"{command('import')} logs them.")
    if behind := watchlist.behind(project):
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


def _silent_harnesses(
    project: Project, newest_first: list[Source], unlogged: list[Source], command: Command
) -> Iterator[Finding]:
    """Fail if a harness's latest session ran after Recall was set up, and no hook saw it."""
    seen = {turn.session for turn in ledger.turns(project.store).values()}
    seen.update(source.session for source in watchlist.watched_sources(project))
    settings = (config.user_file(), os.path.join(project.root, config.FILE_NAME))
    configured = max(map(files.modified, settings))  # Capture may have been off until then.
    for name in harness.HARNESSES:
        own = (source for source in newest_first if source.harness == name)
        latest = next((s for s in own if s.session in seen or s in unlogged), None)
        since = latest and latest.session not in seen and setups.set_up_since(name, project)
        if latest and since and harness.reader(name).modified(latest) > max(since, configured):
            remedy = (
                "Restart it, and see that its hooks are enabled and trusted and can find Python. "
                f"{command('import')} logs what was missed."
            )
            yield Finding(name, PROBLEM, "set up, but its latest session was not logged", remedy)
