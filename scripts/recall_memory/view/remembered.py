"""The user's memory as the page lists it: in groups, each item with its corrections."""

from typing import Any

from recall_memory.base.project import Project
from recall_memory.history.gate import Gate
from recall_memory.lookback import standing
from recall_memory.memory.item import Item, ItemKind, Scope, State
from recall_memory.memory.state import Memory

_HEADINGS = {
    ItemKind.RULE: "Rules",
    State.SUGGESTED: "Suggestions",
    ItemKind.DECISION: "Decisions",
    ItemKind.LESSON: "Lessons",
    ItemKind.THREAD: "Open threads",
}


def groups(project: Project, memory: Memory) -> list[dict[str, Any]]:
    """Return what stands, other than personal rules, with the likeliest or latest first."""
    gate = Gate(project)
    found: dict[str, list[dict[str, Any]]] = {heading: [] for heading in _HEADINGS.values()}
    for item in sorted(standing.items(project, memory), key=standing.rank, reverse=True):
        if not (item.scope == Scope.PERSONAL and item.confirmed):
            heading = _HEADINGS.get(item.state) or _HEADINGS[item.kind]
            found[heading].append(_entry(item, gate))
    return [{"heading": heading, "items": items} for heading, items in found.items() if items]


def _entry(item: Item, gate: Gate) -> dict[str, Any]:
    remarks = ["kept by you"] if item.confirmed else standing.remarks(item)
    return {
        "text": gate.clean(item.text),
        "quote": gate.clean(item.quote or item.text),
        "ref": item.ref,
        "time": item.time,
        "remarks": [gate.clean(remark) for remark in remarks],
        "commands": _commands(item),
    }


def _commands(item: Item) -> list[str]:
    if not item.id.isalnum():  # From a file that was edited by hand: not for a shell.
        return []
    actions = ["drop"] if item.confirmed else ["keep", "drop"]
    return [f"memory {action} {item.id}" for action in actions]
