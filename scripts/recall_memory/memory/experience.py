"""What memory holds of the project beside its items: traps, commands that work, documents."""

from typing import NamedTuple

from recall_memory.memory.state import Memory

_HALF_LIFE = 150  # Of a routine or a document, in turns of work.


class Finding(NamedTuple):
    text: str
    ref: str
    time: str
    session: str
    author: str
    weight: float
    paths: list[str]  # What its turn changed.
    terms: str  # Joined by spaces, which keeps the checkpoint small.


class Routine(NamedTuple):
    """One program and subcommand, with the broadest arguments that it has worked with."""

    text: str
    ref: str
    purpose: str
    session: str  # The last to run it.
    at: int  # The count of working turns then.
    breadth: float
    sessions: int = 1
    turns: int = 1
    works: bool = True

    def standing(self, now: int) -> float:
        """Grows with its use, and fades while nobody runs it."""
        use = self.sessions + min(self.turns, 10) / 5
        return _faded(use, now - self.at)


class Document(NamedTuple):
    path: str
    ref: str = ""  # The last turn to change it.
    session: str = ""  # The last to change or read it.
    at: int = 0  # The count of working turns then.
    use: float = 0  # How many sessions had done so by then. Each counts less as it ages.

    def standing(self, now: int) -> float:
        return _faded(self.use, now - self.at)


def findings(memory: Memory) -> list[Finding]:
    """Return the findings, the weightiest first."""
    return list(map(Finding._make, memory.findings))


def routines(memory: Memory) -> list[Routine]:
    """Return the routines that work, the best established first."""
    found = [routine for routine in map(Routine._make, memory.routines.values()) if routine.works]
    return sorted(found, key=lambda routine: -routine.standing(memory.working_turns))


def _faded(use: float, turns: int) -> float:
    return float(use * 0.5 ** (turns / _HALF_LIFE))
