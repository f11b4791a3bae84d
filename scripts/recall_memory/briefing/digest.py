"""The digest: what memory, the work in hand, the notes and the checkout say of the project."""

from collections.abc import Callable, Sequence, Set
from functools import cache
from typing import NamedTuple, Optional

from recall_memory.base.config import Config
from recall_memory.base.git import GitState
from recall_memory.base.text import plain
from recall_memory.base.turn import Turn
from recall_memory.briefing import (
    loose_ends,
    recurring,
    remembered,
    sessions,
)
from recall_memory.briefing.budget import Fact, Section, fit
from recall_memory.briefing.prepared import InHand, Wanted
from recall_memory.briefing.threads import Survey
from recall_memory.history.notes import items as note_items
from recall_memory.language import prose
from recall_memory.memory import holding, thread
from recall_memory.memory.item import Item
from recall_memory.memory.outline import Outline
from recall_memory.memory.state import Memory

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
    prepared: Callable[[Wanted], Optional[InHand]] = lambda _: None,
) -> Digest:
    """Write at most `budget` characters, and none if there is nothing to say.

    `turns_of` reads the one session that leads, unless that is `prepared`.
    The session `without` neither leads nor is listed.
    `folder` is where in the `worktree` the new session is launched. The items whose ids are
    `bound` are given to the agent elsewhere.
    """
    outlines = [outline for outline in sessions.latest_first(memory) if outline.session != without]
    leading = sessions.leading(outlines, branch, folder) or Outline("", "")
    session, git = leading.session, cache(git)
    survey = Survey(memory, worktree if config.include_git else "", git, session)
    asked = wanted(memory, leading, config, bound, engine)
    hand = prepared(asked) or read_in_hand(turns_of(session) if outlines else [], asked)

    threads = [item for item in survey.open_threads() if not item.confirmed]
    own = [item for item in threads if item.session == session and not thread.stage(item)]
    elsewhere = [item for item in threads if item.session != session or thread.stage(item)]
    left_open = loose_ends.facts(memory, elsewhere, leading.branch, survey.is_informed)
    lessons = recurring.facts(memory)
    told = {lesson.ref for lesson in lessons}
    others = [outline for outline in outlines if outline is not leading]
    documents = remembered.documents(memory, {fact.text for fact in hand.changed}, survey.has)
    sections = [
        pinned(notes),
        Section("Kept by the user", remembered.kept(memory, bound), exact=True),
        Section("Goal", hand.goal + sessions.branch_goal(leading, others)),
        Section("Latest request", hand.latest),
        Section("Earlier requests", hand.earlier, yielding=True),
        Section(
            "Done", hand.done + remembered.finished_tasks(memory, session), "; ", yielding=True
        ),
        Section("Commits", hand.commits, limit=5),
        Section("Summary", hand.summary, "; ", config.summary_sentences, yielding=True),
        Section("Where it left off", hand.left_off, "; ", yielding=True),
        Section("Next steps", _to_do(own) + hand.next_steps, "; "),
        Section("Files changed", hand.changed, ", ", exact=True, grouped=True),
        Section("Files read", hand.read, ", ", exact=True, grouped=True),
    ]
    sections = [_attributed(section, hand) for section in sections]
    sections += [
        Section("Still failing", remembered.failing(memory, threads), exact=True),
        Section("Open threads", left_open, "; ", grouped=True),
        *_users_words(memory, session, branch or leading.branch, bound),
        Section("Failures that keep coming back", lessons, limit=3, yielding=True),
        Section("Commands", remembered.commands(memory), ", ", exact=True, grouped=True),
        Section("Documents", documents, ", ", exact=True, grouped=True),
        Section("Worth knowing", remembered.worth_knowing(memory, session, told), limit=3),
        Section("Other sessions", sessions.lines(others), "; ", grouped=True),
    ]
    if config.include_git and (hand.turns or notes.strip()):
        sections.append(Section("Git", loose_ends.in_checkout(git()), "; "))
    return Digest(fit(sections, budget, hand.opening), hand.engine)


def wanted(
    memory: Memory, leading: Outline, config: Config, bound: Set[str], engine: str = "auto"
) -> Wanted:
    withdrawn = memory.quotes(leading.session, standing=False)
    listed = withdrawn | memory.quotes(leading.session, standing=True)
    given = {memory.items[name].quote for name in bound if name in memory.items}
    return Wanted(
        leading, sorted(withdrawn), sorted(listed), sorted(given), config.max_input_chars, engine
    )


def read_in_hand(turns: Sequence[Turn], asked: Wanted) -> InHand:
    from recall_memory.briefing import in_hand  # A start finds it prepared, as a rule.

    return in_hand.read(turns, asked)


def pinned(notes: str) -> Section:
    kept = note_items(plain(notes))[-_NOTES:]
    facts = [
        Fact(prose.clipped(line, _NOTE_CHARS), "", 4.0 + place / len(kept), place)
        for place, line in enumerate(kept)
    ]
    return Section("Pinned notes", facts, exact=True)


def _users_words(memory: Memory, session: str, branch: str, bound: Set[str]) -> list[Section]:
    """Return the sections of rules, suggestions and decisions. A sentence is in only one."""
    given = {(item.ref, item.quote) for item in memory.items.values() if item.id in bound}
    standing = holding.decisions(memory, session, branch)
    decided = [d for d in standing if (d.ref, d.quote) not in given and not d.confirmed]
    # A sentence such as "keep logs short" reads as both a rule and a choice.
    given |= {(decision.ref, decision.quote) for decision in decided}
    in_force, suggested = (
        [rule for rule in find(memory, session, branch) if (rule.ref, rule.quote) not in given]
        for find in (holding.rules, holding.suggestions)
    )
    return [
        Section("Rules", remembered.rules(in_force), exact=True),
        Section("Said before", remembered.suggestions(suggested), limit=8),
        Section("Decisions", remembered.decisions(decided), limit=4),
    ]


def _to_do(threads: Sequence[Item]) -> list[Fact]:
    """Return the leading session's tasks, and the follow-ups that later turns left standing."""
    return [
        remembered.as_fact(item, 2.0 / (1 + place / 4), place, "To do" * thread.is_task(item))
        for place, item in enumerate(threads)
        if not thread.is_failure(item)
    ]


def _attributed(section: Section, hand: InHand) -> Section:
    """Give facts from the work in hand their turn's time and author."""
    facts = []
    for fact in section.facts:
        if fact.ref in hand.turns:
            began, author = hand.turns[fact.ref]
            fact = fact._replace(time="" if section.grouped else fact.time or began, author=author)
        facts.append(fact)
    return section._replace(facts=facts)
