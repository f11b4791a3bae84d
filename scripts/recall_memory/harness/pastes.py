"""Finds what a user pasted into a message.

Code and terminal output are told line by line wherever a prompt is read. This finds the rest:
what a harness tagged, and other people's prose, which reads just like the user's own.
"""

import re

from recall_memory.base.turn import PASTE_MARK

_TAG = "pasted_content"
_TAGGED = rf"(?s)<{_TAG}([^>\n]{{0,200}})>(.*?)(?:</{_TAG}\1>|\Z)"
_LINE_CHARS = 200  # A longer line introduces, opens and closes nothing.
_DOCUMENT_CHARS = 1500
_CHAT_MESSAGE_LINES = 12
_SOURCES = (
    r"(?:e-?mail|mail|message|ticket|issue|review|comment|report|feedback|complaint|readme|docs?"
    r"|documentation|article|post|chat|thread|transcript|reply|answer|response|notes?|text|page)"
)
_REPORTS = r"(?<!\bI )(?<!\bwe )\b(?:wrote|writes|said|says|sent|reported|replied|posted|forwarded)"
_INTRODUCTION = (
    rf"(?i){_REPORTS}\b|\b{_SOURCES} (?:from|say)\b|\b(?:pasted|pasting|copied)\b"
    rf"|\b(?:here(?:'s|’s| is| are)|below is|got|received|translate|summari[sz]e)\b.*\b{_SOURCES}\b"
    rf"|\bfrom (?:the|an?|our|their) (?:\w+ )?{_SOURCES}\b|\b(?:got|received|came)\b.*\bfrom\b"
    r"|^(?:\w+ ){0,2}(?:e-?mail|ticket|complaint|bug report|review comments?)(?: #?\d+)?:"
)
_INTRODUCTION_WITHOUT_COLON = rf"(?i)(?:{_REPORTS}|\b{_SOURCES} say)$|\b{_SOURCES} below\b"
_QUOTATION = rf'(?i)({_REPORTS}[:,]? )(["“](?:[^\s"“”]+ ){{3,300}}[^\s"“”]*[.!?]["”])'
_NAME, _CLOCK = r"[\w.@-]{1,20}(?: [\w.-]{1,20})?", r"\d?\d:\d\d(?: ?[AP]M)?"
_CHAT_LINE = rf"{_NAME}(?: +\[{_CLOCK}\]|  +{_CLOCK}| — .*{_CLOCK})$|\[{_CLOCK}\] {_NAME}: "
_CLAIMED = (
    r"(?i)\b(?:my (?:feedback|review|comments?|notes?|answer|reply)|rules?|remember|I said)\b"
)
_POINTS_AHEAD = r"(?i)\b(?:this|these|following|below)\b"
_HEADER = r"(?i)(?:from|to|cc|subject|date|sent): \S|-+ ?(?:original|forwarded) message"
_GREETING = (
    r"(?i)(?:hi|hello|hey|dear|good (?:morning|afternoon))\b(?! claude| codex)[\w .]{0,40}[,!]$"
)
_SIGN_OFF = (
    r"(?i)(?:(?:kind|best|warm) )?(?:regards|wishes|sincerely|cheers|best|(?:many )?thanks"
    r"|thank you|yours(?: \w+)?)(?:[,.!]?|, [\w .]{1,30})$"
)
_CLOSING_REQUEST = (
    r"(?i)(?:please |can you |could you |now |so )?(?:fix|check|look|investigate|find|explain|draft"
    r"|summari[sz]e|translate|address|implement|handle|reply|answer|what|why|how|is|does"
    r"|do(?! not))\b"
    r"(?:.*\b(?:this|that|it|them|they|he|she|her|him|above|you think)\b|(?: \S+){0,2}$)"
)
_SCRIPT_BANNER = r"(?m)^> \S+@\d"  # npm prints it, and the script's line below.
_QUOTATION_ENDS = ('."', '!"', '?"', ".”", "!”", "?”")
_QUOTES = ('"""', "'''", "---")


def parted(text: str) -> tuple[str, list[str]]:
    """Return the typed words, with a mark in place of each paste, and the pastes."""
    pastes: list[str] = []

    def lifted(paste: str) -> str:
        pastes.append(paste.strip())
        return PASTE_MARK

    if f"<{_TAG}" in text:
        text = re.sub(_TAGGED, lambda found: lifted(found[2].removesuffix(f"</{_TAG}>")), text)
    elif "\n" in text:
        text = _without_untagged(text.split("\n"), pastes)
    else:
        text = _without_quotations(text, pastes)
    has_words = text.replace(PASTE_MARK, "").strip()
    return text.strip() if has_words or not pastes else "", pastes


def _without_untagged(lines: list[str], pastes: list[str]) -> str:
    short = [line.strip() if len(line) <= _LINE_CHARS else "…" for line in lines]
    kept, at, is_code, before = [], 0, False, ""
    while at < len(lines):
        is_code ^= lines[at].count("```") % 2 == 1
        is_open = short[at] and not is_code and "```" not in lines[at]
        end = _end_of_paste(lines, short, at, before) if is_open else at
        if end > at:
            pastes.append("\n".join(lines[at:end]).strip())
            kept.append(PASTE_MARK)
            at, before = end, ""
        else:
            kept.append(lines[at] if is_code else _without_quotations(lines[at], pastes))
            before = short[at] or before
            at += 1
    return "\n".join(kept)


def _without_quotations(line: str, pastes: list[str]) -> str:
    """Lift whole sentences that the user quotes from someone else."""
    if not any(end in line for end in _QUOTATION_ENDS) or re.search(_CLAIMED, line.split('"')[0]):
        return line
    pastes += [found[2] for found in re.finditer(_QUOTATION, line)]
    return re.sub(_QUOTATION, rf"\1{PASTE_MARK}", line)


def _end_of_paste(lines: list[str], short: list[str], at: int, before: str) -> int:
    """Return the line after a paste that starts at `at`, or `at` if none does."""
    rest = range(at + 1, len(lines))
    if lines[at].startswith("> ") and not re.search(_SCRIPT_BANNER, f"{before}\n{short[at]}"):
        return next((n for n in rest if not lines[n].startswith(">")), len(lines))
    if before.endswith(":"):
        is_introduced = _finds(_INTRODUCTION, before)
    else:
        is_introduced = at == 2 and not short[1] and _finds(_INTRODUCTION_WITHOUT_COLON, before)
    if short[at] in _QUOTES and (is_introduced or before.endswith(":")):
        return next((n + 1 for n in rest if short[n] == short[at]), at)
    is_mail = sum(bool(re.match(_HEADER, line)) for line in short[at : at + 2]) == 2
    is_foreign = is_introduced or is_mail or _is_chat(short, at) or _is_letter(short, at, before)
    if is_foreign or _is_document(lines, at, before):
        return _end_of_letter(short, at) or _before_request(short, at)
    return at


def _is_letter(short: list[str], at: int, before: str) -> bool:
    """One that is all of the message is the user's own, to the agent."""
    if not re.match(_GREETING, short[at]):
        return False
    return bool(before) or 0 < _end_of_letter(short, at) < len(short)


def _is_chat(short: list[str], at: int) -> bool:
    """A chat program copies each message with its writer's name and its time."""
    if ":" not in short[at] or not re.match(_CHAT_LINE, short[at]):
        return False
    return any(re.match(_CHAT_LINE, line) for line in short[at + 1 : at + _CHAT_MESSAGE_LINES])


def _is_document(lines: list[str], at: int, before: str) -> bool:
    """A short request that points at a long text after it. One with headings is read as a plan."""
    if at != 2 or lines[1].strip() or not _finds(_POINTS_AHEAD, before):
        return False
    rest = "\n".join(["", *lines[at:]])
    speaks_as_user = re.search(r"\bI (?:want|need|think|would)\b", rest)
    return len(rest) > _DOCUMENT_CHARS and "\n#" not in rest and not speaks_as_user


def _end_of_letter(short: list[str], at: int) -> int:
    """Return the line after the sign-off and the name below it, or 0."""
    for number in range(at + 1, len(short)):
        if re.match(_SIGN_OFF, short[number]):
            end = number + 1
            while end < len(short) and 0 < len(short[end].split()) < 5 and short[end][-1] != ".":
                end += 1
            return end
    return 0


def _before_request(short: list[str], at: int) -> int:
    """A paste with no clear end runs to the last paragraph, if that asks for something about it."""
    last = max((n for n in range(at, len(short)) if not short[n]), default=0)
    return last if last and re.match(_CLOSING_REQUEST, short[last + 1]) else len(short)


def _finds(pattern: str, line: str) -> bool:
    return bool(re.search(pattern, line)) and not re.search(_CLAIMED, line)
