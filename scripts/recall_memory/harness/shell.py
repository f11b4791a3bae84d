"""What a finished command says about the work, whichever harness ran it."""

import re

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.language.verdict import hidden_failure

_COMMIT = r"(?m)^\[[^\]\n]* ([0-9a-f]{7,40})\] (.*)"
_PULL_REQUEST = r"https?://[^\s/]+/\S{1,200}/(?:pull|merge_requests)/\d+"
_TITLE = r"""\s(?:--title|-t)[ =](?:"([^"\n]+)"|'([^'\n]+)')"""


def command_events(record_id: str, command: str, output: str, status: str) -> list[Event]:
    """The command itself, then the commits and the pull request that it made."""
    failed = status == Status.FAILED or (status == Status.OK and hidden_failure(command, output))
    events = [Event(Kind.COMMAND, record_id, command, output if failed else "", status)]
    if "git " in command and any(verb in command for verb in ("commit", "cherry-pick", "revert")):
        how = Status.AMENDED if "--amend" in command else ""
        for sha, subject in re.findall(_COMMIT, output):
            events.append(Event(Kind.COMMIT, record_id, f"{sha} {subject}", status=how))
    opens_request = "pr create" in command or "mr create" in command
    if opens_request and (url := re.search(_PULL_REQUEST, output)):
        title = re.search(_TITLE, command)
        text = f"{url[0]} {title[1] or title[2]}" if title else url[0]
        events.append(Event(Kind.PULL_REQUEST, record_id, text))
    return events
