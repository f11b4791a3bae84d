"""What hooks did and how they failed, for `recall doctor`. It holds no conversation text."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator

from recall_memory.base import clock, user
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import LOCAL, Store, session_folder

Record = dict[str, str]

EVENTS = "events.jsonl"
UNKNOWN_HARNESS = "Capture from an unknown harness"  # No success resolves it.
_ERRORS = f"{LOCAL}/errors.jsonl"
_MAX_BYTES = 64_000
_REMEMBERED = 7 * clock.DAY


def describe(error: BaseException) -> str:
    """An unforeseen error's message could quote a conversation, so only its place is given."""
    if isinstance(error, RecallError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        place = f": {error.filename}" if error.filename else ""
        return f"{error.strerror}{place}. Check the path, its permissions and the free disk space."
    frame, place = error.__traceback__, ""
    while frame:
        place = f" at {os.path.basename(frame.tb_frame.f_code.co_filename)}:{frame.tb_lineno}"
        frame = frame.tb_next
    return f"{type(error).__name__}{place}. This is a bug in Recall: please report it."


def note_event(store: Store, session: str, record: Record) -> None:
    store.prepare()
    store.append_line(f"{session_folder(session)}/{EVENTS}", _line(record), _MAX_BYTES)


def note_failure(root: str, store: Store | None, event: str, error: str) -> None:
    """In the project if it can be written, and else in the user's own state folder."""
    for place, name in _places(root, store):
        try:
            if place is not store or place.exists(LOCAL):
                place.append_line(name, _line({"event": event, "error": error}), _MAX_BYTES)
                return
        except (OSError, RecallError):
            continue


def note_unknown_transcript(root: str, store: Store | None, path: str) -> None:
    error = (
        f"{path} is in no format that Recall reads, so its turns are not logged. "
        "Update Recall, or remove it from the agent that wrote that file."
    )
    note_failure(root, store, UNKNOWN_HARNESS, error)


def note_success(root: str, store: Store, event: str) -> None:
    if any(record["event"] == event for record in unresolved(root, store)):
        note_failure(root, store, event, "")


def unresolved(root: str, store: Store | None) -> list[Record]:
    """The past week's failures of each event since it last succeeded, oldest first."""
    records = [record for place, name in _places(root, store) for record in _records(place, name)]
    failures: list[Record] = []
    for record in sorted(records, key=lambda record: record["time"]):
        if not record["error"]:
            failures = [failure for failure in failures if failure["event"] != record["event"]]
        elif clock.to_epoch(clock.now()) - clock.to_epoch(record["time"]) < _REMEMBERED:
            failures.append(record)
    return failures


def _places(root: str, store: Store | None) -> list[tuple[Store, str]]:
    fallback = Store(user.state_folder()), f"errors/{fingerprint(root)}.jsonl"
    return [(store, _ERRORS), fallback] if store else [fallback]


def _records(store: Store, name: str) -> Iterator[Record]:
    try:
        lines = store.read(name).split("\n")
    except (OSError, RecallError):
        return
    for line in filter(None, lines):
        try:
            record = json.loads(line)
            yield {key: str(record[key]) for key in ("time", "event", "error")}
        except (ValueError, LookupError, TypeError, RecursionError):
            continue


def _line(record: Record) -> str:
    return json.dumps({"time": clock.now(), **record})
