"""From code to the conversation behind it."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from recall_memory.base.errors import RecallError
from recall_memory.base.text import counted, one_line
from recall_memory.base.turn import Kind, Turn
from recall_memory.history.gate import Gate
from recall_memory.language import days, prompts, prose, replies
from recall_memory.lookback import blame, results, target, trail
from recall_memory.lookback.today import Today
from recall_memory.memory import outlining
from recall_memory.memory.item import Item, State
from recall_memory.search import titles
from recall_memory.search.hindsight import is_carried_out, was_replaced
from recall_memory.search.index import TurnInfo
from recall_memory.search.past import Past
from recall_memory.search.present import SHORT_SESSION
from recall_memory.search.searcher import Searcher

_LINE_CHARS = 220
_MOST_DECISIONS = 3
_TURNS_BACK = 4  # How far a "yes, do it" can be from its request.
_COMMITS_TRIED = 20

T = TypeVar("T")


class Change(NamedTuple):
    """A turn that changed the file."""

    ref: str
    time: str
    session: str
    harness: str
    branch: str
    author: str
    undone: bool
    title: str  # Its session's.
    asked: str
    decided: list[str]
    outcome: str
    commits: list[str]


class Why(NamedTuple):
    path: str
    line: int
    changes: list[Change]  # Newest first.
    total: int
    commit: str = ""  # "abc1234 Subject". This and the rest are set for a line.
    commit_ref: str = ""
    confidence: str = ""
    evidence: str = ""


def explain(searcher: Searcher, written: str, limit: int) -> Why:
    """Return at most `limit` turns: the latest, and the first, which often gives the reason."""
    project, gate = searcher.project, Gate(searcher.project)

    def ask(question: Callable[[Past], T]) -> T:
        return next(searcher.each(question))[1]

    asked = target.parse(written, project)
    asked = ask(lambda past: target.completed(asked, past.index, project))
    if asked.line and not project.git_worktree:
        raise RecallError("Following a line needs git, but include_git is false. Omit the line.")
    names = blame.names_of(project.worktree, asked.path) if project.git_worktree else [asked.path]
    found = ask(lambda past: target.changers(names, past.index, project))
    why = Why(asked.path, asked.line, [], 0)
    if asked.line:
        code = target.text_of_line(asked, project)
        line = blame.line_of(project.worktree, asked.path, asked.line, code)
        traced = ask(lambda past: trail.follow(past.index, line, found))
        found = traced.writers or list(filter(None, [traced.committer]))
        why = why._replace(
            commit=gate.clean(f"{line.commit.hash[:7]} {line.commit.subject}")
            if line.commit
            else "",
            commit_ref=traced.committer.ref if traced.committer else "",
            confidence=traced.confidence,
            evidence=traced.evidence,
        )
    elif not found and project.git_worktree:  # A command or a subagent may have written it.
        commits = blame.commits_of(project.worktree, asked.path, _COMMITS_TRIED)
        found = ask(lambda past: _committers(past, commits))
    shown = found if len(found) <= limit else [*found[: limit > 1], *found[-max(limit - 1, 1) :]]
    wanted = {turn.session for turn in shown}
    talks = ask(lambda past: {name: past.session(name) for name in wanted})
    today = Today(project) if shown else None
    items = {name: today.decisions_with(talks[name]) for name in wanted if today}
    changes = [_change(t.ref, talks[t.session], items[t.session], asked.path, gate) for t in shown]
    return why._replace(changes=changes[::-1], total=len(found))


def text(why: Why) -> str:
    if why.line:
        origin = f" comes from commit {one_line(why.commit, _LINE_CHARS)}" if why.commit else ""
        made = f", made in [{why.commit_ref}]" if why.commit_ref else ""
        opening = f"{why.path}:{why.line}{origin}{made}\n{why.confidence.title()}: {why.evidence}"
    elif not why.changes:
        opening = f"No turn on record changed {why.path}."
    else:
        order = ", newest first" if why.total > 1 else ""
        opening = f"{counted(why.total, 'turn')} changed {why.path}{order}."
    blocks = [opening, *map(_block, why.changes)]
    if left_out := why.total - len(why.changes):
        at = len(blocks) - (len(why.changes) > 1)
        blocks.insert(at, f"… {counted(left_out, 'earlier turn')} not shown …")
    return "\n\n".join(blocks)


def _block(change: Change) -> str:
    facts = [days.readable(change.time), change.branch and f"branch {change.branch}"]
    facts += [f'session {change.session[:SHORT_SESSION]} "{prose.clipped(change.title, 60)}"']
    facts += [change.author and f"teammate {change.author}", "undone" if change.undone else ""]
    lines = [f"[{change.ref}] {' · '.join(one_line(fact, 200) for fact in facts if fact)}"]
    labelled = [("Asked", change.asked), *(("Decided", decided) for decided in change.decided)]
    labelled += [("Outcome", change.outcome), *(("Commit", c) for c in change.commits[:2])]
    return "\n".join(lines + [f"  {label}: {said}" for label, said in labelled if said])


def _committers(past: Past, commits: list[blame.Commit]) -> list[TurnInfo]:
    trails = (trail.by_commit(past.index, commit, []) for commit in reversed(commits))
    return list(dict.fromkeys(found.committer for found in trails if found and found.committer))


def _change(ref: str, session: list[Turn], items: list[Item], path: str, gate: Gate) -> Change:
    at = [turn.ref for turn in session].index(ref)
    turn, lead_up = session[at], _lead_up(session[: at + 1])
    refs = {earlier.ref for earlier in lead_up}
    said = [_request(lead_up[0]), _request(turn) if len(lead_up) > 1 else ""]
    asked = " … then: ".join(filter(None, said))
    choices = [i for i in items if i.ref in refs or (i.ended_by == ref and is_carried_out(i))]
    decided = [_decision(item) for item in choices if item.state != State.DROPPED]
    return Change(
        *(turn.ref, turn.time, turn.session, turn.harness, turn.branch, turn.author, turn.undone),
        title=titles.of(session),
        asked=asked,
        decided=[gate.clean(one) for one in decided if one not in asked][-_MOST_DECISIONS:],
        outcome=_outcome(turn, path),
        commits=results.of([turn]).commits,
    )


def _lead_up(turns: list[Turn]) -> list[Turn]:
    """Return the last turn, after those back to the request that it carries out."""
    for count in range(1, min(len(turns), _TURNS_BACK + 1) + 1):
        turn = turns[-count]
        if turn.of(Kind.PLAN, Kind.PASTED) or any(map(prompts.is_request, prompts.of(turn))):
            return turns[-count:]
    return turns[-1:]


def _request(turn: Turn) -> str:
    typed = " ".join(prompts.gist(prompt, _LINE_CHARS) for prompt in prompts.of(turn))
    others = (prompts.outline(event.text) for event in turn.of(Kind.PLAN, Kind.PASTED))
    return prose.clipped(typed.strip() or next(others, ""), _LINE_CHARS)


def _decision(item: Item) -> str:
    said = prose.clipped(item.text, _LINE_CHARS)
    return f"{said} (replaced in [{item.ended_by}])" if was_replaced(item) else said


def _outcome(turn: Turn, path: str) -> str:
    """Return what the agent's report says of this file, or else how it opens."""
    name, report = posixpath.basename(path), replies.statements(replies.closing(turn))
    naming = (s.text for s in report if name in s.text and len(s.text.split()) > 5)
    return prose.clipped(next(naming, "") or outlining.of_turns([turn]).outcome, _LINE_CHARS)
