"""The user's corrections: keep, drop, edit and add. Only the user's own commands lead here."""

from collections.abc import Sequence

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import one_line
from recall_memory.history import corrections, personal
from recall_memory.history.corrections import Action, Correction
from recall_memory.history.gate import Gate
from recall_memory.history.personal import PersonalRule
from recall_memory.history.private import without_typed
from recall_memory.memory.corrected import record_of
from recall_memory.memory.item import Item, ItemKind, Scope, State, id_for, letters
from recall_memory.memory.state import Memory

MAX_CHARS = 600
_SHORTEST_ID = 4


def find(memory: Memory, name: str) -> Item:
    """Return the item that has this id, or the only one whose id starts so."""
    name = name.strip("[],").lower()
    found = [item for item in memory.items.values() if item.id.startswith(name)]
    if len(found) == 1 and len(name) >= _SHORTEST_ID:
        return found[0]
    if of_turn := [item.id for item in memory.items.values() if name and item.ref == name]:
        raise RecallError(f"{name} is a turn's ref. Give an item's id: {', '.join(of_turn)}.")
    fault = "is too short to name one item" if found else "is no item's id"
    raise RecallError(f"{one_line(name, 40)!r} {fault}. `recall memory --all` lists the ids.")


def keep(project: Project, items: Sequence[Item], *, everywhere: bool = False) -> None:
    if everywhere:
        for item in items:
            if item.kind != ItemKind.RULE:
                raise RecallError(f"{item.id} is a {item.kind}, and only a rule can be personal.")
    record(project, [record_of(item, Action.KEEP) for item in items if not _is_only_personal(item)])
    if everywhere:
        for item in items:
            personal.put(PersonalRule(item.id, item.text, item.time, item.ref))


def drop(project: Project, items: Sequence[Item]) -> None:
    record(project, [record_of(item, Action.DROP) for item in items if not _is_only_personal(item)])
    personal.remove(lambda rule: rule.id in {item.id for item in items})


def edit(project: Project, item: Item, text: str) -> Item:
    item = item._replace(text=cleaned(project, text))
    if not _is_only_personal(item):
        record(project, [record_of(item, Action.EDIT)])
    for rule in personal.load():
        if rule.id == item.id:
            personal.put(rule._replace(text=item.text))
    return item


def add(project: Project, memory: Memory, text: str, *, everywhere: bool = False) -> str:
    """Make a rule and return its id. One that stands in the same words is kept instead."""
    text = cleaned(project, text)
    for item in memory.of_kind(ItemKind.RULE):
        if item.stands and item.scope != Scope.BRANCH and letters(item.text) == letters(text):
            keep(project, [item], everywhere=everywhere)
            return item.id
    if everywhere:
        personal.put(PersonalRule(personal.id_for(text), text))
        return personal.id_for(text)
    name = id_for("", ItemKind.RULE, text)
    record(project, [Correction(clock.now(), Action.ADD, name, ItemKind.RULE, text)])
    return name


def cleaned(project: Project, text: str) -> str:
    """Return `text` as an item holds it: redacted, and on one line."""
    if len(text) > MAX_CHARS:
        raise RecallError(f"The text is over the limit of {MAX_CHARS} characters. Shorten it.")
    line = " ".join(Gate(project).clean(without_typed(text)).split())
    if not letters(line):
        raise RecallError("The text has no words. Give them after the command.")
    return line


def record(project: Project, made: Sequence[Correction]) -> None:
    """Store each after all others on its item, even where another machine's clock ran ahead."""
    if not made:
        return
    with project.store.lock():
        latest = {earlier.id: earlier.time for earlier in corrections.load(project.store)}
        stamped = []
        for correction in made:
            after = clock.from_epoch(clock.to_epoch(latest.get(correction.id, "")) + 0.001)
            latest[correction.id] = max(correction.time, after)
            stamped.append(correction._replace(time=latest[correction.id]))
        corrections.append(project.store, stamped)


def _is_only_personal(item: Item) -> bool:
    """Tell whether it is in `rules.md` and has no turn in this project."""
    return (item.scope, item.state, item.ref) == (Scope.PERSONAL, State.IN_FORCE, "")
