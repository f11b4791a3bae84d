"""Judges a command by its output, where a pipe or a later step hid its exit status."""

import re

_READ_CHARS = 2000
_HIDES_STATUS = r"\||;\s*(?:echo|true)\b"
_FAILURE = (
    r"(?m)^.{0,200}\b[1-9]\d{0,5} (?:fail(?:ed|ing|ures?)?|errors?)\b.*"
    r"|^(?:(?:--- )?FAIL(?:ED)?\b|(?:error|fatal)(?:\[\w+\])?:).*"
    r"|^.{0,200}command not found.*"
)


def hidden_failure(command: str, output: str) -> str:
    """Return the line that shows that a command failed although it exited with 0, or ""."""
    if not re.search(_HIDES_STATUS, command):
        return ""
    found = re.search(_FAILURE, output[-_READ_CHARS:])
    return found[0].strip() if found else ""
