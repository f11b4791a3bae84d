"""The packet from which a session's agent proposes what to remember, and what it is told."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recall_memory.base.project import Project
from recall_memory.base.text import one_line
from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.briefing import threads
from recall_memory.briefing.budget import Fact, Section, fit
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.language import prompts, replies, shell
from recall_memory.memory import checkpoint, proposals
from recall_memory.memory.item import Item, ItemKind, Scope, State
from recall_memory.memory.state import Memory

PACKET_CHARS = 18_000
_ITEM_CHARS = 6000
_MOST_TURNS = 500
_CHECKS_HEADING = r"(?im)^#+ .*\b(verif|test|check|acceptance).*$"
TASK = f"""\
Above are Recall's current items, and excerpts of the turns since the last review. Propose what a \
newcomer to this project must know that is still true, so that it opens later sessions. Each \
proposal is a JSON object with `ref`, copied from the brackets, and `quote`, a few exact words of \
that line, which Recall checks against the turn:
{{"action": "add", "kind": KIND, "text": "…", "ref": "…", "quote": "…"}}
{{"action": "keep" or "drop", "id": "…", "ref": "…", "quote": "…"}}
{{"action": "edit", "id": "…", "text": "…", "ref": "…", "quote": "…"}}
For an item, its own line may be the quote. An edit puts the new text in its place, in force, and \
may give a `kind`. Of two that say the same, drop one.
KIND is rule (how the user wants all later work done; quote the user), decision (a choice or a \
lasting fact, with its reason), lesson (what failed and what works, or how to test) or thread \
(what is unfinished). Keep the quoted words, names and language in `text`, and add only the \
context that makes it stand alone. All that is kept shares one page, so aim at 120 characters \
(the limit is {proposals.TEXT_CHARS}). Keep a suggestion that lasts, and drop an item that is \
wrong or outdated, even one that the user kept; leave the others alone. A request about one task \
is no rule, however firmly it was put: no new rule is a fine answer. Ten to twenty proposals are \
plenty."""


def packet(project: Project) -> str:
    """Return stored text, to be fenced, or "" if there is nothing to review."""
    memory, gate = checkpoint.recalled(project), Gate(project)
    log, since = Log(project.store, read_only=True), proposals.reviewed_through(project)
    refs = [ref for ref, began in log.timeline().items() if began > since][-_MOST_TURNS:]
    turns = [turn for turn in log.turns(refs) if not (turn.undone or turn.author)]
    items = fit([Section("Current items", _current(project, memory), exact=True)], _ITEM_CHARS)
    happened = fit(_sessions(turns, memory), PACKET_CHARS - len(items) - len("\n\n"))
    return gate.clean(f"{items}\n\n{happened}".strip())


def report(outcome: proposals.Outcome) -> str:
    lines = [proposals.describe(proposal) for proposal in outcome.recorded] + outcome.refused
    return "\n".join(lines) or "Nothing was proposed."


def _current(project: Project, memory: Memory) -> list[Fact]:
    """Return the items that stand. The lessons among them are the failures and what then worked."""
    kinds = (ItemKind.RULE, ItemKind.DECISION, ItemKind.LESSON)
    found = [item for kind in kinds for item in memory.standing(kind)]
    found += threads.still_open(memory, project.git_worktree) + memory.confirmed()
    items = sorted({item.id: item for item in found}.values(), key=lambda item: item.time)
    return [
        Fact(_described(item), item.ref, _importance(item) + place / len(items), place)
        for place, item in enumerate(items)
        if not (item.confirmed and item.scope == Scope.PERSONAL)
    ]


def _described(item: Item) -> str:
    state = "kept by the user" if item.confirmed else item.state
    return f"{item.id} {item.kind}, {state}: {one_line(item.text, proposals.TEXT_CHARS)}"


def _importance(item: Item) -> float:
    """What every later session is told matters most, should it be wrong."""
    binds = (item.kind, item.state) == (ItemKind.RULE, State.IN_FORCE)
    if item.confirmed or binds:
        return 3
    return 1 if item.kind == ItemKind.THREAD else 2


def _sessions(turns: Sequence[Turn], memory: Memory) -> list[Section]:
    """Make a section of each session. Newer turns are worth more, and nothing is said twice."""
    last = {turn.session: turn.ref for turn in turns if replies.closing(turn)}
    noticed = {item.ref for item in memory.items.values() if item.quote}
    by_session: dict[str, list[Turn]] = {}
    distinct: dict[str, tuple[str, Fact]] = {}
    for number, turn in enumerate(turns, 1):
        by_session.setdefault(turn.session, []).append(turn)
        excerpts = _excerpts(turn, last.get(turn.session) == turn.ref, turn.ref in noticed)
        for place, (label, text, worth) in enumerate(excerpts):
            worth *= 0.6 + 0.4 * number / len(turns)
            distinct[text] = turn.session, Fact(text, turn.ref, worth, place, label, turn.time)
    sections = []
    for number, (session, (first, *_)) in enumerate(by_session.items(), 1):
        where = f" on {one_line(first.branch, 60)}" if first.branch else ""
        facts = [fact for its, fact in distinct.values() if its == session]
        sections.append(Section(f"Session {number}, {first.time[:10]}{where}", facts, exact=True))
    return sections


class _Excerpt(NamedTuple):
    label: str
    text: str
    worth: float


def _excerpts(turn: Turn, is_last: bool, is_noticed: bool) -> Iterator[_Excerpt]:
    for event in turn.events:
        if event.kind == Kind.PROMPT and event in turn.typed and prompts.substance(event.text) > 1:
            yield _Excerpt("User", prompts.gist(event.text, 400), 3.6 if is_noticed else 2.8)
        elif event.kind == Kind.ANSWER:
            answer = f"{one_line(event.detail, 140)} → {one_line(event.text, 200)}"
            yield _Excerpt("User's answer", answer, 2.6)
        elif event.kind == Kind.PLAN:
            yield _Excerpt("Approved plan", one_line(event.text, 400), 2.8)
            if checks := re.search(_CHECKS_HEADING, event.text):
                yield _Excerpt("Its checks", one_line(event.text[checks.end() :], 200), 2.2)
        elif event.kind in (Kind.COMMIT, Kind.PULL_REQUEST) and " " in event.text:  # With a title.
            label = "Commit" if event.kind == Kind.COMMIT else "Pull request"
            yield _Excerpt(label, one_line(event.text, 160), 2.4)
    yield from _passed_tests(turn)
    if closing := replies.closing(turn).replace("**", ""):
        yield _Excerpt("Agent", one_line(closing, 600 if is_last else 280), 3.2 if is_last else 2.0)


def _passed_tests(turn: Turn) -> Iterator[_Excerpt]:
    for command in turn.of(Kind.COMMAND):
        for step in shell.steps(command.text) if command.status == Status.OK else ():
            if step.purpose == "test":
                yield _Excerpt("Passed", one_line(step.text, 120), 2.3)
