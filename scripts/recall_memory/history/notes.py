"""Lines that the user pinned to every digest."""

from collections.abc import Iterable
from contextlib import suppress

from recall_memory.base import checkout, clock
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import NOTES
from recall_memory.history import corrections
from recall_memory.history.corrections import Action, Correction
from recall_memory.history.gate import Gate
from recall_memory.history.private import without_typed


def pin(project: Project, text: str, *, by_user: bool = True) -> str:
    """Add `text` as one line, unless it is there already. Returns the line as it is stored."""
    line = " ".join(Gate(project).clean(without_typed(text)).split())
    if not line:
        raise RecallError("The note is empty. Give its text after the command.")
    with project.store.lock():
        lines = project.store.read(NOTES).splitlines()
        if f"- {line}" not in lines:
            project.store.write(NOTES, "\n".join([*lines, f"- {line}", ""]))
        if not by_user:
            return line
        pins = [Correction(clock.now(), Action.PIN, _mark(note)) for note in items(f"- {line}")]
        with suppress(RecallError):  # Without its seal it is still a note, though it cannot bind.
            corrections.append(project.store, pins)
    return line


def proved(project: Project) -> list[str]:
    """Return the notes that this user pinned by command. Anyone could have written the others."""
    store = project.store
    return pinned_by(project, corrections.load(store)) if store.exists(NOTES) else []


def pinned_by(project: Project, records: Iterable[Correction]) -> list[str]:
    found = items(pinned(project))
    if not found or checkout.tracks(project.store.path(NOTES)):
        return []
    marks = {made.id for made in records if made.action == Action.PIN}
    return [note for note in dict.fromkeys(found) if _mark(note) in marks]


def pinned(project: Project) -> str:
    """A file that cannot be read counts as empty here; the doctor names it."""
    try:
        return Gate(project).clean(project.store.read(NOTES))
    except RecallError:
        return ""


def unpin_missing(project: Project) -> None:
    """Remove the pins of notes that are gone, since a fingerprint would confirm a guess at one."""
    store = project.store
    if not store.is_regular(corrections.CORRECTIONS):
        return
    with suppress(RecallError):  # While the notes cannot be read, none is known to be gone.
        marks = set(map(_mark, items(Gate(project).clean(store.read(NOTES)))))
        corrections.remove(store, lambda made: made.action == Action.PIN and made.id not in marks)


def items(text: str) -> list[str]:
    """The notes in `text`, without their bullets. Headings and comments are none."""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    kept = [line.removeprefix("- ").removeprefix("* ") for line in lines if line.strip("-* ")]
    return [line for line in kept if not line.startswith(("# ", "## ", "<!--"))]


def _mark(note: str) -> str:
    return fingerprint(" ".join(note.split()))
