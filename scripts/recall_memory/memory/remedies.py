"""Judges whether a call that passed is what got round a failure, or merely came next."""

from __future__ import annotations

import re

from recall_memory.language.calls import Call, added, bare, names
from recall_memory.language.complaints import Cause, Complaint
from recall_memory.language.shell import steps
from recall_memory.memory.preparations import ASKING, is_looking, prepares
from recall_memory.memory.safeguards import lifts_safeguard

_ABOUT_PLACE = (
    r"(?i)no such|not (?:found|contain|a git|in the)|(?:not|unable to) (?:find|locate|open|read)"
    r"|missing script|no (?:config|rule|module|tests?)|ENOENT|does not exist"
)
# Options that change what is shown or which part is run, so that a pass proves nothing.
_SHOWS_OR_SELECTS = (
    r"-[vqsxkt]+$|--?(?:verbose|quiet|silent|debug|tb|reporter|run$|filter|grep|test|only|help"
    r"|version|dry-run|count|lf|list|collect)"
)
_NO_SUCH_PROGRAM = (
    r"(?i)command not found|: not found$|not recognized|not installed|no such (?:command|file)"
    r"|(?:unknown|missing|invalid|unrecognized) (?:sub)?(?:command|script|task|choice)|no rule to"
    r"|script not found|is not a \S+ command|(?:invalid|illegal) option|externally.managed"
    r"|deprecated|unknown \w+ field"
)
_NO_SUCH_TARGET = r"(?i)(?:not|unable to) find|not found|no such|unknown|invalid"
_MANGLED = r"(?i)syntax ?error|IndentationError|unexpected (?:EOF|token)|bad substitution"


def is_variant(failed: Call, passed: Call, complaint: Complaint, *, is_prompt: bool) -> bool:
    """Tell whether `passed` does the same job in a way that answers the complaint.

    `is_prompt` says that it came soon after the failure, with no edit between.
    """
    if _is_launched_otherwise(failed, passed, complaint):
        return complaint.is_setup or (is_prompt and failed.words[1:] == passed.words[1:])
    if not is_prompt:
        return False
    if complaint.cause in (Cause.TEST, Cause.SLIP, Cause.FORMAT):
        return failed.action == passed.action and lifts_safeguard(passed, failed)
    if failed.action == passed.action:
        return _has_better_arguments(failed, passed, complaint)
    if passed.program != failed.program and names(complaint.line, passed.program):
        return _has_same_object(failed, passed)  # The line said which program to use.
    return complaint.is_setup and _is_other_program(failed, passed, complaint)


def is_moved(failed: Call, passed: Call, complaint: Complaint) -> bool:
    """Tell whether the same thing was run in another folder, where the first was to blame."""
    is_same = failed.action == passed.action and not added(passed, failed)
    is_elsewhere = is_same and passed.folder not in ("", failed.folder)
    return is_elsewhere and bool(re.search(_ABOUT_PLACE, complaint.line))


def runs_script_from(path: str, failed: Call, passed: Call, complaint: Complaint) -> bool:
    """Tell whether a script that a shell's quoting had mangled was put in this file instead."""
    is_inline = not {"-c", "-e"}.isdisjoint(failed.words[1:2])
    is_run = passed.program == failed.program and names(passed.form, re.split(r"[/\\]", path)[-1])
    return is_inline and is_run and bool(re.search(_MANGLED, complaint.line))


def does_tools_job(tool: str, subject: str, passed: Call) -> bool:
    """Tell whether a command went for what another tool had failed on, or did what it is named."""
    pieces = [piece for piece in re.split(r"[/\\?#\s]", subject) if piece]
    if pieces and len(pieces[-1]) > 1 and names(passed.form, pieces[-1]):
        return True
    job = [word.removesuffix("s") for word in re.split("[_-]", tool.rpartition("__")[2])]
    return len(set(job) & set(passed.words[1:3])) == 2


def _is_launched_otherwise(failed: Call, passed: Call, complaint: Complaint) -> bool:
    new, gone = added(failed, passed), added(passed, failed)
    if ASKING.intersection(new):
        return False
    if failed.action != passed.action:  # A launcher that is not known, such as a container's.
        size = len(failed.words)
        is_wrapped = len(passed.words) > size + 1 and passed.words[-size:] == failed.words
        return is_wrapped and "add" not in new and "install" not in new and bool(steps(passed.text))
    start = (*passed.launcher, passed.words[0])
    if any(word in start and not re.match(r"time|\d", word) for word in new):
        return True
    dropped = [word for word in (*failed.launcher, failed.words[0]) if word in gone]
    return any(names(complaint.line, bare(word)) for word in dropped)


def _has_better_arguments(failed: Call, passed: Call, complaint: Complaint) -> bool:
    new, gone = added(failed, passed), added(passed, failed)
    if not new and not gone:  # The same arguments in another order.
        return any(word[0] == "-" and word in complaint.line for word in failed.words)
    if blamed := [word for word in gone if names(complaint.line, bare(word))]:
        is_path = "/" in blamed[0] and blamed[0][0] != "-"
        return len(new) <= 3 and (not is_path or bare(blamed[0]) in map(bare, new))
    if len(new) == len(gone) == 1 and re.search(_NO_SUCH_TARGET, complaint.line):
        return gone[0] in _option_values(failed)
    is_swap = len(new) == len(gone) == 1 and complaint.is_setup and not complaint.misses_something
    drops_options = not new and all(word[0] == "-" for word in gone)
    is_elsewhere = any("/" in word for word in gone)
    if (is_swap or drops_options) and not (is_elsewhere or failed.purpose):  # Or it checks less.
        return "timed out" not in complaint.line and ASKING.isdisjoint(new)
    return _has_better_options(failed, passed, complaint)


def _has_better_options(failed: Call, passed: Call, complaint: Complaint) -> bool:
    new, gone = added(failed, passed), added(passed, failed)
    options = [word for word in new if word[0] == "-" or word in ("''", '""')]
    if lifts_safeguard(passed, failed):
        return True
    is_telling = any(not re.match(_SHOWS_OR_SELECTS, option) for option in options)
    is_same_job = all(word[0] == "-" for word in gone) and len(new) <= 3 * len(options)
    return is_same_job and (is_telling or ("--run" in options and "timed out" in complaint.line))


def _is_other_program(failed: Call, passed: Call, complaint: Complaint) -> bool:
    new, gone = added(failed, passed), added(passed, failed)
    if ASKING.intersection(new) or (prepares(passed) and not prepares(failed)):
        return False
    is_blamed = any(names(complaint.line, word) for word in failed.action if word in gone)
    if is_blamed and re.search(_NO_SUCH_PROGRAM, complaint.line):
        kept = len(failed.words) - len(gone)
        is_namesake = passed.program != failed.program and failed.program in passed.program
        if is_namesake or kept >= max(len(gone), len(new) - 1):
            return True
    if re.search(_NO_SUCH_PROGRAM, complaint.line) and _has_same_object(failed, passed):
        return True
    return _is_same_check(failed, passed)


def is_retry(failed: Call, call: Call) -> bool:
    """Tell whether a call tries the same again, but for options of no consequence."""
    changed = added(failed, call) + added(call, failed)
    is_alike = failed.action == call.action and all(word[0] == "-" for word in changed)
    is_wider = failed.action != call.action and _is_same_check(failed, call)
    return (is_alike or is_wider) and not lifts_safeguard(call, failed)


def _is_same_check(failed: Call, passed: Call) -> bool:
    """Tell whether `passed` checks what `failed` did, and no smaller part of it."""
    new = added(failed, passed)
    is_narrower = any(re.search(rf"[/.]|^(?:{_SHOWS_OR_SELECTS})", word) for word in new[1:])
    return bool(failed.purpose) and failed.purpose == passed.purpose and not is_narrower


def _has_same_object(failed: Call, passed: Call) -> bool:
    """Tell whether another program was set to work on what the failed one had been given."""
    only_looks = is_looking(passed) and not is_looking(failed)
    if only_looks or passed.purpose or passed.program == "git":
        return False
    given = [word for word in failed.words[len(failed.action) :] if word[0] != "-"]
    given = given or failed.action[1:]
    targets = " ".join(passed.words[1:])
    return any(names(targets, word) for word in given[:1] if word != '"…"')


def _option_values(call: Call) -> list[str]:
    return [word for before, word in zip(call.words, call.words[1:]) if before[0] == "-"]
