"""What a correction does to memory. It takes its place among the turns by its time."""

from __future__ import annotations

from collections.abc import Sequence

from recall_memory.base import clock
from recall_memory.history.corrections import Action, Correction
from recall_memory.history.personal import PersonalRule
from recall_memory.memory.item import Item, ItemKind, Scope, State, letters
from recall_memory.memory.state import Memory

END_OF_TIME = "~"
_USERS_WEIGHT = 4.0  # More than an extractor gives.


def apply_until(memory: Memory, corrections: Sequence[Correction], time: str) -> None:
    """Apply those made before `time` that memory has not had yet. They come oldest first."""
    while memory.corrections_applied < len(corrections):
        correction = corrections[memory.corrections_applied]
        if correction.time >= time:
            return
        apply(memory, correction)
        memory.corrections_applied += 1


def record_of(item: Item, action: str) -> Correction:
    """Make a correction of `item` as of now, which is never before its turn."""
    time = max(clock.now(), item.time)
    origin = (item.ref, item.time, item.session, item.branch)
    return Correction(time, action, item.id, item.kind, item.text, item.quote, *origin)


def add_personal(memory: Memory, rule: PersonalRule) -> None:
    """Put a personal rule in force, unless later words in this project have ended it."""
    made = Correction(rule.time, Action.ADD, rule.id, ItemKind.RULE, rule.text)
    item = memory.items.get(rule.id) or _made_from(made)
    if item.stands:
        _confirm(memory, item if item.text == rule.text else _reworded(item, rule.text), item.id)
        memory.overrule(memory.items[rule.id], scope=Scope.PERSONAL)


def apply(memory: Memory, correction: Correction) -> None:
    if correction.proposed:
        if correction.action == Action.ADD and correction.id not in memory.items:
            memory.add(_made_from(correction))
    elif correction.action == Action.DROP:
        for item in _named(memory, correction):
            memory.overrule(item, state=State.DROPPED, confirmed=False, ended_by="")
    elif correction.action in (Action.KEEP, Action.EDIT, Action.ADD):
        item, *same_words = _named(memory, correction)
        if item.text != correction.text:
            item = _reworded(item, correction.text)
            for other in same_words:
                memory.overrule(other, state=State.DROPPED, confirmed=False)
        _confirm(memory, item._replace(id=correction.id), item.id)


def _named(memory: Memory, correction: Correction) -> list[Item]:
    """Return the item that is meant, then any of another kind that the same sentence gave.

    A later release may cut the turn's words differently, or find nothing in them.
    """
    of_turn = [item for item in memory.items.values() if item.ref == correction.ref]
    found = memory.items.get(correction.id)
    if not found and correction.action != Action.ADD:
        found = next((item for item in of_turn if _is_recut(item, correction)), None)
    if not found:
        return [memory.add(_made_from(correction))]
    if not found.quote:
        return [found]
    return [found, *(i for i in of_turn if i.quote == found.quote and i.kind != found.kind)]


def _is_recut(item: Item, correction: Correction) -> bool:
    was, now = letters(correction.quote or correction.text), letters(item.quote or item.text)
    is_inferred = item.kind == correction.kind and not (item.written or item.confirmed)
    return is_inferred and bool(was and now) and (was in now or now in was)


def _confirm(memory: Memory, item: Item, former_id: str) -> None:
    if item.id != former_id:
        memory.remove(memory.items[former_id])
    memory.overrule(
        item,
        state=State.IN_FORCE,
        scope=Scope.PROJECT if item.scope == Scope.PERSONAL else item.scope,
        confirmed=True,
        proved=True,
        scripted=False,
        author="",
        ended_by="",
        weight=_USERS_WEIGHT,
    )


def _made_from(correction: Correction) -> Item:
    item = Item(
        id=correction.id,
        kind=correction.kind,
        text="",
        ref=correction.ref,
        time=correction.said or correction.time,
        session=correction.session,
        branch=correction.branch,
        author="",
        proved=False,
        scripted=False,
        details={},
        state=State.SUGGESTED,
    )
    return _reworded(item, correction.text)


def _reworded(item: Item, text: str) -> Item:
    from recall_memory.memory import rules  # The usual start has nothing to reword.

    details = rules.details_for(text) if item.kind == ItemKind.RULE else {}
    if item.kind == ItemKind.LESSON:  # The new words are given when the same failure comes.
        details = item.details
    return item._replace(text=text, details=details, written=True)
