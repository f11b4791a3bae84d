"""What a finished call says about the work, whichever harness ran it."""

from __future__ import annotations

import re

from recall_memory.base.turn import Event, Kind, Status
from recall_memory.harness import script, shell_files
from recall_memory.language.verdict import hidden_failure

_COMMIT = r"(?m)^\[[^\]\n]* ([0-9a-f]{7,40})\] (.*)"
_PULL_REQUEST = r"https?://[^\s/]+/\S{1,200}/(?:pull|merge_requests)/\d+"
_TRAILERS = ("co-authored-by:", "signed-off-by:", "🤖 generated with", "generated with [")
_WORTH_PARSING = ("rm ", "mv ", "del ", "unlink ", "-Item ", "sed ", "> ", "commit", "r create")


def command_events(
    record_id: str, command: str, output: str, status: str, cwd: str = "", launch: str = ""
) -> list[Event]:
    """Return the command, then the files, commits and pull request that it changed or made.

    `cwd` is where it ran, and `launch` where the session began. Files outside both do not count.
    """
    if status == Status.OK and hidden_failure(command, output):
        status = Status.FAILED
    detail = output if status == Status.FAILED else ""
    events = [Event(Kind.COMMAND, record_id, command, detail, status)]
    steps = script.commands(command) if any(sign in command for sign in _WORTH_PARSING) else []
    commits = _commits(record_id, command, steps, output)
    if steps and cwd and (commits or status != Status.STOPPED):
        folders, succeeded = shell_files.Folders(cwd, launch), status == Status.OK
        files = shell_files.changed(
            steps, output, folders, succeeded=succeeded, committed=bool(commits)
        )
        events += [Event(Kind.CHANGED, record_id, path, status=how) for path, how in files]
    return [*events, *commits, *_pull_requests(record_id, steps, output)]


def failure_event(record_id: str, tool: str, subject: str, error: str) -> Event:
    """Return the failed call of a tool that is no shell. `subject` is its path or URL, if any."""
    return Event(Kind.FAILURE, record_id, f"{tool} {subject}".strip(), error.strip())


def tool_events(record_id: str, tool: str, title: str, body: str, output: str) -> list[Event]:
    """Return the pull request that a forge's own tool opened, if this is one."""
    opens_request = tool.endswith(("create_pull_request", "create_merge_request"))
    url = re.search(_PULL_REQUEST, output) if opens_request else None
    text = f"{url[0]} {title}".strip() if url else ""
    return [Event(Kind.PULL_REQUEST, record_id, text, _body(body))] if text else []


def _commits(record_id: str, command: str, steps: list[script.Command], output: str) -> list[Event]:
    if "git " not in command or not any(v in command for v in ("commit", "cherry-pick", "revert")):
        return []
    bodies = {}
    for step in steps:
        message = "\n\n".join(step.values("-m", "--message")) or step.document
        subject, _, body = message.strip().partition("\n")
        bodies[subject.strip()] = _body(body)
    how = Status.AMENDED if "--amend" in command else ""
    return [
        Event(Kind.COMMIT, record_id, f"{sha} {subject}", bodies.get(subject.strip(), ""), how)
        for sha, subject in re.findall(_COMMIT, output)
    ]


def _pull_requests(record_id: str, steps: list[script.Command], output: str) -> list[Event]:
    for step in steps:
        if "create" in step.words[:6] and not {"pr", "mr"}.isdisjoint(step.words[:5]):
            titles, bodies = step.values("--title", "-t"), step.values("--body", "--description")
            if step.words[0] == "gh":
                bodies += step.values("-b")
            if step.values("--body-file", "-F"):
                bodies += [each.document for each in steps if each.document][-1:]
            title, body = "".join(titles[:1]), "".join(bodies[:1])
            return tool_events(record_id, "create_pull_request", title, body, output)
    return []


def _body(text: str) -> str:
    if text.startswith("$"):
        return ""  # The shell put in something that the command line does not show.
    kept = (line for line in text.split("\n") if not line.strip().lower().startswith(_TRAILERS))
    return "\n".join(kept).strip()
