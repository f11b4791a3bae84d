"""The hook format that Claude Code began and others share."""

import json
import os

from recall_memory.base.project import is_within
from recall_memory.harness.jsonl import text_at
from recall_memory.harness.protocol import HookEvent, Json, Moment, Reply, Source
from recall_memory.harness.wrapping import unwrapped

MOMENTS = {
    "SessionStart": Moment.START,
    "UserPromptSubmit": Moment.PROMPT,
    "PostToolUse": Moment.TOOL_RESULT,
    "SubagentStart": Moment.SUBAGENT_START,
    "Stop": Moment.STOP,
    "PreCompact": Moment.PRE_COMPACT,
    "PostCompact": Moment.POST_COMPACT,
    "SessionEnd": Moment.END,
}


def transcript(payload: Json, harness: str) -> Source:
    """Return the source that the payload names. Its file may not exist, and its path be ""."""
    path = os.path.expanduser(text_at(payload, "transcript_path"))
    session = text_at(payload, "session_id") or os.path.splitext(os.path.basename(path))[0]
    return Source(harness, session, path and os.path.abspath(path))


def parse(payload: Json, expected: str, moments: dict[str, str], launched_in: str) -> HookEvent:
    """Read the fields that all of these payloads have."""
    name = text_at(payload, "hook_event_name") or expected
    cause = text_at(payload, "source", "trigger", "reason")
    return HookEvent(
        moment=moments.get(name, ""),
        name=name,
        folder=_project_folder(launched_in) or text_at(payload, "cwd") or os.getcwd(),
        session=transcript(payload, "").session,
        cause=cause[:40],
        is_fork=cause == "fork",
        agent=text_at(payload, "agent_id"),
        prompt=unwrapped(text_at(payload, "prompt")).request,
    )


def with_command(event: HookEvent, prompt: str, prefix: str) -> HookEvent:
    """Add the command that a prompt is, for a harness with no hook of its own for commands."""
    prompt = prompt.strip()
    if not prompt.startswith(prefix):
        return event
    word = prompt.split()[0]
    return event._replace(
        command=word.removeprefix(prefix), arguments=prompt.removeprefix(word).strip()
    )


def render(event: HookEvent, reply: Reply, **specific: object) -> str:
    if event.moment == Moment.PRE_COMPACT:
        return reply.context  # Plain output joins the request for a summary.
    answer: Json = {}
    if reply.notice:
        answer["systemMessage"] = reply.notice
    if reply.command_output:
        answer.update(decision="block", reason=reply.command_output)
    if reply.context:
        specific["additionalContext"] = reply.context
    if specific:
        answer["hookSpecificOutput"] = {"hookEventName": event.name, **specific}
    return json.dumps(answer) if answer else ""


def _project_folder(launched_in: str) -> str:
    """The payload's `cwd` follows `cd`. A session resumed elsewhere stays in its project."""
    given = os.environ.get("CLAUDE_PROJECT_DIR", "")
    if not (os.path.isabs(launched_in) and os.path.isdir(launched_in)):
        return given
    launched_in = os.path.realpath(launched_in)
    return given if given and is_within(launched_in, os.path.realpath(given)) else launched_in
