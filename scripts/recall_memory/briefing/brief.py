"""What an agent needs to go on after compaction, from its own transcript."""

from typing import NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import session_folder
from recall_memory.base.text import one_line, shortened
from recall_memory.base.turn import By, Kind, Turn, join
from recall_memory.briefing import request, sections, summaries
from recall_memory.briefing.commands import open_failures
from recall_memory.briefing.fact import Fact
from recall_memory.briefing.gather import rule_refs
from recall_memory.briefing.paths import files_in_hand
from recall_memory.briefing.recovery_notes import recovery_notes
from recall_memory.briefing.saved import BANNER, CONTEXT
from recall_memory.briefing.tasks import open_tasks
from recall_memory.harness.protocol import Source
from recall_memory.history import notes
from recall_memory.history.condense import condensed
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.memory.decisions import decisions
from recall_memory.memory.rules import standing_rules

MAX_CHARS = 8000


class Brief(NamedTuple):
    request: str
    rules: str
    earlier: str
    reference: str

    @property
    def in_force(self) -> str:
        """The user's own words, from sources that no clone can bring."""
        return "\n\n".join(filter(None, (self.request, self.rules, self.earlier)))


def make(project: Project, source: Source, todos: tuple[str, ...] = ()) -> Brief:
    gate = Gate(project, logged_only=True)
    turns, knows_request = _conversation(gate, source)
    budget = min(project.config.max_context_chars, MAX_CHARS)
    current = request.in_progress(turns) if knows_request else []
    asked = request.render(current, budget // 2)
    rules = standing_rules(join([*_earlier_rule_turns(project), *turns]), source.session)
    rules_text = gate.clean(sections.render({"Standing rules": _cited(rules)}, budget * 3 // 10))
    decided = decisions(turns)
    known = {
        "Still failing": _cited(open_failures(turns)),
        "Open tasks": _cited(open_tasks(turns)),
        "Decisions": _cited(decided),
        "Files in hand": _in_one_line(files_in_hand(turns)),
        "Pinned notes": [one_line(note, 300) for note in notes.items(notes.pinned(project))],
        "TODO": list(todos),
        "Last exchange": _last_exchange(turns),
    }
    said = "\n".join([asked, rules_text, *(line for lines in known.values() for line in lines)])
    known["Recovery Notes"] = recovery_notes(summaries.kept(project, source.session), said)
    budget -= len(asked) + len(rules_text)
    earlier = (
        request.render_earlier(turns, current, rules + decided, budget * 2 // 5) * knows_request
    )
    return Brief(asked, rules_text, earlier, sections.render(known, budget - len(earlier)))


def write(project: Project, source: Source) -> Brief:
    """As the session's `context.md`. The lock keeps `forget` from coming between the two steps."""
    with project.store.lock():
        brief = make(project, source)
        text = f"{BANNER}{brief.in_force}\n\n{brief.reference}\n"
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
    turns = [turn for turn in join(entries) if turn.events and not turn.undone]
    return turns, latest not in gate.withheld


def _earlier_rule_turns(project: Project) -> list[Turn]:
    """A broken log costs the rules of other sessions, and nothing of this one."""
    try:
        log = Log(project.store, read_only=not project.config.capture_history)
        return log.sealed_turns(rule_refs(log))
    except (OSError, RecallError):
        return []


def _last_exchange(turns: list[Turn]) -> list[str]:
    """The agent's last words, and those before the latest prompt, which that may answer."""
    replies = [(turn.of(Kind.REPLY)[-1].text, turn.ref) for turn in turns if turn.of(Kind.REPLY)]
    labels = ("The agent last said", "A turn earlier")
    return [
        f"{label}: {' '.join(shortened(text, 500).split())} [{ref}]"
        for label, (text, ref) in zip(labels, reversed(replies))
    ]


def _cited(found: list[Fact]) -> list[str]:
    return [f"{fact.text} [{fact.ref}]" for fact in found]


def _in_one_line(found: list[Fact]) -> list[str]:
    return [f"{', '.join(fact.text for fact in found[:10])} [{found[0].ref}]"] if found else []
