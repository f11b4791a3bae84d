"""The user's TODO lists: the project's, and the one beside the default harness's settings."""

import os

from recall_memory import harness
from recall_memory.base import clock, files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import SMALL_FILE, Store
from recall_memory.base.text import one_line
from recall_memory.history.gate import Gate

TODO = "TODO.md"
TEMPLATE = """\
# TODO

<!-- Open items come back at each start and after compaction. Write them as "- [ ] item". -->
"""
_STAMP = "<!-- Last compaction: "
_DONE_HEADINGS = ("done", "completed", "finished", "archive")


def open_items(project: Project) -> list[str]:
    """For injection only: the personal list is never copied into the project."""
    personal = os.path.join(harness.DEFAULT.reader.home(), TODO)
    texts = (_read(project.store.path(_name(project.store)), False), _read(personal, True))
    items = [item for text in texts if text for item in parse(Gate(project).clean(text))]
    return [one_line(item, 200) for item in dict.fromkeys(items)]


def parse(text: str) -> list[str]:
    """List items that are neither ticked, struck out nor under a heading such as "Done"."""
    items, is_done, is_code = [], False, False
    first, *commented = text.split("<!--")
    for line in "".join([first, *(part.partition("-->")[2] for part in commented)]).split("\n"):
        bullet, _, item = " ".join(line.split()).partition(" ")
        if bullet.startswith("```"):
            is_code = not is_code
        elif bullet.startswith("#") and not is_code:
            is_done = item.lower().startswith(_DONE_HEADINGS)
        elif not is_code and (bullet in ("-", "*", "+", "•") or bullet.rstrip(".)").isdigit()):
            if item.startswith(("[ ]", "[]")):
                items.append(item.partition("]")[2].strip())
            elif not is_done and not item.startswith("~~") and item[:3:2] != "[]":
                items.append(item)
    return list(filter(None, items))


def stamp(store: Store) -> None:
    """Note the time of a compaction in the list, if there is one, in place of the last."""
    name = _name(store)
    if not store.read(name):
        return
    with files.open_regular(store.path(name)) as file:
        text = files.decode(file.read())
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = [line for line in text.split(newline) if not line.startswith(_STAMP)]
    body = newline.join(lines).rstrip("\r\n")
    store.write(name, f"{body}{newline * 2}{_STAMP}{clock.readable(clock.now())} -->{newline}")


def _name(store: Store) -> str:
    return next((name for name in store.names() if name.lower() == TODO.lower()), TODO)


def _read(path: str, follow: bool) -> str:
    try:
        return files.read_text(path, SMALL_FILE, follow=follow)
    except (OSError, RecallError):
        return ""  # The doctor names it.
