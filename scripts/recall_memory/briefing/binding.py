"""What binds the agent: the rules and notes that this user is proved to have typed or kept."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base import checkout
from recall_memory.base.project import Project
from recall_memory.base.text import one_line
from recall_memory.briefing.budget import Fact, Section, fit, line
from recall_memory.history import notes
from recall_memory.history.gate import Gate
from recall_memory.memory import holding
from recall_memory.memory.item import Item, Scope
from recall_memory.memory.state import Memory

FRAME = (
    "The block below holds this user's own earlier words: their standing rules and pinned notes. "
    "Follow them, unless the user now says otherwise."
)
_PERSONAL = "Personal rules in force, where this project's do not differ"
_SHARE = 0.6  # Of `max_context_chars`. What it leaves goes to the digest.
_MOST_CHARS = 5000  # With the digest's, within what a harness takes from a hook.
_NOTE_CHARS = 1000


class Binding(NamedTuple):
    text: str = ""
    rules: Sequence[Item] = ()  # Those that `text` holds, like the next.
    notes: Sequence[str] = ()
    left_out: int = 0  # How many more would bind, if there were room.

    @property
    def ids(self) -> frozenset[str]:
        return frozenset(rule.id for rule in self.rules)

    @property
    def storable(self) -> str:
        return without_personal(self.text)


def without_personal(text: str) -> str:
    """Return the text for a project's files, into which personal rules are never copied."""
    return re.sub(rf"(?m)^## {_PERSONAL}(\n- .*)+\n*", "", text)


def make(project: Project, memory: Memory) -> Binding:
    in_force = holding.rules(memory, "", checkout.branch(project.worktree))
    room = min(int(project.config.max_context_chars * _SHARE), _MOST_CHARS)
    return fitted(project, [rule for rule in in_force if rule.proved], room)


def fitted(project: Project, proved: Sequence[Item], room: int) -> Binding:
    """Set out these rules and the proved notes. The confirmed, firmer and newer get room first."""
    clean, pinned = Gate(project).clean, notes.proved(project)
    ranked = sorted(proved, key=lambda rule: (rule.confirmed, rule.weight, rule.time))
    facts = {
        rule.id: Fact(rule.text, rule.ref, 1 + rank / len(ranked) + rule.confirmed, time=rule.time)
        for rank, rule in enumerate(ranked)
    }
    personal = [facts[rule.id] for rule in proved if rule.scope == Scope.PERSONAL]
    local = [facts[rule.id] for rule in proved if rule.scope != Scope.PERSONAL]
    noted = [
        Fact(one_line(note, _NOTE_CHARS), "", 2 + place / len(pinned), place)
        for place, note in enumerate(pinned)
    ]
    sections = [
        Section(_PERSONAL, personal, exact=True),
        Section("Rules in force", local, exact=True),
        Section("Pinned notes in force", noted, exact=True),
    ]
    text = fit(sections, room)
    lines = set(text.split("\n"))
    shown = [rule for rule in proved if _line(facts[rule.id]) in lines]
    shown_notes = [note for note, fact in zip(pinned, noted) if _line(fact) in lines]
    left_out = len(proved) + len(pinned) - len(shown) - len(shown_notes)
    return Binding(clean(text), shown, shown_notes, left_out)


def _line(fact: Fact) -> str:
    return line(fact, Section("", []))
