"""Telling the user's words from a harness's wrapping, and anything from Recall's own output."""

import re

from recall_memory.base import fence

_WRAPPERS = (
    "system-reminder",
    "system_instruction",
    "system-instruction",
    "ide_",
    "local-command-",
    "bash-std",
    "task-notification",
    "teammate-message",
    "user-prompt-submit-hook",
    "environment_context",
    fence.TAG,
)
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


def own_words(prompt: str) -> str:
    """`prompt` without the tagged blocks that a harness, an editor or Recall put around it."""
    kept, done = [], 0
    unclosed: set[str] = set()
    at = prompt.find("<")
    while at >= 0:
        if prompt.startswith(_WRAPPERS, at + 1) and (at == done or prompt[at - 1].isspace()):
            closing = f"</{prompt[at + 1 : at + 60].partition('>')[0].split()[0]}>"
            end = -1 if closing in unclosed or len(unclosed) > 20 else prompt.find(closing, at)
            if end < 0:
                unclosed.add(closing)
            else:
                kept.append(prompt[done:at])
                done = end + len(closing)
        at = prompt.find("<", max(at + 1, done))
    return "".join([*kept, prompt[done:]]).replace(fence.UNTRUSTED, "").strip()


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
