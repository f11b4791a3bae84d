"""The digest: what memory, the work in hand, the notes and the checkout say of the project."""

from collections.abc import Callable, Sequence, Set
from functools import cache
from typing import NamedTuple

from recall_memory.base import clock
from recall_memory.base.config import Config
from recall_memory.base.git import GitState
from recall_memory.base.text import counted, plain
from recall_memory.base.turn import By, Kind, Turn
from recall_memory.briefing import (
    changes,
    loose_ends,
    paths,
    recurring,
    remembered,
    requests,
    sessions,
)
from recall_memory.briefing.budget import Fact, Section, fit
from recall_memory.briefing.reports import Reports
from recall_memory.briefing.threads import Survey
from recall_memory.history.notes import items as note_items
from recall_memory.language import prompts, prose, replies
from recall_memory.memory import decisions, deliveries, failures, rules, tasks
from recall_memory.memory.item import Item
from recall_memory.memory.outlines import Outline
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
) -> Digest:
    """Write at most `budget` characters, and none if there is nothing to say.

    `turns_of` reads the one session that leads. The session `without` neither leads nor is listed.
    `folder` is where in the `worktree` the new session is launched. The items whose ids are
    `bound` are given to the agent elsewhere.
    """
    outlines = [outline for outline in sessions.latest_first(memory) if outline.session != without]
    leading = sessions.leading(outlines, branch, folder) or Outline("", "")
    session, git = leading.session, cache(git)
    survey = Survey(memory, worktree if config.include_git else "", git, session)
    withdrawn = memory.quotes(session, standing=False)
    listed = withdrawn | memory.quotes(session, standing=True)
    given = {memory.items[name].quote for name in bound if name in memory.items}
    work = _work(turns_of(session) if outlines else [], leading, withdrawn)
    reports = Reports(work, config.max_input_chars, engine, leading.outcome)
    goal = requests.goal(work, withdrawn | given, listed)
    earlier = requests.former_goal(work, listed) + requests.between(work, reports.hindsight, listed)
    done = reports.done + remembered.finished_tasks(memory, session)
    files = paths.files_in_hand(work)

    threads = [item for item in survey.open_threads() if not item.confirmed]
    own = [item for item in threads if item.session == session and not deliveries.stage(item)]
    elsewhere = [item for item in threads if item.session != session or deliveries.stage(item)]
    left_open = loose_ends.facts(memory, elsewhere, leading.branch, survey.is_informed)
    lessons = recurring.facts(memory)
    told = {lesson.ref for lesson in lessons}
    others = [outline for outline in outlines if outline is not leading]
    sections = [
        pinned(notes),
        Section("Kept by the user", remembered.kept(memory, bound), exact=True),
        Section("Goal", goal + sessions.branch_goal(leading, others)),
        Section("Latest request", requests.latest_request(work)),
        Section("Earlier requests", earlier, yielding=True),
        Section("Done", done, "; ", yielding=True),
        Section("Commits", changes.delivered(work), limit=5),
        Section("Summary", reports.summary, "; ", config.summary_sentences, yielding=True),
        Section("Where it left off", reports.left_off, "; ", yielding=True),
        Section("Next steps", _to_do(own) + reports.next_steps, "; "),
        Section("Files changed", _labelled(files, "Changed"), ", ", exact=True, grouped=True),
        Section("Files read", _labelled(files, "Read"), ", ", exact=True, grouped=True),
    ]
    by_ref = {turn.ref: turn for turn in work}
    sections = [_attributed(section, by_ref) for section in sections]
    sections += [
        Section("Still failing", remembered.failing(memory, threads), exact=True),
        Section("Open threads", left_open, "; ", grouped=True),
        *_users_words(memory, session, branch or leading.branch, bound),
        Section("Failures that keep coming back", lessons, limit=3, yielding=True),
        Section("Commands", remembered.commands(memory), ", ", exact=True, grouped=True),
        Section("Worth knowing", remembered.worth_knowing(memory, session, told), limit=3),
        Section("Other sessions", sessions.lines(others), "; ", grouped=True),
    ]
    if config.include_git and (work or notes.strip()):
        sections.append(Section("Git", changes.in_checkout(git()), "; "))
    return Digest(fit(sections, budget, _opening(work)), reports.engine)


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
    standing = decisions.standing(memory, session, branch)
    decided = [d for d in standing if (d.ref, d.quote) not in given and not d.confirmed]
    # A sentence such as "keep logs short" reads as both a rule and a choice.
    given |= {(decision.ref, decision.quote) for decision in decided}
    in_force, suggested = (
        [rule for rule in find(memory, session, branch) if (rule.ref, rule.quote) not in given]
        for find in (rules.in_force, rules.suggested)
    )
    return [
        Section("Rules", remembered.rules(in_force), exact=True),
        Section("Said before", remembered.suggestions(suggested), limit=8),
        Section("Decisions", remembered.decisions(decided), limit=4),
    ]


def _work(turns: Sequence[Turn], leading: Outline, withdrawn: Set[str]) -> list[Turn]:
    """Return the turns that count: not those of a timer, unless a script's session leads."""
    work = [t for t in turns if t.author == leading.author and t.events and not t.undone]
    if not leading.is_scripted:
        # A client may open a session with a message of its own, and the work begins there.
        opening = [turn for turn in work[:1] if turn.by == By.HARNESS]
        work = [turn for turn in work if turn in opening or not replies.is_idle(turn)] or work
    return [_without_moot_reply(turn, withdrawn) for turn in work]


def _without_moot_reply(turn: Turn, withdrawn: Set[str]) -> Turn:
    """Drop a reply that only acknowledged a rule or a choice which has since been withdrawn."""
    if not withdrawn:
        return turn
    typed = {sentence for prompt in prompts.of(turn) for sentence in prompts.typed(prompt)}
    if not typed or not typed <= withdrawn:
        return turn
    return turn._replace(events=tuple(event for event in turn.events if event.kind != Kind.REPLY))


def _to_do(threads: Sequence[Item]) -> list[Fact]:
    """Return the leading session's tasks, and the follow-ups that later turns left standing."""
    return [
        remembered.as_fact(item, 2.0 / (1 + place / 4), place, "To do" * tasks.is_task(item))
        for place, item in enumerate(threads)
        if not failures.is_failure(item)
    ]


def _attributed(section: Section, turns: dict[str, Turn]) -> Section:
    """Give facts from the work in hand their turn's time and author."""
    facts = []
    for fact in section.facts:
        if turn := turns.get(fact.ref):
            time = "" if section.grouped else fact.time or turn.time
            fact = fact._replace(time=time, author=turn.author)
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
