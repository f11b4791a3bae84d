"""Finds the line of a failure's output that tells its cause, and knows that line again."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_HEAD_CHARS, _TAIL_CHARS = 4000, 12_000
_LINE_CHARS = 240
_MOST_WORDS, _VAGUE_WORDS, _LEAST_WORDS = 14, 4, 2
_STRAY_WORDS = 4  # How many more words a line may have, and still be the same complaint.
_FILLER = frozenset(
    {"error", "err", "fatal", "line", "bash", "zsh", "sh", "eval", "redacted", "the", "a", "e"}
)

# What a task runner, a shell or a logger puts before a line.
_PREFIX = (
    r"^(?:[@\w/.-]+[: ][\w:-]+: (?=[A-Za-z#(])(?<!error: )(?<!Error: )(?<!ERROR: )(?<!found: )"
    r"|\S{0,80}sh: (?:line )?(?:\d+: )?|\(eval\):\d+: |\d{4}-\d\d-\d\d\S+ +|E {3,}"
    r"|<tool_use_error>)"
)
_NOISE = (
    r"(?i)^(?:exit (?:code|status)|traceback|at |file \"|hint|note|help|usage|warn|npm warn|\W*$"
    r"|\d+ +\||[$>#+✓✔] |ok |\(pass\)|npm (?:err!|error) (?:code|errno|a complete|path|syscall)"
    r"|make\S* \*\*\* \[|\[request interrupted|- |failed: +\S+$)"
    r"|\b\d+ (?:tests? )?(?:fail|error|pass|problem|issue)|exit(?:ed)? (?:with )?(?:code|status)"
    r"|exited \(|finished with error|(?:build|command|run) failed|unhandled error|some errors"
    r"|passed$|skipping|\.(?:bashrc|zshrc|profile)"
    r"|^(?:ls\w?|cat|cd|grep|rg|head|tail|wc|find|sed|stat|rm): .*no such"
)
# The everyday slips of code that is being written. Their remedy is never the same twice.
_SLIP = (
    r"^\W*(?:FAIL|fail\)|CONFLICT)|[Aa]ssert|[Ee]xpect(?:ed\b|\()|Not equal|undefined: |Error Trace"
    r"|is not defined|Cannot find name|not used|never used|unused|line.length|too long \("
    r"|could not apply|merge failed|to replace not found|not been read yet|modified since read"
    r"|matches of the string|File does not exist|doesn't want to proceed"
)
# The machine, the project's setup or the way a program was called.
_SETUP = (
    r"(?i)not found|no such|no module named|(?:can(?:no|')t|could ?n[o']t|unable to|failed to) "
    r"(?:find|locate|open|connect|resolve|load|import|access|read|execute)|not installed"
    r"|not recognized|(?:unknown|unrecognized|invalid|illegal|unexpected|unsupported) "
    r"(?:option|flag|arg|command|switch|target|field)|missing|not set|must be set|is required"
    r"|denied|refus|not permitted|not allowed|unauthori[sz]ed|forbidden|\b40[13]\b|rejected"
    r"|already (?:in use|used|exists)|does ?n[o']t (?:exist|contain)|not a git|no rule to make"
    r"|externally.managed|timed out|out of (?:date|memory|sync)|requires|ignored by|ERESOLVE"
    r"|bad interpreter|no (?:tests? (?:found|ran)|config|upstream|matches)|exceeds max|mismatch"
)
_FAILED_TEST = r"(?:(?:--- )?FAIL(?:ED)?:?|\(fail\)|[✗✕×]) +(?!\S+\s+(?:[\d.]+s|\[.*\])$)\S"
_REFUSAL = r"(?i)\b(?:no|not|must|please|needs?|only|too|blocked)\b|n't|[^\x00-\x7f]{4}"
_TROUBLE = r"(?i)error|fail|fatal|panic|exception|\bbug\b|cannot|could not|unable|invalid|abort"
_PLACE = (
    r"""\b(?:at|from|in|to|by) ['"`]?(?:[A-Za-z]:|~|\w+:)?[/\\]\S*"""
    r"|^\S+[:(]\d+[:,)]\S*|\w+://\S+|[\d.]+ ?m?s\b"
)
_FOLDERS = r"""(?<![\w@.-])(?:[A-Za-z]:|~)?[/\\][^\s'"]*[/\\]"""
_QUOTED = r"""['"`‘“][^\s'"`]+['"`’”]"""
_NAMED = rf"{_QUOTED}|\b[A-Z]+_[A-Z_]+\b|command not found"


class Complaint(NamedTuple):
    line: str
    is_setup: bool = False  # It is about the machine, the setup or the call, not the code.
    is_test: bool = False  # It only names a test that failed.

    @property
    def names_its_subject(self) -> bool:
        """Whether it means the same from whichever command it comes."""
        return self.is_test or bool(re.search(_NAMED, self.line))

    @property
    def is_vague(self) -> bool:
        """Whether it means the same only from the very same command, as a timeout does."""
        return len(words_of(self.line)) <= _VAGUE_WORDS and not self.names_its_subject


def complaint_in(output: str) -> Complaint | None:
    """Return the most telling line, unless that is too vague to know again or a mere slip."""
    printed = [line for line in _lines(output) if line and not line.startswith("Exit code")]
    lines = [line for line in printed if not re.search(_NOISE, line) and words_of(line)]
    slips = [line for line in lines if re.search(_SLIP, line)]
    telling = [line for line in lines if line not in slips]
    for line in telling:
        if re.search(_SETUP, line):
            return Complaint(line, is_setup=True)
    troubled = [line for line in telling if re.search(_TROUBLE, line)]
    if troubled and all(line.startswith("FAIL") for line in slips):
        return Complaint(troubled[0])
    if tests := [line for line in lines if re.match(_FAILED_TEST, line)]:
        return Complaint(tests[0].partition(" - ")[0], is_test=True)
    is_plain_refusal = telling and len(printed) <= 2 and re.search(_REFUSAL, telling[0])
    return Complaint(telling[0]) if is_plain_refusal and not slips else None


def words_of(line: str) -> list[str]:
    """Return the words that stay from one occurrence to the next, or none if they are too few."""
    line = re.sub(r"""((?:module|package|named) ['"`][^'"`]+['"`]).*""", r"\1", line)
    line = re.sub(_FOLDERS, "", re.sub(_PLACE, "", line))
    found = re.findall(r"[^\W\d][\w./-]*\w|[^\W\d]|\b[45]\d\d\b", line.lower().removesuffix("…"))
    lasting = (w for w in found if w not in _FILLER and not re.search(r"\d{4}|\d[a-f]+\d", w))
    words = list(dict.fromkeys(lasting))[:_MOST_WORDS]
    return sorted(words) if len(words) >= _LEAST_WORDS else []


def without_names(line: str) -> str:
    return re.sub(_QUOTED, "", line)


def is_same(known: Iterable[str], words: Iterable[str]) -> bool:
    """Tell whether a line with these `words` makes the complaint that has the `known` ones."""
    before, now = set(known), set(words)
    return before <= now and len(now - before) <= _STRAY_WORDS


def recurs(known: list[str], output: str) -> bool:
    """Tell whether `output` makes the complaint that has these words."""
    lowered = excerpt(output).lower()
    if not known or not all(word in lowered for word in known):
        return False
    longest = max(known, key=len)
    suspects = (line for line in _lines(output) if longest in line.lower())
    forms = (form for line in suspects for form in (line, line.partition(" - ")[0]))
    return any(is_same(known, words_of(form)) for form in forms)


def excerpt(output: str) -> str:
    if len(output) <= _HEAD_CHARS + _TAIL_CHARS:
        return output
    return f"{output[:_HEAD_CHARS]}\n{output[-_TAIL_CHARS:]}"


def _lines(output: str) -> Iterator[str]:
    for line in excerpt(output).split("\n"):
        bare = re.sub(_PREFIX, "", line.strip()[:_LINE_CHARS])
        yield bare.removesuffix("</tool_use_error>").strip()
