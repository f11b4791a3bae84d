"""Extends the outline of a session with each of its turns."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.language import asks, prompts, prose, replies
from recall_memory.memory import commits, outcomes, sentences
from recall_memory.memory.outline import Outline, Outlines, Quote

_MOST_COMMITS = 5
_MOST_PULL_REQUESTS = 2
_QUICK_QUESTION_CHARS = 80
_TITLE_CHARS = 130
_OUTCOME_FADING = 0.8  # What an outcome keeps against that of each later piece of work.
_RESULTS = (Kind.CHANGED, Kind.COMMIT, Kind.PULL_REQUEST, Kind.PLAN)
_ACTIONS = (Kind.COMMAND, Kind.READ, Kind.TASK, Kind.TASKS)


def add(outlines: Outlines, turn: Turn) -> None:
    """A timer's turn is outlined too, but is no activity."""
    outlines.put(_extended(outlines.of(turn), turn), is_active=not replies.is_idle(turn))


def of_turns(turns: Iterable[Turn]) -> Outline:
    """Outline one session from its turns, oldest first, whether or not memory still holds it."""
    outline = Outline("", "")
    for turn in turns:
        if turn.events and not turn.undone:
            outline = _extended(outline._replace(session=turn.session, author=turn.author), turn)
    return outline


def is_real_work(turns: Iterable[Turn]) -> bool:
    """Say whether any session among these turns is more than a question or a scripted run."""
    outlines = Outlines()
    for turn in turns:
        if not turn.undone:
            add(outlines, turn)
    return any(outline.has_substance and not outline.is_scripted for outline in outlines.values())


def _extended(outline: Outline, turn: Turn) -> Outline:
    outline = outline._replace(
        began=outline.began or turn.time,
        latest=turn.time,
        turns=outline.turns + 1,
        branch=turn.branch,
        branches=tuple(sorted({*outline.branches, turn.branch})),
        folder=outline.folder or turn.folder,
        prompters=tuple(sorted({*outline.prompters, turn.by})),
        name=_name(outline.name, turn),
    )
    if replies.is_idle(turn) and not outline.is_scripted:
        return outline
    outline = outline._replace(
        area=_area(outline.area, turn),
        request=_request(outline.request, turn),
        commits=tuple(commits.after(list(outline.commits), turn)[-_MOST_COMMITS:]),
        pull_requests=_pull_requests(outline.pull_requests, turn),
        tag=Quote(tag, turn.ref) if (tag := commits.tagged(turn)) else outline.tag,
    )
    return outline._replace(
        report=_report(outline, turn),
        has_results=outline.has_results or bool(turn.of(*_RESULTS)),
        actions=outline.actions + len(turn.of(*_ACTIONS)),
        requests=outline.requests + sum(map(_weight, prompts.of(turn))),
    )


def _name(name: Quote, turn: Turn) -> Quote:
    """The latest title stands, but a generated one never replaces the user's."""
    for event in turn.of(Kind.TITLE):
        is_users = event.status == Status.NAMED
        if is_users or (not name.weight and prompts.substance(event.text) > 1):
            name = Quote(prose.clipped(event.text, _TITLE_CHARS), turn.ref, is_users)
    return name


def _area(area: str | None, turn: Turn) -> str | None:
    paths = (event.text for event in turn.of(Kind.CHANGED))
    folders = [
        posixpath.dirname(path) for path in paths if path[:1] not in "/\\" and ":" not in path
    ]
    if area is not None:
        folders.append(area)
    return posixpath.commonpath(folders) if folders else None


def _request(request: Quote, turn: Turn) -> Quote:
    """The first real request or plan, less what a later turn may take back.

    An opening question gives way to the request that sets the work going, unless that is a
    mere "Fix it."
    """
    if request.weight == 1 or (request.weight and not turn.of(*_RESULTS)):
        return request
    revocable = {s.text for s in sentences.of(turn) if s.outlasts_session or s.is_choice}
    candidates = [
        (prompts.gist(prompt, _TITLE_CHARS, revocable), prompts.is_request(prompt))
        for prompt in asks.of(turn)
        if prompts.substance(prompt) > 1 or prompts.is_request(prompt)
    ]
    candidates += [(prompts.outline(plan.text), True) for plan in turn.of(Kind.PLAN)]
    for text, is_real in candidates:
        is_inquiry = "?" in text and not turn.of(*_RESULTS)
        leans = bool(request.weight and text) and not prompts.is_request(prose.split(text)[0])
        weight = (0.5 if is_inquiry or leans else 1) if is_real else 0
        if text and (weight > request.weight or not request.text):
            request = Quote(prose.clipped(text, _TITLE_CHARS), turn.ref, weight)
    return request


def _report(outline: Outline, turn: Turn) -> Quote:
    """Once a session has results, only a turn with more of them can say what came of it."""
    best, has_results = outline.report, bool(turn.of(Kind.CHANGED, Kind.COMMIT, Kind.PULL_REQUEST))
    if outline.has_results and best.text and not has_results:
        return best
    if changed := turn.of(Kind.CHANGED):
        holds = outline.has_results and not any(event.text in best.text for event in changed)
        best = best._replace(weight=best.weight * _OUTCOME_FADING) if holds else Quote()
    if any(commits.reverted(event) for event in turn.of(Kind.COMMIT)):
        best = Quote()
    text, weight = outcomes.best_of(turn, f"{outline.request.text} {outline.title}")
    return Quote(text, turn.ref, weight) if weight > best.weight else best


def _pull_requests(opened: tuple[Quote, ...], turn: Turn) -> tuple[Quote, ...]:
    by_url = {pull.text.partition(" ")[0]: pull for pull in opened}
    for event in turn.of(Kind.PULL_REQUEST):
        url, _, title = event.text.partition(" ")
        if title or url not in by_url:
            by_url[url] = Quote(f"{url} {prose.clipped(title, _TITLE_CHARS)}".strip(), turn.ref)
    return tuple(by_url.values())[-_MOST_PULL_REQUESTS:]


def _weight(prompt: str) -> float:
    """A quick question is half a request, and "thanks" or "and the other?" is none."""
    if not prompts.is_request(prompt):
        return 0
    return 0.5 if len(prompt) <= _QUICK_QUESTION_CHARS and prose.is_question(prompt) else 1
