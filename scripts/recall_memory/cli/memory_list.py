"""How `recall memory` lists items."""

from argparse import Namespace

from recall_memory.base.project import Project
from recall_memory.base.store import NOTES
from recall_memory.base.text import counted, one_line
from recall_memory.cli.console import Console
from recall_memory.history import adoption, notes
from recall_memory.history.gate import Gate
from recall_memory.lookback import standing
from recall_memory.memory import proposals
from recall_memory.memory.item import Item, ItemKind, State
from recall_memory.memory.state import Memory

_FIELDS = ("id", "kind", "text", "ref", "time", "scope", "state", "branch", "author", "ended_by")
_STATES = {
    State.IN_FORCE: "in force",
    State.SUGGESTED: "suggested",
    State.ENDED: "ended",
    State.DROPPED: "dropped",
}
_MOST_LISTED = 10  # Under a heading, unless it is that of the rules in force or was asked for.
_TEXT_CHARS = 600


def show(project: Project, memory: Memory, out: Console, args: Namespace) -> None:
    items = list(memory.items.values()) if args.all else standing.items(project, memory)
    clean = Gate(project).clean  # The log may have been edited by hand.
    items = [i._replace(text=clean(i.text)) for i in items if args.kind in (None, i.kind)]
    if args.json:
        out.json([as_json(item) for item in items])
        return
    for kind in ItemKind.ALL:
        for state in _STATES:
            group = [item for item in items if (item.kind, item.state) == (kind, state)]
            is_whole = args.all or args.kind or (kind, state) == (ItemKind.RULE, State.IN_FORCE)
            _print_group(group, len(group) if is_whole else _MOST_LISTED, out)
    if not args.kind:
        _print_others(project, memory, out)
    if items:
        out.line(
            f"Correct them with {out.command('memory keep|drop ID')}, edit ID TEXT or add TEXT."
        )
    else:
        out.line(f"Nothing to list yet. {out.command('memory add TEXT')} makes a rule.")


def as_json(item: Item) -> dict[str, object]:
    fields = {name: getattr(item, name) for name in _FIELDS}
    return {**fields, "confirmed": item.confirmed, "binds": _binds(item)}


def as_dropped(item: Item) -> Item:
    return item._replace(state=State.DROPPED, confirmed=False)


def _binds(item: Item) -> bool:
    return (item.kind, item.state) == (ItemKind.RULE, State.IN_FORCE) and item.proved


def _print_group(group: list[Item], most: int, out: Console) -> None:
    if not group:
        return
    kind, state = group[0].kind, group[0].state
    ranked = sorted(group, key=standing.rank)
    out.line((f"{kind.capitalize()}s, {_STATES[state]}", "bold"))
    for item in sorted(ranked[-most:], key=lambda item: item.time):
        text = f"  {item.time[:10]:10}  {one_line(item.text, _TEXT_CHARS)}"
        out.line("  ", (item.id, "yellow"), text, (_remarks(item), "dim"))
    if len(group) > most:
        out.line(f"  and {len(group) - most:,} more: {out.command(f'memory --kind {kind}')}")
    out.line()


def _remarks(item: Item) -> str:
    remarks = standing.remarks(item)
    ref = f" [{item.ref}]" if item.ref else ""
    return f"{ref} ({'; '.join(remarks)})" if remarks else ref


def _print_others(project: Project, memory: Memory, out: Console) -> None:
    if waiting := proposals.waiting(project, memory):
        out.line((f"Proposed by the agent; {out.command('memory accept')} says yes", "bold"))
        for proposal in waiting:
            out.line(f"  {proposals.describe(proposal)}")
        out.line()
    if adoption.glance(project.store):
        out.line(f"Rules given under another home do not bind yet; see {out.command('adopt')}.")
    if pinned := notes.items(notes.pinned(project)):
        binding = len(notes.proved(project))
        out.line(f"{NOTES} has {counted(len(pinned), 'pinned note')}, {binding} of them in force.")
