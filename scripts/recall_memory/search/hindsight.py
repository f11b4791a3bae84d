"""Adds to hits what is known only later: how their sessions ended, and what was taken back."""

from recall_memory.history.gate import Gate
from recall_memory.language import terms
from recall_memory.memory import outlining
from recall_memory.memory.item import Item, ItemKind, State
from recall_memory.search import titles
from recall_memory.search.find import Hit, Replaced
from recall_memory.search.past import Past, memory_of

_MOST_REPLACED = 2


def added(hits: list[Hit], past: Past) -> list[Hit]:
    if not hits:
        return hits
    memory, gate = memory_of(past.project), Gate(past.project)
    known = {outline.session: outline for outline in memory.outlines.values()}
    sessions = {hit.message.turn.session for hit in hits}
    outline_of = {it: known.get(it) or outlining.of_turns(past.session(it)) for it in sessions}
    title_of = {
        name: titles.of_outline(outline) or titles.of(past.session(name))
        for name, outline in outline_of.items()
    }
    ended: dict[str, list[Replaced]] = {}
    for item in memory.items.values():
        if was_replaced(item):
            ended.setdefault(item.ref, []).append(Replaced(gate.clean(item.text), item.ended_by))
    return [
        hit._replace(
            title=gate.clean(title_of[hit.message.turn.session]),
            outcome=gate.clean(outline_of[hit.message.turn.session].outcome),
            replaced=_nearest(ended.get(hit.message.turn.ref, []), hit),
        )
        for hit in hits
    ]


def was_replaced(item: Item) -> bool:
    """Say whether a later turn took back a rule or a decision, and did not just carry it out."""
    is_choice = item.kind in (ItemKind.DECISION, ItemKind.RULE)
    has_ended = item.state == State.ENDED and item.ended_by not in ("", item.ref)
    return is_choice and has_ended and not is_carried_out(item)


def is_carried_out(item: Item) -> bool:
    """Say whether an answer or a plan ended only because the work that it was for did."""
    is_for_work = item.details.get("for_work") and not item.details.get("overruled")
    return item.state == State.ENDED and bool(is_for_work)


def _nearest(replaced: list[Replaced], hit: Hit) -> tuple[Replaced, ...]:
    shown = terms.subject(hit.snippet.text)
    nearest_first = sorted(replaced, key=lambda one: -terms.share(terms.subject(one.text), shown))
    return tuple(nearest_first[:_MOST_REPLACED])
