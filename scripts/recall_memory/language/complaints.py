"""Finds the line of a failure's output that tells its cause, and what kind of cause that is."""

from __future__ import annotations

import re
from typing import NamedTuple

from recall_memory.language.signatures import QUOTED, lines_of, words_of

_VAGUE_WORDS = 4

_NOISE = (
    r"(?i)^(?:exit (?:code|status)|traceback|at |file \"|hint|note|help|usage|warn|npm warn|\W*$"
    r"|\d+ +\||[$>#+✓✔?⧗|] |[-+][^-\s]|ok |\(pass\)|npm (?:err!|error) (?:code|errno|a complete"
    r"|path|syscall)|make\S* \*\*\* \[|\[request interrupted|- |failed: +\S+$|=== |--- PASS)"
    r"|\b\d+ (?:tests? )?(?:fail|error|pass|problem|issue)|exit(?:ed)? (?:with )?(?:code|status)"
    r"|exited \(|finished with error|(?:build|command|run) failed|unhandled error|some errors"
    r"|script failed \(|passed$|skipping|\.(?:bashrc|zshrc|profile)|\t(?:fail|pass|pending)\t"
    r"|failed to push some refs"
    r"|^(?:ls\w?|cat|cd|grep|rg|head|tail|wc|find|sed|stat|rm): .*no such"
)
# These teach nothing: they pass by themselves, say their own remedy, or are the user's own no.
_NO_LESSON = (
    r"(?i)temporarily unavailable|overloaded|to replace not found|not been read yet"
    r"|modified since read|matches of the string|(?:File|Path) does not exist|EISDIR"
    r"|InputValidationError|exceeds maximum|regex parse|doesn't want to proceed"
    r"|permission (?:to use|for this) .*denied"
    r"|requested permissions|requires approval|^CONFLICT|could not apply|merge failed"
)
# The everyday mistakes of code that is being written. The edit is never the same twice.
_SLIP = (
    r"^\W*(?:FAIL|fail\))|\b[Aa]ssert(?:\b|ion(?:Error| failed|s)|_)|\b[Ee]xpect(?:ed\b|\()"
    r"|Not equal|undefined: |Error Trace|NameError|Cannot find name|not used|never used|unused"
    r"|line.length|too long \(|characters long|not assignable|not be assigned|not exist on type"
    r"|cannot use .* as |Cannot read propert|'NoneType'|mismatched types|is possibly '"
    r"|implicitly has|cannot find (?:symbol|\w+ `)|missing (?:in type|the following|cases|field|\d)"
)
_MISSING = (
    r"not found|no such|no module named|(?:can(?:no|')t|could ?n[o']t|unable to|failed to) "
    r"(?:find|locate|open|resolve|load|import|read)|not installed|not recognized|missing"
    r"|(?:unknown|unrecognized|invalid|illegal|unexpected|unsupported) (?:\w+ )?"
    r"(?:option|flag|arg|command|switch|target|field|skill)|not set|must be set|is required"
    r"|does ?n[o']t (?:exist|contain)|did not match|no rule to make"
)
# The machine, the project's setup or the way a program was called.
_SETUP = (
    rf"(?i){_MISSING}|(?:can(?:no|')t|could ?n[o']t|unable to|failed to) (?:connect|access|execute)"
    r"|denied|refus|not permitted|not allowed|unauthori[sz]ed|forbidden$|\b40[13]\b|rejected"
    r"|already (?:in use|used|exists)|not a git|externally.managed|timed out|requires|ignored by"
    r"|out of (?:date|memory|sync)|up.to.date|ERESOLVE|bad interpreter|mismatch"
    r"|no (?:tests? (?:found|ran)|config|upstream|matches)|credentials|authenticat|deprecated"
    r"|you must|are pending|compiled against|codec can't|read-only|not supported"
    r"|unreachable|is locked|used by another|was (?:replaced|removed|renamed)|no longer|expired"
    r"|unsupported (?:\w+ ){0,3}(?:version|platform|engine)|does not support|incompatible with"
    r"|certificate (?:problem|verify)"
)
_MISSING_IN_CODE = r"no (?:attribute|member|export|method)|not (?:a function|defined)"
_UNFORMATTED = (
    r"(?i)^diff in |would reformat|code style issues|formatter would|not (?:\w+ )?formatted"
)
_FAILED_TEST = r"(?:(?:--- )?FAIL(?:ED)?:?|\(fail\)|[✗✕×]) +(?!\S+\s+(?:[\d.]+s|\[.*\])$)\S"
_REFUSAL = r"(?i)\b(?:no|not|must|please|needs?|only|too|blocked)\b|n't|[^\x00-\x7f]{4}"
_TROUBLE = (
    r"(?i)error|fail|fatal|panic|exception|\bbug\b|cannot|could not|unable|invalid|abort|^✖"
    r"|^\S+:\d+:\d+: "
)
# A quoted name, a variable, an error's code, a method, a linter's rule, or a missing program.
_NAMED = (
    rf"{QUOTED}|\b[A-Z]+_[A-Z_]+\b|\bE[A-Z]{{6,}}\b|[a-z][A-Z]\w+\.\w|\w/[a-z]+-[a-z-]+$"
    r"|command not found"
)


class Cause:
    SETUP = "setup"  # The machine, the setup or the call, and not the code.
    FORMAT = "format"  # A formatter's check.
    TEST = "test"  # The line only names a test that failed.
    SLIP = "slip"
    OTHER = "other"


class Complaint(NamedTuple):
    line: str
    cause: str

    @property
    def is_setup(self) -> bool:
        return self.cause == Cause.SETUP

    @property
    def misses_something(self) -> bool:
        """Whether the name in it is the point, so that another name is another failure."""
        return bool(re.search(f"(?i){_MISSING}|{_MISSING_IN_CODE}", self.line))

    @property
    def names_its_subject(self) -> bool:
        """Whether it means the same from whichever command it comes."""
        return self.cause == Cause.TEST or bool(re.search(_NAMED, self.line))

    @property
    def is_vague(self) -> bool:
        """Whether it means the same only from the very same command, as a timeout does."""
        return len(words_of(self.line)) <= _VAGUE_WORDS and not self.names_its_subject


def complaint_in(output: str) -> Complaint | None:
    """Return the most telling line, unless there is none that could be known again."""
    if re.search(_NO_LESSON, output, re.MULTILINE):
        return None
    printed = [line for line in lines_of(output) if line and not line.startswith("Exit code")]
    lines = [line for line in printed if not re.search(_NOISE, line) and words_of(line)]
    slips = [line for line in lines if re.search(_SLIP, line)]
    telling = [line for line in lines if line not in slips]
    if line := _first(_SETUP, telling):
        return Complaint(line, Cause.SETUP)
    if line := _first(_UNFORMATTED, printed):
        return Complaint(line, Cause.FORMAT)
    tests = [line for line in lines if re.match(_FAILED_TEST, line)]
    has_only_headings = all(line.startswith("FAIL") for line in slips)
    if has_only_headings and (line := _first(_TROUBLE, telling)):
        return Complaint(line, Cause.OTHER)
    if tests:
        return Complaint(tests[0].partition(" - ")[0], Cause.TEST)
    if line := _first(_TROUBLE, [line for line in slips if not line.startswith("FAIL")]):
        return Complaint(line, Cause.SLIP)
    line = _first(_REFUSAL, telling[:1]) if len(printed) <= 2 and not slips else ""
    return Complaint(line, Cause.OTHER) if line else None


def _first(pattern: str, lines: list[str]) -> str:
    return next((line for line in lines if re.search(pattern, line)), "")
