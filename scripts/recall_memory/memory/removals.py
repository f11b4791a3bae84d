"""The files that a turn deletes or moves away."""

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.history.condense import relative
from recall_memory.language import shell


def by(event: Event, folder: str) -> set[str]:
    """Return the paths that an event removes, from the top of the checkout around `folder`."""
    if event.kind == Kind.CHANGED and event.status == Status.REMOVED:
        return {event.text}
    has_run = event.kind == Kind.COMMAND and event.status == Status.OK
    if not has_run or ("rm " not in event.text and "mv " not in event.text):
        return set()
    paths = []
    for step in shell.parts(event.text):
        program, *words = step.removeprefix("git ").split() or [""]
        named = [w.strip("\"'").removeprefix("./").rstrip("/") for w in words if w[0] != "-"]
        if program in ("rm", "mv") and "--cached" not in words:
            paths += named if program == "rm" else named[:-1]
    return {relative(path, folder) for path in paths}


def is_within(path: str, places: set[str]) -> bool:
    while places and path and path not in places:
        path = path.rpartition("/")[0]
    return path in places and bool(path)
