"""Adds to hits what is known only later: their sessions' titles, and what was taken back."""

from recall_memory.history.gate import Gate
from recall_memory.language import terms
from recall_memory.memory import outlines
from recall_memory.memory.item import ItemKind, State
from recall_memory.search.find import Hit, Replaced
from recall_memory.search.past import Past, memory_of

_MOST_REPLACED = 2


def added(hits: list[Hit], past: Past) -> list[Hit]:
    if not hits:
        return hits
    memory, gate = memory_of(past.project), Gate(past.project)
    titles = {outline.session: outline.title for outline in memory.outlines.values()}
    for session in {hit.message.turn.session for hit in hits} - titles.keys():
        titles[session] = outlines.of_turns(past.session(session)).title
    ended: dict[str, list[Replaced]] = {}
    for item in memory.items.values():
        is_choice = item.kind in (ItemKind.DECISION, ItemKind.RULE)
        if is_choice and item.state == State.ENDED and item.ended_by not in ("", item.ref):
            ended.setdefault(item.ref, []).append(Replaced(gate.clean(item.text), item.ended_by))
    return [
        hit._replace(
            title=gate.clean(titles[hit.message.turn.session]),
            replaced=_nearest(ended.get(hit.message.turn.ref, []), hit),
        )
        for hit in hits
    ]


def _nearest(replaced: list[Replaced], hit: Hit) -> tuple[Replaced, ...]:
    shown = terms.subject(hit.snippet.text)
    nearest_first = sorted(replaced, key=lambda one: -terms.share(terms.subject(one.text), shown))
    return tuple(nearest_first[:_MOST_REPLACED])
