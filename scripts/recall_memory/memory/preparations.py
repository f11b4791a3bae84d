"""Knows a step that clears the way for a command, such as an install, a login or a build."""

import re

from recall_memory.language.calls import Call, bare, names
from recall_memory.language.shell import steps

_PREPARES = (
    r"(?:^|[ :/_.-])(?:install|ci|sync|restore|download|tidy|vendor|build|rebuild|compile|gen"
    r"|generate|codegen|migrate|seed|up|start|restart|login|auth|init|setup|bootstrap|clean|link"
    r"|activate|use|allow|venv|fmt|format|fix|write|pull|fetch|submodule|create"
    r"|switch|prettier|black)(?:$|[ :_.-])"
    r"|^(?:export|source|unset) |^(?:npm|pnpm|yarn|bun|uv|poetry|cargo|go) (?:i|add|get)\b"
    r"|^git config .*(?:--unset|\w\.\w+ \S)|^(?:make|yarn)$"
)
ASKING = frozenset({"--version", "-V", "--help", "command", "type", "where"})
_ON_FILES = ("chmod", "mkdir", "rm", "cp", "mv", "touch", "ln")
_GIT_PREPARES = ("pull", "fetch", "submodule", "config", "lfs")
_GIT_LOOKS = ("status", "log", "diff", "show", "branch", "remote", "rev-parse")


def prepares(call: Call, line: str = "", output: str = "") -> bool:
    """Tell whether a call is of the kind that clears the way after this telling line."""
    operands = [word for word in call.words[1:] if word[0] not in "-+"]
    if call.program in _ON_FILES:
        return any(names(line, bare(word)) for word in operands if len(bare(word)) > 2)
    if ASKING.intersection(call.words) or is_looking(call):
        return False
    if len(call.words) > 1 and f" {' '.join(call.words[:3])}" in re.sub("[`'\"\n]", " ", output):
        return f"$ {call.program}" not in output  # It was suggested, and not just echoed.
    if call.program == "open":
        return any(names(line, word) for word in operands)
    if call.program == "git" and not set(call.action) & set(_GIT_PREPARES):
        return any(names(output, word) for word in call.action[1:])
    return bool(re.search(_PREPARES, " ".join(call.words[:5])))


def is_looking(call: Call) -> bool:
    if call.program == "git":
        return not set(call.action).isdisjoint(_GIT_LOOKS)
    if call.program == "gh":
        return not set(call.words[1:3]).isdisjoint(("view", "list", "status"))
    return not steps(call.text) and call.program not in ("export", "source", "open", *_ON_FILES)


def is_general(step: Call) -> bool:
    """Tell whether a step supplies nothing in particular, as `npm ci` and `npm i zod` differ."""
    operands = [word for word in step.words[len(step.action) :] if word[0] != "-"]
    return not operands or step.program in ("source", ".")


def formats(call: Call) -> bool:
    return call.purpose == "format" and "check" not in call.form


def may_set_up(call: Call) -> bool:
    """Tell whether a call that was put right before a retry can be what cleared its way."""
    is_check = call.purpose not in ("", "build", "format")
    return not (is_check or is_looking(call) or call.program in _ON_FILES)


def may_have_effect(call: Call) -> bool:
    """Tell whether a call of no known kind could cure anything. A probe or a commit could not."""
    is_probe = not {"-c", "-e", "-"}.isdisjoint(call.words) or not ASKING.isdisjoint(call.words)
    return may_set_up(call) and not is_probe and call.program not in ("git", "gh")
