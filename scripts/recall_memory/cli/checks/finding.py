"""What a check yields."""

from collections.abc import Callable
from typing import NamedTuple

OK, NOTE, PROBLEM = "ok", "note", "problem"
Command = Callable[[str], str]  # How this user would type one.


class Finding(NamedTuple):
    check: str
    status: str
    detail: str
    remedy: str = ""
