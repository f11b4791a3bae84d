"""Lessons: what failed, its telling line, and what then worked."""

from typing import NamedTuple

_CURES_OF_A_HABIT = 3


class Way:
    """The kinds of remedy."""

    COMMAND = "command"  # Another command, or another tool.
    FOLDER = "folder"
    STEP = "step"  # Something run before the same command.
    EDIT = "edit"
    LEFT = "left"  # The agent said why the failure could be left.
    SAID = "said"  # The agent explained it, and it did not come again.
    UNPROVED = (LEFT, SAID)


class Lesson(NamedTuple):
    """The details of a lesson's item."""

    account: str  # Its text, without the counts.
    reason: str  # What the agent said before a command that worked.
    words: list[str]  # Those of its telling line.
    needs: list[str]  # What a call or its output must hold for that line to mean the same.
    shape: list[str]  # Fewer words that will do, if the remedy serves for other names too.
    shape_needs: list[str]
    failing: str  # The form of the call that failed, if its passing ends the lesson.
    action: list[str]  # Its program and subcommand.
    programs: list[str]  # Those of that call and of the remedy.
    way: str
    working: list[str]  # The forms of the calls that got round it.
    marks: list[str]  # The words that set those apart from the failing form.
    is_warning: bool  # It was left, and was no failed test.
    failures: int
    successes: int
    failed_in: list[str]  # The latest two sessions.
    worked_in: str
    at: int  # How many turns of work there had been when it last mattered.

    @property
    def recurs(self) -> bool:
        """Whether it failed in two sessions, or again and again, so that a digest gives it."""
        is_habit = self.failures > 1 and self.successes >= _CURES_OF_A_HABIT
        return self.way not in Way.UNPROVED and (is_habit or len(self.failed_in) > 1)
