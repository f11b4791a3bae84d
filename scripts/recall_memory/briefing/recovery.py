"""What an agent needs to go on after compaction, from its own transcript."""

from typing import NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import CONTEXT, session_folder
from recall_memory.base.text import one_line, shortened
from recall_memory.base.turn import By, Kind, Turn, join
from recall_memory.briefing import binding, remembered, requests, summaries, withdrawn
from recall_memory.briefing.binding import Binding
from recall_memory.briefing.budget import ESSENTIAL, Fact, Section, fit, listing
from recall_memory.briefing.paths import files_in_hand
from recall_memory.briefing.recovery_notes import recovery_notes
from recall_memory.briefing.saved import BANNER
from recall_memory.harness.protocol import Source
from recall_memory.history import notes
from recall_memory.history.condense import condensed
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.language import prompts
from recall_memory.memory import checkpoint, holding
from recall_memory.memory.fold import fold_in
from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.state import Memory

MAX_CHARS = 8000
_EARLIER_CHARS = 300


class Brief(NamedTuple):
    request: str
    binding: Binding
    earlier: str
    reference: str

    @property
    def in_force(self) -> str:
        """The user's own words, from sources that no clone can bring."""
        return "\n\n".join(filter(None, (self.request, self.binding.text, self.earlier)))


def make(project: Project, source: Source, todos: tuple[str, ...] = ()) -> Brief:
    gate, session = Gate(project, logged_only=True), source.session
    turns, knows_request = _conversation(gate, source)
    own = checkpoint.of_turns(project, turns)
    budget = min(project.config.max_context_chars, MAX_CHARS)
    current = requests.in_progress(turns) if knows_request else []
    asked = withdrawn.without_words(fit([_in_progress(current)], budget // 2), own)
    proved = _proved_rules(project, turns, own, session)
    bound = binding.fitted(project, proved, max(budget * 3 // 5 - len(asked), budget * 3 // 10))
    pinned = [note for note in notes.items(notes.pinned(project)) if note not in bound.notes]
    known = [
        listing("Still failing", remembered.open_failures(own, session)),
        listing("Open tasks", remembered.open_tasks(own, session)),
        listing("Decisions", remembered.decisions(own.standing(ItemKind.DECISION, session))),
        listing("Files in hand", _in_one_line(files_in_hand(turns))),
        listing("Pinned notes", (Fact(one_line(note, 300)) for note in pinned)),
        listing("TODO", map(Fact, todos)),
        listing("Last exchange", _last_exchange(turns)),
    ]
    told = "\n".join([asked, bound.text, *(fact.text for part in known for fact in part.facts)])
    dropped = recovery_notes(summaries.kept(project, session), told)
    known.append(listing("Recovery Notes", map(Fact, dropped)))
    budget -= len(asked) + len(bound.text)
    earlier = ""
    if current:
        earlier = fit([_said_before(turns[: current[0].at], own, session)], budget * 2 // 5)
    return Brief(asked, bound, earlier, fit(known, budget - len(earlier)))


def write(project: Project, source: Source) -> Brief:
    """As the session's `context.md`. The lock keeps `forget` from coming between the two steps."""
    with project.store.lock():
        brief = make(project, source)
        stored = brief._replace(binding=Binding(brief.binding.storable))
        text = f"{BANNER}{stored.in_force}\n\n{brief.reference}\n"
        project.store.write(f"{session_folder(source.session)}/{CONTEXT}", text)
    return brief


def _conversation(gate: Gate, source: Source) -> tuple[list[Turn], bool]:
    """The turns, and whether the latest request is among them. In a pause, an old one would
    pass for it.
    """
    entries, latest = [], ""
    for entry, _ in gate.read(source):
        latest = latest if entry.by == By.HARNESS else entry.ref
        entries.append(condensed(entry))
    turns = [t._replace(proved=True) for t in join(entries) if t.events and not t.undone]
    return turns, latest not in gate.withheld


def _proved_rules(project: Project, turns: list[Turn], own: Memory, session: str) -> list[Item]:
    """Return the rules that a seal or this session's own transcript shows to be the user's."""
    typed = [rule for rule in holding.in_session(own, session) if rule.proved]
    try:
        memory = checkpoint.recalled(project, checkpoint.HOOK_PATIENCE)
        logged = Log(project.store, read_only=True).holds([turn.ref for turn in turns])
    except (OSError, RecallError):  # A broken log costs only the rules of other sessions.
        return typed
    for turn in turns:
        if turn.ref not in logged:
            fold_in(memory, turn)
    ids = {rule.id for rule in typed}
    held = [rule for rule in holding.in_session(memory, session) if rule.proved or rule.id in ids]
    return held + [rule for rule in typed if rule.id not in memory.items]


def _in_progress(current: list[requests.Request]) -> Section:
    heading = "The request in progress"
    if len(current) > 1:
        heading += " (the last is the latest)"
    facts = [Fact(asked.text, asked.ref, ESSENTIAL, place) for place, asked in enumerate(current)]
    return Section(heading, facts, exact=True, verbatim=True)


def _said_before(turns: list[Turn], own: Memory, session: str) -> Section:
    """List earlier prompts as a net under the rules, since no extractor finds every one.

    The first is the goal. Of the others the shortest go first, so that most fit.
    """
    listed = own.quotes(session, standing=True) | own.quotes(session, standing=False)
    facts: list[Fact] = []
    for request in requests.requests(turns):
        text = prompts.gist(request.text, _EARLIER_CHARS, listed)
        if prompts.substance(text) > 1:
            facts.append(Fact(text, request.ref, 1 + 1 / len(text) if facts else 2, len(facts)))
    heading = "Said before that (keep to lasting instructions; do not redo requests)"
    return Section(heading, facts, exact=True)


def _last_exchange(turns: list[Turn]) -> list[Fact]:
    """Return the agent's last words, and those before the latest prompt, which it may answer."""
    answered = [turn for turn in reversed(turns) if turn.of(Kind.REPLY)]
    return [
        Fact(shortened(turn.of(Kind.REPLY)[-1].text, 500), turn.ref, label=label)
        for label, turn in zip(("The agent last said", "A turn earlier"), answered)
    ]


def _in_one_line(found: list[Fact]) -> list[Fact]:
    return [Fact(", ".join(fact.text for fact in found[:10]), found[0].ref)] if found else []
