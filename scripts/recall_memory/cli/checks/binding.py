"""Whether all that should bind the agent does."""

from collections.abc import Iterator

from recall_memory.base import checkout
from recall_memory.base.project import Project
from recall_memory.base.store import NOTES
from recall_memory.base.text import counted
from recall_memory.briefing import binding
from recall_memory.cli.checks.finding import NOTE, OK, PROBLEM, Command, Finding
from recall_memory.history import corrections, notes, personal
from recall_memory.history.corrections import CORRECTIONS
from recall_memory.memory import checkpoint


def rules(project: Project, command: Command) -> Iterator[Finding]:
    personal.load()  # A start passes over a file that it cannot read. Here that is reported.
    bound = binding.make(project, checkpoint.recalled(project, read_only=True))
    given = f"{counted(len(bound.rules), 'rule')} and {counted(len(bound.notes), 'note')} in force"
    if bound.left_out:
        remedy = f"Drop or shorten some with {command('memory')}, or raise max_context_chars."
        yield Finding(
            "rules", PROBLEM, f"{given}; {bound.left_out} more do not fit the budget", remedy
        )
    else:
        yield Finding("rules", OK, given)


def pinned_notes(project: Project, command: Command) -> Iterator[Finding]:
    unproved = set(notes.items(notes.pinned(project))) - set(notes.proved(project))
    if unproved and checkout.tracks(project.store.path(NOTES)):
        detail = f"git tracks {NOTES}, so its notes are given as reference and do not bind"
        yield Finding("notes", NOTE, detail, f"Make your own rules with {command('memory add')}.")
    elif unproved:
        detail = f"{counted(len(unproved), 'note')} not proved yours, given only as reference"
        yield Finding("notes", NOTE, detail, f"To make one bind, pin it with {command('note')}.")


def corrections_file(project: Project, command: Command) -> Iterator[Finding]:
    ignored = sum(not line.is_proved for line in corrections.lines(project.store))
    if corrections.is_tracked(project.store):
        detail = f"git tracks {CORRECTIONS}, so none of your corrections holds"
        yield Finding(
            "memory", PROBLEM, detail, "Untrack it with `git rm --cached`, and ignore it."
        )
    elif ignored:
        detail = f"{CORRECTIONS} has {counted(ignored, 'line')} without your seal, which do nothing"
        yield Finding("memory", NOTE, detail, f"Correct memory with {command('memory')}.")
