"""Knows a lesson's failure when it comes again."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from recall_memory.language import signatures


class Known(NamedTuple):
    """What a hook needs of a lesson. Most fields are those of `lessons.Lesson`."""

    account: str
    reason: str
    words: list[str]
    needs: list[str]
    shape: list[str]
    shape_needs: list[str]
    action: list[str]
    marks: list[str]
    step: str  # How its remedy begins, if that is one step before the same command.
    is_warning: bool
    recurs: bool
    ref: str
    time: str

    @property
    def line(self) -> str:
        said = self.reason and f" The agent had said: “{self.reason}”"
        return f"{self.time[:10]}: {self.account}{said} [{self.ref}]"


def after_call(lessons: Iterable[Known], ran: str, output: str, *, failed: bool) -> list[Known]:
    """Return those that apply, best first. Unless it `failed`, a call may only show their line."""
    called, typed = set(tokens(ran)), set(ran.split())
    same, alike = [], []
    for lesson in sorted(lessons, key=lambda lesson: not called.issuperset(lesson.action)):
        is_remedy_in_use = bool(lesson.marks) and typed.issuperset(lesson.marks)
        if is_remedy_in_use or not (failed or called.issuperset(lesson.action)):
            continue
        if is_met(lesson.words, lesson.needs, ran, output):
            same.append(lesson)
        elif called.issuperset(lesson.shape_needs) and signatures.resembles(lesson.shape, output):
            alike.append(lesson)
    return [lesson for lesson in same or alike if not _is_suggested(lesson.step, output)]


def _is_suggested(step: str, output: str) -> bool:
    """Tell whether the failure gives the remedy itself, and does not just echo a script's line."""
    lines = (line for line in output.split("\n") if "$ " not in line and not line.startswith(">"))
    return " " in step and any(f" {step}" in re.sub("[`'\"]", " ", f" {line}") for line in lines)


def in_prompt(lessons: Iterable[Known], prompt: str) -> list[Known]:
    return [lesson for lesson in lessons if is_met(lesson.words, lesson.needs, "", prompt)]


def is_met(words: list[str], needs: list[str], ran: str, output: str) -> bool:
    return signatures.recurs(words, output) and set(tokens(f"{ran} {output}")).issuperset(needs)


def tokens(text: str) -> list[str]:
    """Split a call into the names of its programs, servers, hosts and files."""
    found = re.findall(r"[\w.-]+", text.replace("__", " ").replace(".exe", ""))
    return [token.rstrip("0123456789.") or token for token in found]  # `pip3` is `pip`.
