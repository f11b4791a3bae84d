"""What every reader yields, and all that the rest of Recall knows of a conversation."""

from collections.abc import Iterable
from typing import NamedTuple

from recall_memory.base.seal import fingerprint

Fields = tuple[tuple[str, str], ...]


class Kind:
    """Kinds of event. Plain strings, because a log may hold kinds that this version lacks."""

    PROMPT = "prompt"  # The user's own words. `PASTE_MARK` stands where they pasted something.
    PASTED = "pasted"  # What they pasted. It has the `record` of its prompt, if there is one.
    SENT = "sent"  # What a timer, a hook, a client or another agent put in the user's role.
    ANSWER = "answer"  # The user's answer; `detail` is the agent's question.
    REPLY = "reply"
    PLAN = "plan"  # One that the user approved.
    READ = "read"  # A path.
    CHANGED = "changed"  # A path. Its status is `REMOVED` if it was deleted or moved away.
    COMMAND = "command"  # `detail` is what it printed, if that tells of a failure.
    FAILURE = "failure"  # Any other tool's name and subject; `detail` is its telling line.
    TASK = "task"  # "#3 Subject", or "#3" alone when only the status changes.
    TASKS = "tasks"  # A Markdown checklist that replaces the whole task list.
    COMMIT = "commit"  # "abc1234 Subject"; `detail` is the body.
    PULL_REQUEST = "pull-request"  # Its URL, then any title; `detail` is the body.
    TITLE = "title"  # The session's. Its status is `NAMED` if the user chose it.
    INTERRUPT = "interrupt"
    ERROR = "error"  # The harness's or the model provider's.
    UNDONE = "undone"
    RESTORED = "restored"

    REASONING = "reasoning"
    CALL = "call"  # A tool's name and arguments.
    OUTPUT = "output"  # A tool's result, or a notification.
    SUBAGENT = "subagent"  # What was said to or by a subagent.
    REPEATED = "repeated"  # A fork's copy of a turn that its parent holds under another ref.


UNLOGGED = frozenset({Kind.REASONING, Kind.CALL, Kind.OUTPUT, Kind.SUBAGENT, Kind.REPEATED})
EFFECTS = frozenset({Kind.CHANGED, Kind.COMMIT, Kind.PULL_REQUEST})
CAUSE = "cause"  # An extra field, "REF@TIME": the turn whose background task this one reports on.
SYNCED = "synced"  # On a turn from another machine: the folder that it ran in there.
FORMERLY = "formerly"  # An extra field: the ref under which release 0.1.0 filed this turn's work.
MARKS = frozenset({Kind.UNDONE, Kind.RESTORED})
USERS_WORDS = frozenset({Kind.PROMPT, Kind.ANSWER})
PASTE_MARK = "[Pasted text]"


class Status:
    OK = "ok"
    FAILED = "failed"
    STOPPED = "stopped"  # Refused, interrupted or sent to the background: the outcome is unknown.
    AMENDED = "amended"
    REMOVED = "removed"
    PICKED = "picked"  # An answer that is one of the agent's own options.
    NAMED = "named"


class Origin:
    """Where a text came from."""

    TYPED = "typed"
    PASTED = "pasted"
    PICKED = "picked"
    AGENT = "agent"
    PROGRAM = "program"


_ORIGINS = {
    Kind.PROMPT: Origin.TYPED,
    Kind.ANSWER: Origin.TYPED,
    Kind.PASTED: Origin.PASTED,
    Kind.SENT: Origin.PROGRAM,
    Kind.OUTPUT: Origin.PROGRAM,
    Kind.ERROR: Origin.PROGRAM,
}


class By:
    """Who set a turn going."""

    PERSON = "person"
    SCRIPT = "script"  # A headless run, whose instructions are its prompt; or a timer.
    HARNESS = "harness"  # A notification or another agent. Such a turn opens with no prompt.


class Event(NamedTuple):
    """One thing said or done. `kind` and `id` identify it within its turn."""

    kind: str
    id: str  # The harness's record id; "#2" and so on is added where one record holds several.
    text: str = ""
    detail: str = ""
    status: str = ""
    time: str = ""  # For the gate; not stored.
    extra: Fields = ()

    @property
    def record(self) -> str:
        return self.id.partition("#")[0]


class Turn(NamedTuple):
    """A turn, or one entry of it: entries with the same `ref` make a turn when joined."""

    ref: str
    time: str
    session: str
    harness: str
    branch: str = ""
    folder: str = ""
    by: str = By.PERSON
    events: tuple[Event, ...] = ()
    author: str = ""  # Set when the turn is someone else's.
    seal: str = ""
    extra: Fields = ()
    proved: bool = False  # Whether its prompts are known to be the user's own; not stored.

    @property
    def undone(self) -> bool:
        for event in reversed(self.events):
            if event.kind in MARKS:
                return event.kind == Kind.UNDONE
        return False

    @property
    def automated(self) -> bool:
        """Whether a program, a timer or another agent set it going, and no person joined in."""
        return self.by != By.PERSON and not self.typed

    @property
    def typed(self) -> list[Event]:
        """The prompts and answers that a person typed."""
        return [e for e in self.of(*USERS_WORDS) if self.origin(e) == Origin.TYPED]

    def origin(self, event: Event) -> str:
        if event.status == Status.PICKED:
            return Origin.PICKED
        if event.status == Status.NAMED:
            return Origin.TYPED
        if event.kind in USERS_WORDS and self.by == By.SCRIPT:
            return Origin.PROGRAM
        return _ORIGINS.get(event.kind, Origin.AGENT)

    def of(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]


def ref_for(record_id: str) -> str:
    """Return the ref of the turn that this record opens: eight characters, 41 bits."""
    number = int(fingerprint(record_id), 16)
    return "".join("0123456789abcdefghijklmnopqrstuvwxyz"[number // 36**i % 36] for i in range(8))


def numbered(events: list[Event]) -> list[Event]:
    """Give the events of one record ids that tell them apart."""
    counts: dict[str, int] = {}
    distinct = []
    for event in events:
        count = counts[event.kind] = counts.get(event.kind, 0) + 1
        distinct.append(event if count == 1 else event._replace(id=f"{event.id}#{count}"))
    return distinct


def as_subagents(events: Iterable[Event]) -> list[Event]:
    """Keep what a subagent changed, and the rest for search alone. Its prompts are no user's."""
    messages = (Kind.PROMPT, Kind.PASTED, Kind.SENT, Kind.REPLY)
    marked = (e._replace(kind=Kind.SUBAGENT) if e.kind in messages else e for e in events)
    return [event for event in marked if event.kind in UNLOGGED or event.kind in EFFECTS]


def join(entries: Iterable[Turn]) -> list[Turn]:
    """Join entries into turns, oldest first. Of two copies of an event, the later one stands."""
    heads: dict[str, Turn] = {}
    bodies: dict[str, dict[tuple[str, str], Event]] = {}
    for entry in entries:
        heads.setdefault(entry.ref, entry)
        body = bodies.setdefault(entry.ref, {})
        for event in entry.events:
            body[event.kind, event.id or event.text] = event
    turns = (head._replace(events=tuple(bodies[ref].values())) for ref, head in heads.items())
    return sorted(turns, key=lambda turn: turn.time)
