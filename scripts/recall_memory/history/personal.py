"""`rules.md`, beside the user's config: the rules that hold in all of their projects."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from recall_memory.base import clock, files, user
from recall_memory.base.project import Project
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import SMALL_FILE
from recall_memory.history import notes
from recall_memory.history.erasure import Erasure

_HEADER = "# Personal rules\n\n<!-- Each line binds in all of your projects. Edit freely. -->\n"
_ORIGIN = r"<!-- (\w{7}) (\S+) ?(\w*) -->$"


class PersonalRule(NamedTuple):
    id: str
    text: str
    time: str = ""
    ref: str = ""  # The turn that gave it, in whichever project that was.


def path() -> str:
    return os.path.join(user.config_folder(), "rules.md")


def load() -> list[PersonalRule]:
    return [rule for line in _lines() for rule in _parsed(line)]


def id_for(text: str) -> str:
    return fingerprint(f"personal {text}")[:7]


def put(rule: PersonalRule) -> None:
    """Add a rule, in place of any that has its id."""
    origin = " ".join(filter(None, [rule.id, rule.time or clock.now(), rule.ref]))
    _rewrite(lambda other: other.id == rule.id, f"- {rule.text} <!-- {origin} -->")


def remove(is_gone: Callable[[PersonalRule], bool]) -> None:
    if any(map(is_gone, load())):
        _rewrite(is_gone)


def erase(project: Project, plan: Erasure) -> None:
    """Remove the rules whose turns or words are being forgotten."""
    remove(lambda rule: rule.ref in plan.refs or plan.erases_line(path(), rule.text))


def _rewrite(is_gone: Callable[[PersonalRule], bool], *added: str) -> None:
    """The user's other lines stay as they are, and so does a link into their dotfiles."""
    user.create(user.config_folder())
    user.create(user.state_folder())
    with files.locked(os.path.join(user.state_folder(), "rules.lock"), patience=10):
        kept = [line for line in _lines() if not any(map(is_gone, _parsed(line)))]
        text = "\n".join([*(kept or [_HEADER]), *added, ""])
        files.replace(os.path.realpath(path()), [text.encode()])


def _lines() -> list[str]:
    text = files.read_text(path(), SMALL_FILE, follow=True).rstrip("\n")
    return text.split("\n") if text else []


def _parsed(line: str) -> list[PersonalRule]:
    """Return the line's rule, if it has one. A line typed by hand says nothing of its origin."""
    origin = re.search(_ORIGIN, line.rstrip())
    texts = [" ".join(text.split()) for text in notes.items(line[: origin and origin.start()])]
    if origin:
        return [PersonalRule(origin[1], text, origin[2], origin[3]) for text in texts]
    return [PersonalRule(id_for(text), text) for text in texts]
