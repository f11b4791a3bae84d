"""Lists sessions, each with what it was for, how it ended and what it left open."""

from __future__ import annotations

from typing import NamedTuple

from recall_memory.base.text import counted, one_line
from recall_memory.base.turn import Turn
from recall_memory.history.gate import Gate
from recall_memory.language import days, prompts, prose
from recall_memory.lookback import results
from recall_memory.lookback.today import Today
from recall_memory.memory import outlining
from recall_memory.memory.item import Item
from recall_memory.search import titles
from recall_memory.search.filters import Filters
from recall_memory.search.past import Past
from recall_memory.search.searcher import Searcher

_LINE_CHARS = 200
_PROMPT_CHARS = 120
_SHOWN_THREADS = 4


class Session(NamedTuple):
    session: str
    harness: str
    started: str
    latest: str
    turns: int
    branches: list[str]
    folder: str
    author: str
    title: str
    outcome: str
    branch: str  # The last one.
    commits: list[str]
    pull_requests: list[str]
    open: list[str]
    first_prompt: str

    def as_json(self) -> dict[str, object]:
        """A title that only shortens the first prompt is given as scripts have always had it."""
        fields = self._asdict()
        if (prompt := fields.pop("first_prompt")).startswith(self.title):
            fields["title"] = prompt
        return fields


def listed(searcher: Searcher, filters: Filters, limit: int) -> list[Session]:
    """Return the sessions with a turn that passes `filters`, the most recently active first."""

    def ask(past: Past) -> list[list[Turn]]:
        passing = searcher.narrowed(past.index, filters).turns(past.index)
        names = list(dict.fromkeys(turn.session for turn in reversed(passing)))
        return [past.session(name) for name in names[:limit]]

    found = []
    for project, sessions in searcher.each(ask):
        if sessions:
            today, gate = Today(project), Gate(project)
            found += [summary(turns, today, gate, filters) for turns in sessions]
    return sorted(found, key=lambda session: session.latest, reverse=True)[:limit]


def summary(turns: list[Turn], today: Today, gate: Gate, filters: Filters) -> Session:
    """Describe a session. Its outcome and results are those of its turns in the period."""
    first = turns[0]
    within = [turn for turn in turns if filters.period.holds(turn.time) and not turn.undone]
    branches = [turn.branch for turn in turns if turn.branch]
    made = results.of(within)
    typed = (prompt for turn in turns for prompt in prompts.of(turn))
    return Session(
        session=first.session,
        harness=first.harness,
        started=first.time,
        latest=turns[-1].time,
        turns=len(turns),
        branches=list(dict.fromkeys(branches)),
        folder=first.folder,
        author=first.author,
        title=titles.of(turns),
        outcome=outlining.of_turns(within).outcome,
        branch=branches[-1] if branches else "",
        commits=made.commits,
        pull_requests=made.pull_requests,
        open=[gate.clean(_open(thread, filters.branch)) for thread in today.left_by(first.session)],
        first_prompt=one_line(next(typed, ""), _PROMPT_CHARS),
    )


def _open(thread: Item, branch: str) -> str:
    """Say so if a thread is on another branch than the one that was asked about."""
    is_elsewhere = thread.branch and branch.lower() not in thread.branch.lower()
    return f"On {thread.branch}: {thread.text}" if is_elsewhere else thread.text


def entry(session: Session, *, with_folder: bool, width: int = _LINE_CHARS, note: str = "") -> str:
    heading = f"{session.session}{note} · {about(session, with_folder=with_folder)}"
    return "\n".join([heading, *details(session, width)])


def about(session: Session, *, with_folder: bool = False) -> str:
    """Say on one line when and where a session worked."""
    when = days.readable(session.latest)
    if days.day_of(session.started) != days.day_of(session.latest):
        when = f"{days.readable(session.started)} to {when}"
    facts = [when, counted(session.turns, "turn"), session.harness]
    facts += [session.author and f"teammate {session.author}", ", ".join(session.branches)]
    if with_folder:
        facts.append(session.folder)
    return " · ".join(one_line(fact, 200) for fact in facts if fact)


def details(session: Session, width: int = _LINE_CHARS) -> list[str]:
    """Return the lines that follow `about`: the title, the outcome, and what is left."""
    made = [counted(len(session.commits), "commit")] if session.commits else []
    made += [f"PR #{request.split()[0].rpartition('/')[2]}" for request in session.pull_requests]
    outcome = "" if session.outcome == session.title else session.outcome
    ending = prose.clipped(outcome, width) + (f" ({', '.join(made)})" if made else "")
    lines = [prose.clipped(session.title, width), ending and f"→ {ending.strip()}"]
    lines += [f"Open: {prose.clipped(text, width)}" for text in session.open[:_SHOWN_THREADS]]
    if len(session.open) > _SHOWN_THREADS:
        lines.append(f"Open: {len(session.open) - _SHOWN_THREADS} more")
    return [f"  {line}" for line in lines if line]
