"""Parses JSON as people write it: comments, trailing commas, single quotes and `False`."""

import json
import re

_LEXEME = r""""(?:[^"\\\n]|\\.)*"?|'[^'\n]*'|(?://|#)[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|[A-Za-z_][\w-]*"""
_STRING_OR_TRAILING_COMMA = r"""("(?:[^"\\\n]|\\.)*"?)|,(?=\s*[}\]])"""
_CONSTANTS = {"true": "true", "false": "false", "null": "null", "none": "null"}


def loads(text: str) -> object:
    """Parse `text`, which is {} if empty. A `JSONDecodeError` has the line as it is in `text`."""
    try:
        return json.loads(text.strip() or "{}")
    except json.JSONDecodeError:
        strict = re.sub(_LEXEME, _strict_form, text)
        strict = re.sub(_STRING_OR_TRAILING_COMMA, lambda match: match[1] or " ", strict)
        return json.loads(strict) if strict.strip() else {}


def _strict_form(match: re.Match[str]) -> str:
    token = match[0]
    if token[0] == '"':
        return token
    if token[0] in "/#":
        return " " + "\n" * token.count("\n")
    return _CONSTANTS.get(token.lower()) or json.dumps(token.strip("'"))
