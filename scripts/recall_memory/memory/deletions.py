"""A line that the user deletes from `context.md` is a drop of its item."""

from contextlib import suppress

from recall_memory.base import checkout, files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import CONTEXT, Store
from recall_memory.history import corrections
from recall_memory.history.corrections import Action, Correction
from recall_memory.history.gate import Gate
from recall_memory.memory import corrected
from recall_memory.memory.item import Item, id_for, letters
from recall_memory.memory.state import Memory

_SHOWN = ".context-items"  # Ids and fingerprints, never text.
_ALIKE = 0.6


def note_shown(store: Store, memory: Memory, checksum: str) -> None:
    """Note which items the new `context.md` shows. `checksum` stands in its closing comment."""
    text = letters(store.read(CONTEXT))
    lines = {item.id: item.as_letters() for item in memory.items.values() if item.stands}
    shown = {name: fingerprint(line) for name, line in lines.items() if line in text}
    version = files.version(store.path(CONTEXT))
    store.save(_SHOWN, {"version": version, "checksum": checksum, "items": shown})


def take_in(project: Project, memory: Memory, *, read_only: bool) -> list[Correction]:
    """Return the corrections that a hand edit has made since the last look, and record them."""
    store, made = project.store, []
    with suppress(OSError, RecallError):  # The next look finds them again.
        noted, version = store.load(_SHOWN), files.version(store.path(CONTEXT))
        if not noted or noted["version"] == version or checkout.tracks(store.path(CONTEXT)):
            return []
        text = store.read(CONTEXT)
        if noted["checksum"] not in text:
            return []  # It was emptied or replaced, which says nothing of any one line.
        gone = _gone(memory, noted["items"], letters(text))
        made = [corrected.record_of(item, Action.DROP) for item in gone]
        made += _rewordings(memory, gone, Gate(project).clean(text))
        if made and not read_only:
            corrections.append(store, made)
            left = {name: noted["items"][name] for name in noted["items"].keys() - _ids(gone)}
            store.save(_SHOWN, {**noted, "version": version, "items": left})
    return made


def _ids(items: list[Item]) -> set[str]:
    return {item.id for item in items}


def _gone(memory: Memory, shown: dict[str, str], text: str) -> list[Item]:
    items = [item for item in memory.items.values() if item.id in shown and item.stands]
    unchanged = [item for item in items if fingerprint(item.as_letters()) == shown[item.id]]
    return [item for item in unchanged if item.as_letters() not in text]


def _rewordings(memory: Memory, gone: list[Item], text: str) -> list[Correction]:
    """Suggest the new words of a changed line. They do not bind: an agent can edit a file too."""
    from difflib import get_close_matches

    known = {letters(item.text) for item in memory.items.values()}
    made = []
    for item in gone:
        ending = f" [{item.ref}]" if item.ref else ""
        lines = [line.strip("-* ") for line in text.split("\n") if line.rstrip().endswith(ending)]
        worded = [line.removesuffix(ending) for line in lines]
        new = [line for line in worded if letters(line) not in known]
        for line in get_close_matches(item.text, new, 1, _ALIKE):
            reworded = item._replace(id=id_for(item.ref, item.kind, line), text=line, quote="")
            made.append(corrected.record_of(reworded, Action.ADD)._replace(proposed=True))
    return made
