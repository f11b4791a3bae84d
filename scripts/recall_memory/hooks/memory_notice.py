"""Tells the user at a start what now binds, so that a wrong rule is seen and dropped."""

import time

from recall_memory.base import clock
from recall_memory.base.store import LOCAL
from recall_memory.base.text import counted, one_line
from recall_memory.briefing.binding import Binding
from recall_memory.briefing.saved import Context
from recall_memory.history.gate import Gate
from recall_memory.hooks.call import HookCall
from recall_memory.memory.item import Item, ItemKind, State

_ANNOUNCED = f"{LOCAL}/announced.json"
_MOST_SHOWN = 3
_RULE_CHARS = 120
_SECONDS_BETWEEN_NUDGES = 7 * clock.DAY


def loaded(binding: Binding, *more: str) -> str:
    """Name what the model was given, as in "2 rules, 1 note and the digest"."""
    counts = ((len(binding.rules), "rule"), (len(binding.notes), "note"))
    *first, last = [counted(*count) for count in counts if count[0]] + list(filter(None, more))
    return f"{', '.join(first)} and {last}" if first else last


def news(call: HookCall, context: Context) -> str:
    """Show each new rule once, and at most once a week say that new suggestions wait."""
    if call.event.is_headless or not context.memory or not call.may_store():
        return ""
    store = call.project.store
    before = {"rules": [], "nudged": 0, "suggested": "", **store.load(_ANNOUNCED)}
    told, rules = dict(before), context.memory.standing(ItemKind.RULE)
    known = set(before["rules"])
    new = [rule for rule in context.binding.rules if not rule.confirmed and rule.id not in known]
    sentences = []
    if new:
        shown = new[-_MOST_SHOWN:]
        known.update(rule.id for rule in new)
        told["rules"] = [rule.id for rule in rules if rule.id in known]
        sentences.append(Gate(call.project).clean(_of_new_rules(shown, len(new) - len(shown))))
    if context.binding.left_out:
        sentences.append(f"{context.binding.left_out} more did not fit; see /recall:doctor.")
    waiting = [rule.time for rule in rules if rule.state == State.SUGGESTED]
    is_due = time.time() - before["nudged"] > _SECONDS_BETWEEN_NUDGES
    if is_due and max(waiting, default="") > before["suggested"]:
        told.update(nudged=time.time(), suggested=max(waiting))
        sentences.append(f"/recall:memory has {counted(len(waiting), 'suggestion')} waiting.")
    if told != before:
        store.save(_ANNOUNCED, told)
    return " ".join(sentences)


def _of_new_rules(shown: list[Item], more: int) -> str:
    listed = ", ".join(f'"{one_line(rule.text, _RULE_CHARS)}" ({rule.id})' for rule in shown)
    if len(shown) == 1:
        return f"New rule: {listed}; /recall:memory drop {shown[0].id} removes it."
    rest = f" and {more} more" if more else ""
    return f"New rules: {listed}{rest}; /recall:memory drop ID removes one."
