"""Where Copilot keeps its sessions, and what it says of each beside the conversation."""

import os
import time
from collections.abc import Iterator
from itertools import islice

from recall_memory.base import files, user
from recall_memory.base.errors import RecallError
from recall_memory.base.store import SMALL_FILE
from recall_memory.harness import jsonl
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Json

NAME = "copilot"
FOLDER = "session-state"
EVENTS = "events.jsonl"
_RECORDS_TO_INSTRUCTIONS = 4
_LONGEST_LAG = 1.0  # Seconds. What comes later still is logged by the next hook.


def home() -> str:
    return os.path.abspath(os.environ.get("COPILOT_HOME") or user.home(".copilot"))


def transcript(session: str) -> str:
    return os.path.join(home(), FOLDER, session, EVENTS)


def wait_until_written(path: str, fired: float) -> None:
    """Wait for all that came before a hook was `fired`. Copilot writes only after a lull."""
    deadline = min(fired, time.time()) + _LONGEST_LAG
    while files.modified(path) < fired and time.time() < deadline:
        time.sleep(0.01)


def about(path: str) -> Json:
    """Return what a transcript's first record says of its session, or {} for any other file."""
    try:
        first = jsonl.record_at(path, 0)
    except (OSError, RecallError):
        return {}
    return object_at(first, "data") if first.get("type") == "session.start" else {}


def prompts(path: str) -> Iterator[Json]:
    with jsonl.open_transcript(path) as file:
        yield from (r for r, _ in jsonl.records(file) if r.get("type") == "user.message")


def instructions_for(path: str, offset: int) -> Json:
    """Return the system prompt that follows the prompt at `offset`, as one does if it changed."""
    with jsonl.open_transcript(path) as file:
        for record, _ in islice(jsonl.records(file, offset), _RECORDS_TO_INSTRUCTIONS):
            if record.get("type") == "system.message":
                return record
            if record.get("type") == "assistant.turn_start":
                break
    return {}


def is_fork(path: str) -> bool:
    """A fork starts with copies of its parent's records, which are older than it."""
    second = text_at(jsonl.first_with(path, "parentId"), "timestamp")
    return "" < second < text_at(about(path), "startTime")


def title(path: str) -> tuple[str, bool]:
    """Return the session's name, and whether the user chose it."""
    text = files.read_text(os.path.join(os.path.dirname(path), "workspace.yaml"), SMALL_FILE)
    fields = dict(line.partition(": ")[::2] for line in text.split("\n"))
    return _scalar(fields.get("name", "")), fields.get("user_named") == "true"


def _scalar(written: str) -> str:
    """Read a YAML string of one line. One of several lines is a prompt, and no name."""
    if written.startswith("'"):
        return written[1:-1].replace("''", "'")
    if written.startswith('"'):
        return text_at(jsonl.decoded(f'{{"name": {written}}}'), "name")
    return "" if written.startswith(("|", ">")) else written
