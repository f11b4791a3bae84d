"""What an agent needs to go on after compaction, from its own transcript."""

from typing import NamedTuple

from recall_memory.digest import facts
from recall_memory.digest.gather import rule_refs
from recall_memory.digest.saved import BANNER, CONTEXT
from recall_memory.errors import RecallError
from recall_memory.harness.protocol import Source
from recall_memory.history import capture, notes
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.project import Project
from recall_memory.recovery import sections, summaries
from recall_memory.recovery.notes import recovery_notes
from recall_memory.store import session_folder
from recall_memory.text import one_line, shortened
from recall_memory.turn import Kind, Turn, join

MAX_CHARS = 8000
_SELF_CONTAINED_CHARS = 60  # A shorter prompt, such as "go on", leans on the one before it.
_LEANED_ON = 3


class Brief(NamedTuple):
    request: str
    rules: str
    reference: str

    @property
    def in_force(self) -> str:
        """The user's own words, from sources that no clone can bring."""
        return "\n\n".join(filter(None, (self.request, self.rules)))


def make(project: Project, source: Source, todos: tuple[str, ...] = ()) -> Brief:
    gate = Gate(project, logged_only=True)
    turns = [turn for turn in capture.read_whole(gate, source) if turn.events and not turn.undone]
    budget = min(project.config.max_context_chars, MAX_CHARS)
    current = _request_turns(turns)
    request = _request(current, budget // 2)
    rules = facts.standing_rules(join([*_earlier_rule_turns(project), *turns]))
    rules_text = sections.render({"Standing rules": _cited(rules)}, budget * 3 // 10)
    known = {
        "Still failing": _cited(facts.open_failures(turns)),
        "Open tasks": _cited(facts.open_tasks(turns)),
        "Decisions": _cited(facts.decisions(turns)),
        "Files in hand": _in_one_line(facts.files_in_hand(turns)),
        "Pinned notes": [one_line(n.lstrip("-* "), 300) for n in _lines(notes.pinned(project))],
        "TODO": list(todos),
        "Last exchange": _last_exchange(turns),
    }
    said = "\n".join([request, rules_text, *(line for lines in known.values() for line in lines)])
    recovered = recovery_notes(summaries.kept(project, source.session), said)
    cited = {turn.ref for turn in current}
    rest = {"Recovery Notes": recovered, "Earlier requests": _earlier_requests(turns, cited)}
    reference = sections.render(known | rest, budget - len(request) - len(rules_text))
    return Brief(request, gate.clean(rules_text), reference)


def write(project: Project, source: Source) -> Brief:
    """As the session's `context.md`. The lock keeps `forget` from coming between the two steps."""
    with project.store.lock():
        brief = make(project, source)
        text = f"{BANNER}{brief.in_force}\n\n{brief.reference}\n"
        project.store.write(f"{session_folder(source.session)}/{CONTEXT}", text)
    return brief


def _earlier_rule_turns(project: Project) -> list[Turn]:
    """A broken log costs the rules of other sessions, and nothing of this one."""
    try:
        log = Log(project.store, read_only=not project.config.capture_history)
        return log.sealed_turns(rule_refs(log))
    except (OSError, RecallError):
        return []


def _request_turns(turns: list[Turn]) -> list[Turn]:
    chosen: list[Turn] = []
    for turn in reversed([turn for turn in turns if turn.of(Kind.PROMPT)][-_LEANED_ON:]):
        chosen.insert(0, turn)
        if len(turn.of(Kind.PROMPT)[0].text) >= _SELF_CONTAINED_CHARS:
            break
    return chosen


def _request(turns: list[Turn], budget: int) -> str:
    prompts = [(event.text, turn.ref) for turn in turns for event in turn.of(Kind.PROMPT)]
    prompts = prompts[:1] + prompts[1:][-9:]
    shares = {}
    for done, index in enumerate(sorted(range(len(prompts)), key=lambda i: len(prompts[i][0]))):
        shares[index] = min(len(prompts[index][0]), budget // (len(prompts) - done))
        budget -= shares[index]
    lines = [f"{shortened(text, shares[i])} [{ref}]" for i, (text, ref) in enumerate(prompts)]
    title = "## The request in progress" + " (the last is the latest)" * (len(lines) > 1)
    return "\n".join([title, *(f"- {line}" for line in lines)]) if lines else ""


def _last_exchange(turns: list[Turn]) -> list[str]:
    """The agent's last words, and those before the latest prompt, which that may answer."""
    replies = [(turn.of(Kind.REPLY)[-1].text, turn.ref) for turn in turns if turn.of(Kind.REPLY)]
    labels = ("The agent last said", "A turn earlier")
    return [
        f"{label}: {' '.join(shortened(text, 500).split())} [{ref}]"
        for label, (text, ref) in zip(labels, reversed(replies))
    ]


def _earlier_requests(turns: list[Turn], shown: set[str]) -> list[str]:
    """The first, which is the goal, and then the latest first."""
    asked = [
        f"{one_line(event.text, 240)} [{turn.ref}]"
        for turn in turns
        for event in turn.of(Kind.PROMPT)
        if turn.ref not in shown and len(event.text) > 12
    ]
    return asked[:1] + asked[:0:-1][:7]


def _cited(found: list[facts.Fact]) -> list[str]:
    return [f"{fact.text} [{fact.ref}]" for fact in found]


def _in_one_line(found: list[facts.Fact]) -> list[str]:
    return [f"{', '.join(fact.text for fact in found[:10])} [{found[0].ref}]"] if found else []


def _lines(text: str) -> list[str]:
    return [
        line for line in text.split("\n") if line.strip() and not line.startswith(("#", "<!--"))
    ]
