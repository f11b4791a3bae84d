"""Lines that the user pinned to every digest."""

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import NOTES
from recall_memory.history.gate import Gate
from recall_memory.history.private import without_typed


def pin(project: Project, text: str) -> str:
    """Add `text` as one line, unless it is there already. Returns the line as it is stored."""
    line = " ".join(Gate(project).clean(without_typed(text)).split())
    if not line:
        raise RecallError("The note is empty. Give its text after the command.")
    with project.store.lock():
        lines = project.store.read(NOTES).splitlines()
        if f"- {line}" not in lines:
            project.store.write(NOTES, "\n".join([*lines, f"- {line}", ""]))
    return line


def pinned(project: Project) -> str:
    """A file that cannot be read counts as empty here; the doctor names it."""
    try:
        return Gate(project).clean(project.store.read(NOTES))
    except RecallError:
        return ""


def items(text: str) -> list[str]:
    """The notes in `text`, without their bullets. Headings and comments are none."""
    lines = (line.strip() for line in text.split("\n"))
    kept = [line.removeprefix("- ").removeprefix("* ") for line in lines if line.strip("-* ")]
    return [line for line in kept if not line.startswith(("# ", "## ", "<!--"))]
