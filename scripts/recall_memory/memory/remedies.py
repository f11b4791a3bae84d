"""Judges whether a call that passed is what got round a failure, or merely came next."""

from __future__ import annotations

import re

from recall_memory.language.calls import Call
from recall_memory.language.complaints import Complaint
from recall_memory.language.shell import steps

_PREPARES = (
    r"(?:^|[ :/_.-])(?:install|ci|sync|restore|download|tidy|vendor|build|rebuild|compile|gen"
    r"|generate|codegen|migrate|seed|up|start|restart|login|auth|init|setup|bootstrap|clean|link"
    r"|activate|use|allow|venv|fmt|format|fix|write|pull|fetch|submodule|create)(?:$|[ :_.-])"
    r"|^(?:export|source|unset) |^(?:npm|pnpm|yarn|bun|uv|poetry|cargo|go) (?:i|add|get)\b"
    r"|^git config .*(?:--unset|\w\.\w+ \S)|^(?:make|yarn)$"
)
_ASKING = frozenset({"--version", "-V", "--help", "command", "type", "where"})
_ON_FILES = ("chmod", "mkdir", "rm", "cp", "mv", "touch", "ln")
_GIT_PREPARES = ("pull", "fetch", "submodule", "config", "lfs")
_ABOUT_PLACE = (
    r"(?i)no such|not (?:found|contain|a git|in the)|(?:not|unable to) (?:find|locate|open|read)"
    r"|missing script|no (?:config|rule|module|tests?)|ENOENT|does not exist"
)
# Options that change what is shown or which part is run, so that a pass proves nothing.
_SHOWS_OR_SELECTS = (
    r"-[vqsxkt]+$|--?(?:verbose|quiet|silent|debug|tb|reporter|run$|filter|grep|test|only|help"
    r"|version|dry-run|count|lf)"
)
_SAFEGUARD = (
    r"(?i)(?:^| )(?:sudo|doas|--no-(?:verify|gpg-sign|sandbox|check\S*|hooks)|--force\S*|--hard"
    r"|--(?:skip|ignore|deselect|exclude|insecure|unsafe|dangerous|allow|disable|admin)\S*"
    r"|--(?:break-system-packages|legacy-peer-deps|trusted-host|privileged|passWithNoTests)"
    r"|-D\S*skip\S*|-x test|-[km] ['\"]not|(?:\w*_)?(?:SKIP|DISABLE|ALLOW|INSECURE)\w*=\S*"
    r"|(?:HUSKY|LEFTHOOK|\w*(?:TLS|SSL)\w*)=\S*|\S*(?:hooksPath=|(?:sslVerify|gpgsign)[= ]f)\S*"
    r"|chmod (?:-R )?777|\S*(?:Policy Bypass|HostKeyChecking=no))(?=$|[ =])"
)
_SHORT_SAFEGUARDS = {"git": ("-f", "-n", "-D"), "curl": ("-k", "-sk"), "npm": ("-f",)}
_NO_SUCH_PROGRAM = (
    r"(?i)command not found|: not found$|not recognized|not installed|no such (?:command|file)"
    r"|(?:unknown|missing|invalid|unrecognized) (?:sub)?(?:command|script|task|choice)|no rule to"
    r"|script not found|is not a \S+ command|(?:invalid|illegal) option|externally.managed"
)
_MANGLED = r"(?i)syntax ?error|IndentationError|unexpected (?:EOF|token)|bad substitution"
_SILENCING = (
    r"(?i)\b(?:skip|xfail|disabl|suppress|silenc|bypass|ts-ignore|ts-expect-error|ts-nocheck|noqa"
    r"|nolint|nosec|type: ?ignore|comment(?:ed|ing)? (?:it )?out|turn(?:ed|ing)? (?:it )?off)"
)


def is_variant(failed: Call, passed: Call, complaint: Complaint, *, is_prompt: bool) -> bool:
    """Tell whether `passed` does the same job in a way that answers the complaint.

    `is_prompt` says that it came soon after the failure, with no edit between.
    """
    if _is_launched_otherwise(failed, passed, complaint):
        return complaint.is_setup or (is_prompt and failed.words[1:] == passed.words[1:])
    if not is_prompt:
        return False
    if complaint.is_test:
        return failed.action == passed.action and lifts_safeguard(passed, failed)
    if failed.action == passed.action:
        return _has_better_arguments(failed, passed, complaint)
    return complaint.is_setup and _is_other_program(failed, passed, complaint)


def is_moved(failed: Call, passed: Call, complaint: Complaint) -> bool:
    """Tell whether the same thing was run in another folder, where the first was to blame."""
    is_same = failed.action == passed.action and not added(passed, failed)
    is_elsewhere = is_same and passed.folder not in ("", failed.folder)
    return is_elsewhere and bool(re.search(_ABOUT_PLACE, complaint.line))


def runs_script_from(path: str, failed: Call, passed: Call, complaint: Complaint) -> bool:
    """Tell whether a script that a shell's quoting had mangled was put in this file instead."""
    is_inline = not {"-c", "-e"}.isdisjoint(failed.words[1:2])
    is_run = passed.program == failed.program and _names(passed.form, re.split(r"[/\\]", path)[-1])
    return is_inline and is_run and bool(re.search(_MANGLED, complaint.line))


def does_tools_job(subject: str, passed: Call) -> bool:
    """Tell whether a command went for the address or the file that another tool had failed on."""
    pieces = [piece for piece in re.split(r"[/\\?#\s]", subject) if piece]
    return bool(pieces) and len(pieces[-1]) > 1 and _names(passed.form, pieces[-1])


def prepares(call: Call, line: str = "", output: str = "") -> bool:
    """Tell whether a call is of the kind that clears the way after this telling line."""
    operands = [word for word in call.words[1:] if word[0] not in "-+"]
    if call.program in _ON_FILES:
        return any(_names(line, _bare(word)) for word in operands if len(_bare(word)) > 2)
    if call.program in ("pkill", "fuser"):
        return "in use" in line
    if len(call.words) > 1 and f" {' '.join(call.words[:3])}" in re.sub("[`'\"]", " ", output):
        return f"$ {call.program}" not in output  # It was suggested, and not just echoed.
    if call.program == "git" and not set(call.action) & set(_GIT_PREPARES):
        return False
    is_looking = not steps(call.text) and call.program not in ("git", "export", "source")
    return not is_looking and bool(re.search(_PREPARES, " ".join(call.words[:5])))


def lifts_safeguard(call: Call, failed: Call) -> bool:
    """Tell whether a call switches off a safeguard that the `failed` one had left on."""
    if set(re.findall(_SAFEGUARD, call.form)) - set(re.findall(_SAFEGUARD, failed.form)):
        return True
    return not set(added(failed, call)).isdisjoint(_SHORT_SAFEGUARDS.get(call.program, ()))


def tells_of_silencing(explanation: str) -> bool:
    return bool(re.search(_SILENCING, explanation))


def added(failed: Call, passed: Call) -> list[str]:
    before = {*failed.launcher, *failed.words}
    return [word for word in (*passed.launcher, *passed.words) if word not in before]


def _is_launched_otherwise(failed: Call, passed: Call, complaint: Complaint) -> bool:
    new, gone = added(failed, passed), added(passed, failed)
    if _ASKING.intersection(new):
        return False
    if failed.action != passed.action:  # A launcher that is not known, such as a container's.
        size = len(failed.words)
        is_wrapped = len(passed.words) > size + 1 and passed.words[-size:] == failed.words
        return is_wrapped and "add" not in new and "install" not in new and bool(steps(passed.text))
    start = (*passed.launcher, passed.words[0])
    if any(word in start and not re.match(r"time|\d", word) for word in new):
        return True
    dropped = [word for word in (*failed.launcher, failed.words[0]) if word in gone]
    return any(_names(complaint.line, _bare(word)) for word in dropped)


def _has_better_arguments(failed: Call, passed: Call, complaint: Complaint) -> bool:
    new, gone = added(failed, passed), added(passed, failed)
    if not new and not gone:  # The same arguments in another order.
        return any(word[0] == "-" and word in complaint.line for word in failed.words)
    if blamed := [word for word in gone if _names(complaint.line, _bare(word))]:
        is_path = "/" in blamed[0] and blamed[0][0] != "-"
        return len(new) <= 3 and (not is_path or _bare(blamed[0]) in map(_bare, new))
    options = [word for word in new if word[0] == "-" or word in ("''", '""')]
    if lifts_safeguard(passed, failed):
        return True
    is_telling = any(not re.match(_SHOWS_OR_SELECTS, option) for option in options)
    is_same_job = all(word[0] == "-" for word in gone) and len(new) <= 3 * len(options)
    return is_same_job and (is_telling or ("--run" in options and "timed out" in complaint.line))


def _is_other_program(failed: Call, passed: Call, complaint: Complaint) -> bool:
    new, gone = added(failed, passed), added(passed, failed)
    if _ASKING.intersection(new) or (prepares(passed) and not prepares(failed)):
        return False
    is_blamed = any(_names(complaint.line, word) for word in failed.action if word in gone)
    if is_blamed and re.search(_NO_SUCH_PROGRAM, complaint.line):
        kept = len(failed.words) - len(gone)
        is_namesake = passed.program != failed.program and failed.program in passed.program
        if is_namesake or kept >= max(len(gone), len(new) - 1):
            return True
    ours, theirs = ("".join(step.purpose for step in steps(c.text)) for c in (failed, passed))
    is_narrower = any(re.search(rf"[/.]|^(?:{_SHOWS_OR_SELECTS})", word) for word in new[1:])
    return bool(ours) and ours == theirs and not is_narrower


def _bare(word: str) -> str:
    return word.strip("\"'").rstrip("/").rpartition("/")[2].partition("=")[0].lstrip("-")


def _names(text: str, word: str) -> bool:
    return bool(word) and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))
