"""The digest: a pure function of memory, the work in hand, the notes and git's state."""

from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

from recall_memory.base import clock
from recall_memory.base.config import Config
from recall_memory.base.git import GitState
from recall_memory.base.text import counted, plain
from recall_memory.base.turn import Kind, Turn
from recall_memory.briefing import commands, commits, paths, remembered, requests, sessions
from recall_memory.briefing.budget import Fact, Section, fit
from recall_memory.briefing.reports import Reports
from recall_memory.history.notes import items as note_items
from recall_memory.language import prompts, prose
from recall_memory.memory import rules
from recall_memory.memory.fold import folded
from recall_memory.memory.item import ItemKind
from recall_memory.memory.state import Memory

_RECENT_SESSIONS = 5
_NOTES = 200
_NOTE_CHARS = 1000


class Digest(NamedTuple):
    text: str
    engine: str  # Which summarizer path ran: "python" or "numpy".


def compose(
    memory: Memory,
    turns_of: Callable[[str], Sequence[Turn]],
    *,
    config: Config,
    budget: int,
    notes: str = "",
    bound: Set[str] = frozenset(),
    branch: str = "",
    worktree: str = "",
    folder: str = "",
    git: Callable[[], GitState] = GitState,
    engine: str = "auto",
    without: str = "",
) -> Digest:
    """Write at most `budget` characters, and none if there is nothing to say.

    `turns_of` reads the one session that leads. The session `without` neither leads nor is listed.
    """
    outlines = [outline for outline in sessions.latest_first(memory) if outline.session != without]
    leading = sessions.leading(outlines, branch)
    session, work = "", []
    if leading:
        session = leading.session
        work = [t for t in turns_of(session) if t.author == leading.author and not t.undone]
    withdrawn = memory.quotes(session, standing=False)
    work = [_without_moot_reply(turn, withdrawn) for turn in work if turn.events]

    # A choice that the user typed lasts. An answer or a plan matters while its session is recent.
    recent = {session, *(outline.session for outline in outlines[:_RECENT_SESSIONS])}
    standing = memory.standing(ItemKind.DECISION, session)
    decided = [decision for decision in standing if decision.quote or decision.session in recent]
    # A sentence such as "keep logs short" reads as both a rule and a choice.
    choices = {(decision.ref, decision.quote) for decision in decided}
    holding = [r for r in rules.holding_in(memory, session) if (r.ref, r.quote) not in choices]
    given = {(item.ref, item.quote) for item in memory.items.values() if item.id in bound}
    holding = [rule for rule in holding if rule.id not in bound]
    decided = [d for d in decided if (d.ref, d.quote) not in given and not d.confirmed]
    listed = withdrawn | memory.quotes(session, standing=True)

    reports = Reports(work, config.max_input_chars, engine)
    files = paths.files_in_hand(work)
    to_do = [task._replace(label="To do") for task in remembered.open_tasks(memory, session)]
    others = [outline for outline in outlines if outline is not leading]
    sections = [
        pinned(notes),
        Section("Kept by the user", remembered.kept(memory, bound), exact=True),
        Section("Goal", requests.goal(work, withdrawn)[:1] + requests.goal(work, listed)[1:]),
        Section("Latest request", requests.latest_request(work)),
        Section("Rules", remembered.rules(holding), exact=True),
        Section("Decisions", remembered.decisions(decided)),
        Section("Still failing", remembered.open_failures(memory, session), exact=True),
        Section("Earlier requests", requests.between(work, reports.hindsight, listed)),
        Section("Done", reports.done + remembered.finished_tasks(memory, session), "; "),
        Section("Commits", commits.made(work) + commits.last_push(work), exact=True),
        Section("Summary", reports.summary, "; ", limit=config.summary_sentences),
        Section("Where it left off", reports.left_off, "; "),
        Section("Next steps", to_do + reports.next_steps, "; "),
        Section("Files changed", _labelled(files, "Changed"), ", ", exact=True),
        Section("Files read", _labelled(files, "Read"), ", ", exact=True),
        Section("Commands", commands.worth_repeating(work), ", ", exact=True),
        Section("Other sessions", sessions.lines(memory, others), "; ", exact=True),
    ]
    if config.include_git and (work or notes.strip()):
        sections.append(Section("Git", _of_git(git()), "; ", exact=True))
    by_ref = {turn.ref: turn for turn in work}
    sections = [_attributed(section, by_ref) for section in sections]
    return Digest(fit(sections, budget, _opening(work)), reports.engine)


def of_session(turns: Sequence[Turn], config: Config, budget: int) -> str:
    """Write the digest of one session as it stood at its end, from its turns alone."""
    alone = config._replace(include_git=False)
    return compose(folded(turns), lambda _: turns, config=alone, budget=budget).text


def pinned(notes: str) -> Section:
    kept = note_items(plain(notes))[-_NOTES:]
    facts = [
        Fact(prose.clipped(line, _NOTE_CHARS), "", 4.0 + place / len(kept), place)
        for place, line in enumerate(kept)
    ]
    return Section("Pinned notes", facts, exact=True)


def _without_moot_reply(turn: Turn, withdrawn: Set[str]) -> Turn:
    """Drop a reply that only acknowledged a rule or a choice which has since been withdrawn."""
    typed = {sentence for prompt in prompts.of(turn) for sentence in prompts.typed(prompt)}
    if not typed or not typed <= withdrawn:
        return turn
    return turn._replace(events=tuple(event for event in turn.events if event.kind != Kind.REPLY))


def _attributed(section: Section, turns: dict[str, Turn]) -> Section:
    """Give facts from the work in hand their turn's time and author."""
    facts = []
    for fact in section.facts:
        if turn := turns.get(fact.ref):
            fact = fact._replace(time=fact.time or turn.time, author=turn.author)
        facts.append(fact)
    return section._replace(facts=facts)


def _labelled(facts: Sequence[Fact], label: str) -> list[Fact]:
    return [fact._replace(label="") for fact in facts if fact.label == label]


def _opening(work: Sequence[Turn]) -> str:
    if not work:
        return ""
    last = work[-1]
    whose = f" by {prose.clipped(last.author, 40)}" if last.author else ""
    where = f" on branch {prose.clipped(last.branch, 80)}" if last.branch else ""
    return f"Latest work{whose}: {clock.readable(last.time)}{where}, {counted(len(work), 'turn')}."


def _of_git(state: GitState) -> list[Fact]:
    *files, totals = state.diff_stat or ("",)
    found = [Fact(totals, "", 1.5, 0, "Uncommitted")]
    found += [Fact(f, "", 0.9 / (1 + n / 3), 1 + n, "Uncommitted") for n, f in enumerate(files)]
    return found + [
        Fact(commit, "", 1.2 / (1 + n / 2), 100 + n, "Recent commits")
        for n, commit in enumerate(state.commits)
    ]
