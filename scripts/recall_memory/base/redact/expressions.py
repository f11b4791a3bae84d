"""Tells an expression in source code from a literal that only has punctuation in it."""

from __future__ import annotations

from recall_memory.base.redact import values
from recall_memory.base.redact.values import DIGITS, compiled

_LONGEST_READ = 300
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_GROUP = "\0"  # Stands for a pair of brackets and all that is between them.
_NAME = r"\$?[A-Za-z_]\w*"
_MEMBER = r"(?:[?!&]?\.|::|->)"
_OPERAND = rf"[&*!@]{{0,2}}(?:{_NAME}|{_GROUP})(?:{_MEMBER}{_NAME}|(?:!|\?\.|::)?{_GROUP})*[?!]?"
_UNFINISHED = r"""\A(?:\Z|["'\\]|[A-Za-z_.]+ )|[,([{]\Z|[,)\]] """
_END = r"""(?:[\s`"'\\]|\Z|[,;:.)\]}>]+(?:[\s`"'\\]|\Z)|(?<=\0)[,;)]|[,;]\w+[=:])"""
_EXPRESSION = rf"({_OPERAND}(?:(?:&&|\|\||\?\?){_OPERAND})*)(?={_END})"


def is_expression(text: str, start: int) -> bool:
    """Tell whether what starts here parses, to its end, as more than a single name.

    A password with a bracket or a dot in it breaks the grammar, or has a random part.
    """
    line = text[start : start + _LONGEST_READ].partition("\n")[0].partition("\\n")[0]
    line = line.removesuffix("\\r").rstrip()
    outline = _outline(line)
    match = compiled(_EXPRESSION).match(outline)
    if not match:
        return False
    code = match[1].rstrip("?!")
    if code == _GROUP:
        inside = line[1:].partition(_CLOSERS[line[0]])[0]
        is_password = inside.isalnum() and values.looks_like_password(inside)
        return " " in inside or not (is_password or values.looks_random(inside))
    names = compiled(_NAME).findall(code)
    is_called = _GROUP in code
    if code in names or (not is_called and any(map(_is_random_name, names))):
        return False
    if is_called:
        has_arguments = line.endswith("(") or "'" in line or '"' in line
        return has_arguments or not (names and _is_random_name(names[0]))
    # Passwords such as "ana.lopez1" end in a digit far more often than attributes do.
    ends_statement = outline.startswith((";", ",", ")"), match.end())
    return code[-1] not in DIGITS or ends_statement


def _is_random_name(name: str) -> bool:
    return "_" not in name and values.looks_random(name)


def _outline(line: str) -> str:
    """Return the first word of `line`, with each outermost bracket folded into one mark."""
    word = line.partition(" ")[0]
    if _CLOSERS.keys().isdisjoint(word):
        return word
    outline = ""
    awaited: list[str] = []
    opened_at = 0
    for at, char in enumerate(line):
        if char in _CLOSERS and (char != "<" or not awaited or awaited[-1] == ">"):
            opened_at = opened_at if awaited else at
            awaited.append(_CLOSERS[char])
        elif not awaited:
            outline += char
            if char.isspace():
                break
        elif char == awaited[-1]:
            awaited.pop()
            outline += "" if awaited else _GROUP
    if awaited:
        # Arguments may go on in the next line, but a lone word after a bracket is no argument.
        rest = line[opened_at + 1 :]
        outline += _GROUP if compiled(_UNFINISHED).search(rest) else line[opened_at:]
    return outline
