"""Tells Recall's own commands, calls and output from everything else."""

import re

from recall_memory.base import fence

_OWN_TOOLS = (
    *("recall", "recall_get", "recall_context", "recall_messages"),
    *("recall_sessions", "recall_why"),
)
_OWN_SIGNS = (f"<{fence.TAG}-", "<!-- recall-", ".recall/history.md:", ".recall/context.md:")
_LOG_SIGN = "<!-- turn ref="
_OWN_COMMAND = (
    r"""(?:(?:^|[;&|(\n/\\]) {0,4}recall(?:\.exe)?|\brecall\.py|__main__\.py)["']? +"""
    r"""(?:--cwd +(?:"[^"]{0,500}"|\S{1,500}) +)?"""
    r"(?:save|show|log|note|pause|unpause|search|import|forget|share|view|doctor|get|sessions"
    r"|recap|why)\b"
    r"|make_context\.py"
)
_OWN_FILES = r"""(?:^|[\s/\\"'=])\.recall[/\\][\w.*]"""


def is_own_prompt(prompt: str) -> bool:
    return prompt.startswith(("/recall:", "$recall:", "/recall-"))


def is_own_call(tool: str, subject: str) -> bool:
    """Whether a call to `tool` on a command line or a path runs Recall or reads its files."""
    if "recall" in tool:
        return tool.rpartition("__")[2] in _OWN_TOOLS or tool.removeprefix("recall_") in _OWN_TOOLS
    if ("recall" not in subject and "make_context" not in subject) or "git commit" in subject:
        return False
    return bool(re.search(_OWN_COMMAND, subject) or re.search(_OWN_FILES, subject))


def is_own_output(output: str) -> bool:
    return _LOG_SIGN in output or ("recall" in output and any(s in output for s in _OWN_SIGNS))
