"""What a session was for, what it delivered and how it ended."""

from typing import Any, NamedTuple, Optional

from recall_memory.base.turn import By, Turn

_MOST_OUTLINES = 150
_PROMPTS_OF_A_DISCUSSION = 3
_ACTIONS_OF_AN_INQUIRY = 12


class Commit(NamedTuple):
    hash: str  # Empty once a rebase has given it another.
    title: str
    ref: str
    is_pushed: bool = False

    @property
    def text(self) -> str:
        return f"{self.hash} {self.title}".strip()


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
    area: Optional[str] = None  # The folder of the project that holds all that it changed.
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
    def from_json(cls, row: list[Any]) -> "Outline":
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
    """The recent sessions, least recently active first."""

    def of(self, turn: Turn) -> Outline:
        return self.get((turn.session, turn.author)) or Outline(turn.session, turn.author)

    def put(self, outline: Outline, *, is_active: bool) -> None:
        if is_active:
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
