"""Copilot's hook payloads and replies. The events have Claude Code's names, and little else."""

from __future__ import annotations

import json
import os
import re

from recall_memory.base import clock
from recall_memory.base.turn import Status
from recall_memory.harness import json_hooks
from recall_memory.harness.copilot import reader, sessions, tools
from recall_memory.harness.jsonl import all_text, object_at, text_at
from recall_memory.harness.protocol import HookEvent, Json, Moment, Reply, Source, ToolResult

COMMAND_PREFIX = "$recall:"  # Copilot keeps a slash for itself, and would wrap the arguments.
MOMENTS = {
    "SessionStart": Moment.START,
    "UserPromptSubmit": Moment.PROMPT,
    "PreToolUse": Moment.TOOL_USE,
    "PostToolUse": Moment.TOOL_RESULT,
    "PostToolUseFailure": Moment.TOOL_RESULT,
    "SubagentStart": Moment.SUBAGENT_START,
    "Stop": Moment.STOP,
    "SessionEnd": Moment.END,
}
_CAUSES = {"new": "startup", "resume": "reopen"}  # A resumed session has lost its start's text.
_OWN_TOOL = "recall-"
_SHELLS = ("Bash", "bash", "powershell")
_IN_A_SUBAGENT = (Moment.SUBAGENT_START, Moment.TOOL_USE, Moment.TOOL_RESULT)
_NEED_THE_TRANSCRIPT = (Moment.SUBAGENT_START, Moment.TOOL_USE, Moment.STOP, Moment.END)


def recognizes(payload: Json) -> bool:
    is_its_file = os.path.basename(text_at(payload, "transcript_path")) == sessions.EVENTS
    return is_its_file or "COPILOT_PLUGIN_ROOT" in os.environ


def parse(payload: Json, expected: str) -> HookEvent:
    session = os.path.basename(text_at(payload, "parent_agent_id", "session_id", "sessionId"))
    path = text_at(payload, "transcript_path", "transcriptPath") or sessions.transcript(session)
    if "agentName" in payload:  # This event alone does not name itself.
        expected = "SubagentStart"
    if MOMENTS.get(text_at(payload, "hook_event_name") or expected) in _NEED_THE_TRANSCRIPT:
        sessions.wait_until_written(path, _fired(payload))
    source = reader.identify(path) or Source(sessions.NAME, session, path)
    event = json_hooks.parse(payload, expected, MOMENTS, reader.launch_folder(source))
    if event.agent and event.moment not in _IN_A_SUBAGENT:
        return event._replace(moment="")
    tool = text_at(payload, "tool_name")
    is_fork = event.cause == "resume" and sessions.is_fork(path)
    return json_hooks.with_command(event, text_at(payload, "prompt"), COMMAND_PREFIX)._replace(
        session=source.session,
        source=source,
        cause=_CAUSES.get(event.cause, event.cause),
        is_fork=is_fork,
        tool=tool.removeprefix(_OWN_TOOL) if tool.startswith(_OWN_TOOL) else "",
        tool_input=object_at(payload, "tool_input"),
        result=_result(payload) if event.moment == Moment.TOOL_RESULT else None,
    )


def render(event: HookEvent, reply: Reply) -> str:
    answer: Json = {}
    if reply.command_output:
        answer.update(handled=True, responseContent=_verbatim(reply.command_output))
    if reply.context:
        answer["additionalContext"] = reply.context
    if reply.approval:
        answer.update(permissionDecision="allow", permissionDecisionReason=reply.approval)
    # A line of progress is the one thing of a hook's that Copilot shows.
    progress = {"type": "progress", "message": reply.notice} if reply.notice else {}
    return "\n".join(json.dumps(line) for line in (progress, answer) if line)


def _fired(payload: Json) -> float:
    """An event with a name of Claude Code's has an ISO time, and any other has milliseconds."""
    stamp = payload.get("timestamp")
    return stamp / 1000 if isinstance(stamp, int) else clock.to_epoch(text_at(payload, "timestamp"))


def _verbatim(text: str) -> str:
    """Copilot shows an answer as Markdown, which would run its lines together."""
    fence = max(re.findall("`+", f"`` {text}"), key=len) + "`"
    return f"{fence}\n{text}\n{fence}"


def _result(payload: Json) -> ToolResult | None:
    tool, arguments = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    subject = text_at(arguments, "command") or all_text(arguments)
    if error := text_at(payload, "error"):
        return ToolResult(tool, subject, error, failed=True)
    if tool not in _SHELLS:
        return None
    output = text_at(object_at(payload, "tool_result"), "text_result_for_llm")
    printed, status = tools.without_exit_code(output)
    return ToolResult(tool, subject, printed, failed=status == Status.FAILED)
