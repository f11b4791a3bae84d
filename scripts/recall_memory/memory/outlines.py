"""What each session was for, what it delivered and how it ended."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from typing import Any, NamedTuple

from recall_memory.base.turn import By, Kind, Status, Turn
from recall_memory.language import asks, prompts, prose, replies
from recall_memory.memory import commits, outcomes, sentences
from recall_memory.memory.commits import Commit

_MOST_OUTLINES = 150
_MOST_COMMITS = 5
_MOST_PULL_REQUESTS = 2
_PROMPTS_OF_A_DISCUSSION = 3
_ACTIONS_OF_AN_INQUIRY = 12
_QUICK_QUESTION_CHARS = 80
_TITLE_CHARS = 130
_OUTCOME_FADING = 0.8  # What an outcome keeps against that of each later piece of work.
_RESULTS = (Kind.CHANGED, Kind.COMMIT, Kind.PULL_REQUEST, Kind.PLAN)
_ACTIONS = (Kind.COMMAND, Kind.READ, Kind.TASK, Kind.TASKS)


class Quote(NamedTuple):
    text: str = ""
    ref: str = ""
    weight: float = 0  # Against another that would take its place.


class Outline(NamedTuple):
    session: str
    author: str
    began: str = ""
    latest: str = ""  # When its last turn began.
    turns: int = 0
    branch: str = ""  # That of its last turn.
    branches: tuple[str, ...] = ()
    folder: str = ""  # Where it was launched.
    area: str | None = None  # The folder of the project that holds all that it changed.
    prompters: tuple[str, ...] = ()
    name: Quote = Quote()  # What the user or the harness called it.
    request: Quote = Quote()  # The first that says what is wanted.
    report: Quote = Quote()  # The agent's best sentence on what came of it.
    commits: tuple[Commit, ...] = ()
    pull_requests: tuple[Quote, ...] = ()  # Each is a URL, then any title.
    tag: Quote = Quote()  # The latest that it made, which is how most releases begin.
    has_results: bool = False
    actions: int = 0
    requests: float = 0

    @classmethod
    def from_json(cls, row: list[Any]) -> Outline:
        saved = cls._make(row)
        return saved._replace(
            name=Quote(*saved.name),
            request=Quote(*saved.request),
            report=Quote(*saved.report),
            tag=Quote(*saved.tag),
            commits=tuple(map(Commit._make, saved.commits)),
            pull_requests=tuple(map(Quote._make, saved.pull_requests)),
        )

    @property
    def key(self) -> tuple[str, str]:
        return self.session, self.author

    @property
    def title(self) -> str:
        return self._title().text

    @property
    def title_ref(self) -> str:
        return self._title().ref

    @property
    def outcome(self) -> str:
        return self.report.text

    @property
    def outcome_ref(self) -> str:
        return self.report.ref

    @property
    def is_scripted(self) -> bool:
        return By.SCRIPT in self.prompters and By.PERSON not in self.prompters

    @property
    def has_substance(self) -> bool:
        """Whether it was more than a passing question."""
        is_inquiry = self.actions >= _ACTIONS_OF_AN_INQUIRY
        return self.has_results or is_inquiry or self.requests >= _PROMPTS_OF_A_DISCUSSION

    def _title(self) -> Quote:
        """Prefer what was written to stand alone."""
        titles = [self.name]
        titles += [Quote(pull.text.partition(" ")[2], pull.ref) for pull in self.pull_requests]
        titles += [Quote(commit.title, commit.ref) for commit in self.commits]
        return next((title for title in titles if title.text), self.request)


class Outlines(dict[tuple[str, str], Outline]):
    """The recent sessions, least recently active first. A timer's turn is no activity."""

    def of(self, turn: Turn) -> Outline:
        return self.get((turn.session, turn.author)) or Outline(turn.session, turn.author)

    def add(self, turn: Turn) -> None:
        outline = _extended(self.of(turn), turn)
        if not replies.is_idle(turn):
            self.pop(outline.key, None)
        self[outline.key] = outline
        if len(self) > _MOST_OUTLINES:
            del self[self._least_needed().key]

    def _least_needed(self) -> Outline:
        """Scripts go first. A branch's latest work stays longest, to lead when it is taken up."""
        latest = {o.branch: o for o in self.values() if o.has_substance and not o.is_scripted}
        older = list(self.values())[: _MOST_OUTLINES * 2 // 3]
        scripted = (outline for outline in list(self.values())[:-10] if outline.is_scripted)
        replaced = (outline for outline in older if latest.get(outline.branch) is not outline)
        return next(scripted, None) or next(replaced, older[0])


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
            outlines.add(turn)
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
