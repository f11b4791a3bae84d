"""A thing that Recall remembers, with a name and a life."""

from typing import Any, NamedTuple

from recall_memory.base.seal import fingerprint


class ItemKind:
    RULE = "rule"
    DECISION = "decision"
    LESSON = "lesson"  # What failed, and what works.
    THREAD = "thread"  # Unfinished work.
    ALL = (RULE, DECISION, LESSON, THREAD)


class State:
    IN_FORCE = "in-force"
    SUGGESTED = "suggested"  # Perhaps lasting.
    ENDED = "ended"  # By a later turn.
    DROPPED = "dropped"  # By the user.


class Scope:
    PROJECT = "project"
    BRANCH = "branch"
    PERSONAL = "personal"  # All of this user's projects.


class Item(NamedTuple):
    id: str
    kind: str
    text: str
    ref: str  # The turn that it comes from, as do the next five fields.
    time: str
    session: str
    branch: str
    author: str  # Set when it is someone else's.
    proved: bool  # Whether this user is proved to have typed the turn's prompts.
    scripted: bool  # Whether only a program had prompted its session.
    details: dict[str, Any]  # What its extractor needs to tell when it ends, as JSON can hold it.
    weight: float = 1.0  # How much it matters among its kind.
    quote: str = ""  # The user's sentence that gave it, if one did.
    scope: str = Scope.PROJECT
    state: str = State.IN_FORCE
    ended_by: str = ""  # A ref.
    confirmed: bool = False  # The user kept, reworded or added it.
    written: bool = False  # Its text is the user's or an agent's, and no extractor's.

    @property
    def stands(self) -> bool:
        return self.state in (State.IN_FORCE, State.SUGGESTED)

    def as_letters(self) -> str:
        """Return what marks its line in a digest, however an editor has saved that."""
        return letters(self.text + self.ref)


def id_for(ref: str, kind: str, words: str) -> str:
    """Derive an id from where something was said, so that a replay gives the same one."""
    return fingerprint(f"{ref} {kind} {words}")[:7]


def letters(text: str) -> str:
    """Reduce a text to what stays when it is wrapped, escaped or punctuated differently."""
    return "".join(filter(str.isalnum, text.casefold()))
