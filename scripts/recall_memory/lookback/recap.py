"""What got done in a period, by day and branch."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from recall_memory.base import clock
from recall_memory.base.project import Project
from recall_memory.base.text import one_line
from recall_memory.base.turn import Kind, Turn
from recall_memory.history.gate import Gate
from recall_memory.language import days, prose
from recall_memory.lookback import results
from recall_memory.lookback.today import Today
from recall_memory.memory import outlining
from recall_memory.search import titles
from recall_memory.search.filters import Filters
from recall_memory.search.past import Past
from recall_memory.search.searcher import Searcher

_PASSING_CHARS = 70


class Work(NamedTuple):
    """What one session did on one day and one branch."""

    day: str
    project: str
    branch: str
    session: str
    time: str
    ref: str  # Its last turn.
    title: str
    outcome: str
    commits: list[str]
    pull_requests: list[str]
    open: list[str]
    passing: bool  # It was only a quick question.


def usual_period(searcher: Searcher) -> days.Period:
    """Return today and the last day of work before it, which is what a stand-up covers."""
    midnight = days.named("today").since

    def ask(past: Past) -> str:
        earlier = searcher.narrowed(past.index, Filters(until=midnight)).turns(past.index)
        return max((turn.time for turn in earlier if not turn.author), default="")

    latest = max(time for _, time in searcher.each(ask))
    return days.Period(days.start_of(days.day_of(latest or clock.now())))


def gathered(searcher: Searcher, period: days.Period) -> list[Work]:
    """Return the user's own work in `period`, by day, then project, then time."""

    def ask(past: Past) -> list[list[Turn]]:
        passing = searcher.narrowed(past.index, Filters(*period)).turns(past.index)
        names = dict.fromkeys(turn.session for turn in passing if not turn.author)
        return [past.session(name) for name in names]

    found: list[Work] = []
    for project, active in searcher.each(ask):
        if active:
            today, gate = Today(project), Gate(project)
            for turns in active:
                found += _of_session(turns, period, project, today, gate)
    return sorted(found, key=lambda work: (work.day, work.project, work.time))


def markdown(found: list[Work], *, with_projects: bool) -> str:
    def place(work: Work) -> str:
        project = os.path.basename(work.project) if with_projects else ""
        return one_line(" · ".join(filter(None, [project, work.branch])), 200)

    blocks = []
    for _, of_day in groupby(found, lambda work: work.day):
        by_place: dict[str, list[Work]] = {}
        for work in of_day:
            by_place.setdefault(place(work), []).append(work)
            day = days.day_of(work.time)
        blocks.append(f"## {days.weekday(day)} {day}")
        for name, works in by_place.items():
            blocks.append(_under(name, _lines(works)))
    left: dict[str, dict[str, None]] = {}
    for work in filter(lambda work: work.open, found):
        left.setdefault(place(work), {}).update(dict.fromkeys(f"- {text}" for text in work.open))
    if left:
        blocks += ["## Still open", *(_under(name, lines) for name, lines in left.items())]
    return "\n\n".join(blocks)


def _under(heading: str, lines: Iterable[str]) -> str:
    return "\n".join([f"### {heading}", *lines] if heading else lines)


def _lines(works: list[Work]) -> Iterator[str]:
    told: set[str] = set()  # Several sessions can work on one pull request.
    for work in works:
        if not work.passing:
            yield _headline(work)
            yield from (f"  - Commit {_untitled(commit, work)}" for commit in work.commits)
            for request in work.pull_requests:
                if request.split()[0] not in told:
                    yield f"  - Pull request {_untitled(request, work)}"
                told.add(request.split()[0])
    passing = [work for work in works if work.passing]
    if len(passing) == len(works):
        yield from map(_headline, passing)
    elif passing:
        titles = dict.fromkeys(prose.clipped(work.title, _PASSING_CHARS) for work in passing)
        yield f"- Also: {'; '.join(titles)}"


def _headline(work: Work) -> str:
    return f"- {' → '.join(dict.fromkeys(filter(None, [work.title, work.outcome])))}"


def _untitled(result: str, work: Work) -> str:
    """Leave out the title of a commit or a pull request if the headline has just given it."""
    return result.removesuffix(f" {work.title}")


def _of_session(
    turns: list[Turn], period: days.Period, project: Project, today: Today, gate: Gate
) -> Iterator[Work]:
    kept = [turn for turn in turns if not turn.undone and not turn.author]
    whole, stretches = outlining.of_turns(kept), list(_stretches(kept))
    for stretch in stretches:
        within = [turn for turn in stretch if period.holds(turn.time)]
        outline, made = outlining.of_turns(within), results.of(within)
        if not within or (whole.is_scripted and not (made.commits or made.pull_requests)):
            continue
        if not (whole.title or outline.has_substance):
            continue
        last, refs = within[-1], {turn.ref for turn in within}
        # A session's title may belong to another of its stretches.
        own_title = titles.of_outline(outline) if stretches[1:] and outline.title else ""
        yield Work(
            day=str(days.day_of(last.time)),
            project=project.root,
            branch=gate.clean(last.branch),
            session=last.session,
            time=within[0].time,
            ref=last.ref,
            title=own_title or titles.of(kept),
            outcome=outline.outcome,
            commits=made.commits,
            pull_requests=made.pull_requests,
            open=[gate.clean(item.text) for item in today.open_threads if item.ref in refs],
            passing=not outline.has_substance,
        )


def _stretches(turns: list[Turn]) -> Iterator[list[Turn]]:
    """Split a session by day and branch. Uncommitted work moves on with the next branch."""
    stretch: list[Turn] = []
    has_committed = False
    for turn in turns:
        if stretch:
            is_new_day = days.day_of(turn.time) != days.day_of(stretch[-1].time)
            if is_new_day or (has_committed and turn.branch != stretch[-1].branch):
                yield stretch
                stretch, has_committed = [], False
        stretch.append(turn)
        has_committed = has_committed or bool(turn.of(Kind.COMMIT, Kind.PULL_REQUEST))
    if stretch:
        yield stretch
