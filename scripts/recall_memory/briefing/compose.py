"""The digest: a pure function of the turns, the notes, the settings and git's state."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from recall_memory.base import clock
from recall_memory.base.config import Config
from recall_memory.base.git import GitState
from recall_memory.base.text import counted, plain
from recall_memory.base.turn import Turn
from recall_memory.briefing import commands, commits, paths, requests, sessions, tasks
from recall_memory.briefing.fact import Fact
from recall_memory.briefing.layout import Page, Section
from recall_memory.briefing.reports import Reports
from recall_memory.history.notes import items as note_items
from recall_memory.language import prompts, prose
from recall_memory.memory import rules
from recall_memory.memory.decisions import decisions, rulings

_NOTES = 200
_NOTE_CHARS = 1000


class Digest(NamedTuple):
    text: str
    engine: str  # Which summarizer path ran: "python" or "numpy".


def compose(
    turns: Sequence[Turn],
    *,
    config: Config,
    budget: int,
    notes: str = "",
    branch: str = "",
    git: Callable[[], GitState] = GitState,
    engine: str = "auto",
) -> Digest:
    """At most `budget` characters, and none if there is nothing to say."""
    work, others = sessions.arranged(turns, branch)
    everything = _in_order([work, *others])
    others = sessions.worth_a_line(
        list(filter(sessions.is_answered, others)), sessions.has_substance
    )

    standing = rules.standing_rules(everything, work[-1].session if work else "")
    decided = decisions(everything)
    standing = [rule for rule in standing if not _is_among(rule, decided)]
    held, overturned = rulings(_in_order([work, *others]), standing + decided)
    work = prompts.without(work, overturned)
    others = [prompts.without(session, overturned) for session in others]
    asks = prompts.without(work, held)  # Rules and decisions have their own sections.

    said = Reports(work, config.max_input_chars, engine)
    files = paths.files_in_hand(work)
    to_do = [task._replace(label="To do") for task in tasks.open_tasks(work)]
    sections = [
        Section("Pinned notes", _pinned(notes), exact=True),
        Section("Goal", requests.goal(work)[:1] + requests.goal(asks)[1:]),
        Section("Latest request", requests.latest_request(work), dated=False),
        Section("Rules", standing, exact=True),
        Section("Decisions", decided),
        Section("Still failing", commands.open_failures(work), exact=True),
        Section("Earlier requests", requests.between(asks, said.hindsight)),
        Section("Done", said.done + tasks.finished_tasks(work), "; "),
        Section("Commits", commits.made(work) + commits.last_push(work), exact=True),
        Section("Summary", said.summary, "; ", limit=config.summary_sentences),
        Section("Where it left off", said.left_off, "; "),
        Section("Next steps", to_do + said.next_steps, "; "),
        Section("Files changed", _labelled(files, "Changed"), ", ", exact=True),
        Section("Files read", _labelled(files, "Read"), ", ", exact=True),
        Section("Commands", commands.worth_repeating(work), ", ", exact=True),
        Section("Other sessions", _of_others(others, everything), "; ", exact=True),
    ]
    if config.include_git and (work or notes.strip()):
        sections.append(Section("Git", _of_git(git()), "; ", exact=True))
    return Digest(Page(_opening(work), everything, budget).fill(sections), said.engine)


def _in_order(some: Sequence[sessions.Session]) -> list[Turn]:
    return sorted((turn for session in some for turn in session), key=lambda turn: turn.time)


def _is_among(rule: Fact, decided: Sequence[Fact]) -> bool:
    """A sentence such as "keep logs short" reads as both a rule and a choice."""
    return any(fact.ref == rule.ref and fact.text.startswith(rule.text) for fact in decided)


def _labelled(facts: Sequence[Fact], label: str) -> list[Fact]:
    return [fact._replace(label="") for fact in facts if fact.label == label]


def _opening(work: sessions.Session) -> str:
    if not work:
        return ""
    last = work[-1]
    whose = f" by {prose.clipped(last.author, 40)}" * bool(last.author)
    where = f" on branch {prose.clipped(last.branch, 80)}" * bool(last.branch)
    return f"Latest work{whose}: {clock.readable(last.time)}{where}, {counted(len(work), 'turn')}."


def _pinned(notes: str) -> list[Fact]:
    kept = note_items(plain(notes))[-_NOTES:]
    return [
        Fact(prose.clipped(line, _NOTE_CHARS), "", 4.0 + place / len(kept), place)
        for place, line in enumerate(kept)
    ]


def _of_others(others: Sequence[sessions.Session], everything: Sequence[Turn]) -> list[Fact]:
    found = []
    for age, session in enumerate(others):
        worth = 1.4 / (1 + age / 2)
        since = [turn for turn in everything if turn.time > session[-1].time]
        found += sessions.dated_line(session, worth)
        found += [f._replace(worth=0.9 * worth) for f in sessions.open_threads(session, since)]
    return found


def _of_git(state: GitState) -> list[Fact]:
    *files, totals = state.diff_stat or ("",)
    found = [Fact(totals, "", 1.5, 0, "Uncommitted")]
    found += [Fact(f, "", 0.9 / (1 + n / 3), 1 + n, "Uncommitted") for n, f in enumerate(files)]
    return found + [
        Fact(commit, "", 1.2 / (1 + n / 2), 100 + n, "Recent commits")
        for n, commit in enumerate(state.commits)
    ]
