"""Finds what a user pasted into a message.

Code and terminal output are told line by line wherever a prompt is read. This finds the rest:
what a harness tagged, and other people's prose, which reads just like the user's own.
"""

import re

from recall_memory.base.turn import PASTE_MARK
from recall_memory.harness import paste_signs as signs

_TAG = "pasted_content"
_TAGGED = rf"(?s)<{_TAG}([^>\n]{{0,200}})>(.*?)(?:</{_TAG}\1>|\Z)"
_LINE_CHARS = 200  # A longer line introduces, opens and closes nothing.
_DOCUMENT_CHARS = 1500
_CHAT_MESSAGE_LINES = 12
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
        text = _without_untagged(text.strip().split("\n"), pastes)
    else:
        text = _without_quotations(text, pastes)
    has_words = text.replace(PASTE_MARK, "").strip()
    return text.strip() if has_words or not pastes else "", pastes


def tagged(text: str) -> list[tuple[int, int]]:
    """Return where each paste starts and ends that has both its tags."""
    found = re.finditer(_TAGGED, text) if f"</{_TAG}" in text else ()
    return [paste.span() for paste in found if paste.end() > paste.end(2)]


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
    has_quotation = any(end in line for end in _QUOTATION_ENDS)
    if not has_quotation or re.search(signs.CLAIMED, line.partition('"')[0]):
        return line
    pastes += [found[2] for found in re.finditer(signs.QUOTATION, line)]
    return re.sub(signs.QUOTATION, rf"\1{PASTE_MARK}", line)


def _end_of_paste(lines: list[str], short: list[str], at: int, before: str) -> int:
    """Return the line after a paste that starts at `at`, or `at` if none does."""
    rest = range(at + 1, len(lines))
    if lines[at].startswith("> ") and not re.search(signs.SCRIPT_BANNER, f"{before}\n{short[at]}"):
        return next((n for n in rest if not lines[n].startswith(">")), len(lines))
    has_colon = before.endswith((":", "："))
    if has_colon:
        is_introduced = _finds(signs.INTRODUCTION, before)
    else:
        follows_opening = at == 2 and not short[1]
        is_introduced = follows_opening and _finds(signs.INTRODUCTION_WITHOUT_COLON, before)
    if short[at] in _QUOTES and (is_introduced or has_colon):
        return next((n + 1 for n in rest if short[n] == short[at]), at)
    if is_introduced and re.search(signs.PROGRAM_OUTPUT, before):
        return next((n for n in rest if not short[n]), len(lines))
    is_message = _is_mail(short, at) or _is_chat(short, at) or _is_letter(short, at, before)
    if is_introduced or is_message or _is_document(lines, at, before):
        return _end_of_letter(short, at) or _before_request(short, at)
    return at


def _is_mail(short: list[str], at: int) -> bool:
    return sum(bool(re.match(signs.HEADER, line)) for line in short[at : at + 2]) == 2


def _is_letter(short: list[str], at: int, before: str) -> bool:
    """One that is all of the message is the user's own, to the agent."""
    if not re.match(signs.GREETING, short[at]):
        return False
    return bool(before) or 0 < _end_of_letter(short, at) < len(short)


def _is_chat(short: list[str], at: int) -> bool:
    """A chat program copies each message with its writer's name and its time."""
    if ":" not in short[at] or not re.match(signs.CHAT_LINE, short[at]):
        return False
    return any(re.match(signs.CHAT_LINE, line) for line in short[at + 1 : at + _CHAT_MESSAGE_LINES])


def _is_document(lines: list[str], at: int, before: str) -> bool:
    """A short request that points at a long text after it. One with headings is read as a plan."""
    if at != 2 or lines[1].strip() or not _finds(signs.POINTS_AHEAD, before):
        return False
    rest = "\n".join(["", *lines[at:]])
    speaks_as_user = re.search(r"\bI (?:want|need|think|would)\b", rest)
    return len(rest) > _DOCUMENT_CHARS and "\n#" not in rest and not speaks_as_user


def _end_of_letter(short: list[str], at: int) -> int:
    """Return the line after the sign-off and the name below it, or 0."""
    for number in range(at + 1, len(short)):
        if re.match(signs.SIGN_OFF, short[number]):
            end = number + 1
            while end < len(short) and 0 < len(short[end].split()) < 5 and short[end][-1] != ".":
                end += 1
            return end
    return 0


def _before_request(short: list[str], at: int) -> int:
    """A paste with no clear end runs to the last paragraph, if that asks for something about it."""
    last = max((n for n in range(at, len(short)) if not short[n]), default=0)
    if not last:
        return len(short)
    is_question = last + 2 == len(short) and short[-1].endswith(("?", "？"))
    return last if is_question or re.match(signs.CLOSING_REQUEST, short[last + 1]) else len(short)


def _finds(pattern: str, line: str) -> bool:
    return bool(re.search(pattern, line)) and not re.search(signs.CLAIMED, line)
