"""The rules, suggestions and decisions that hold on a branch."""

from recall_memory.memory.item import Item, ItemKind, Scope, State
from recall_memory.memory.state import Memory

_HALF_LIFE = 60  # How many newer suggestions halve one's rank.


def rules(memory: Memory, session: str, branch: str) -> list[Item]:
    """Return the rules that hold on `branch`, oldest first."""
    return [rule for rule in _on(memory, session, branch) if rule.state == State.IN_FORCE]


def suggestions(memory: Memory, session: str, branch: str) -> list[Item]:
    """Return the remarks that may be rules, the likeliest first."""
    found = [rule for rule in _on(memory, session, branch) if rule.state == State.SUGGESTED]
    rank = {r.id: r.weight * 0.5 ** (age / _HALF_LIFE) for age, r in enumerate(reversed(found))}
    return sorted(found, key=lambda rule: -rank[rule.id])


def in_session(memory: Memory, session: str) -> list[Item]:
    """Return the rules in force where `session` works, and the suggestions that it gave."""
    outline = memory.outlines.get((session, ""))
    standing = _on(memory, session, outline.branch if outline else "")
    return [rule for rule in standing if rule.state == State.IN_FORCE or rule.session == session]


def decisions(memory: Memory, session: str, branch: str) -> list[Item]:
    """Return the decisions that hold on `branch`, oldest first. All of `session`'s own do."""
    return [
        item
        for item in memory.standing(ItemKind.DECISION, session)
        if item.scope != Scope.BRANCH or item.branch == branch or item.session == session
    ]


def _on(memory: Memory, session: str, branch: str) -> list[Item]:
    standing = memory.standing(ItemKind.RULE, session)
    return [rule for rule in standing if rule.scope != Scope.BRANCH or rule.branch == branch]
