"""What the work in hand committed and pushed."""

from collections.abc import Sequence

from recall_memory.base.turn import Kind, Turn
from recall_memory.briefing.budget import Fact
from recall_memory.language import prose
from recall_memory.memory import commits

_LINE_CHARS = 220


def delivered(turns: Sequence[Turn]) -> list[Fact]:
    """Return the pull requests, the commits that still stand, the tags and the last push."""
    opened: dict[str, Fact] = {}
    for turn in turns:
        for event in turn.of(Kind.PULL_REQUEST):
            url, _, title = event.text.partition(" ")
            if title or url not in opened:
                text = f"Pull request {prose.clipped(event.text, _LINE_CHARS)}"
                opened[url] = Fact(text, turn.ref, matter=title or url)
    made = [Fact(commit.text, commit.ref, matter=commit.title) for commit in commits.made(turns)]
    tags = [Fact(f"Tagged {tag}", turn.ref) for turn in turns if (tag := commits.tagged(turn))]
    return [
        fact._replace(worth=worth / (1 + age / 2), place=-age)
        for worth, facts in ((2.0, list(opened.values())), (1.5, made), (2.0, tags))
        for age, fact in enumerate(reversed(facts))
    ] + last_push(turns)


def last_push(turns: Sequence[Turn]) -> list[Fact]:
    """Return the push that came after the last commit, if one did."""
    for turn in reversed(turns):
        for event in reversed(turn.of(Kind.COMMAND, Kind.COMMIT)):
            if pushes := commits.pushes(event):
                text = f"Pushed with `{prose.clipped(pushes[-1].text, _LINE_CHARS)}`"
                return [Fact(text, turn.ref, 0.6, 1)]
            if event.kind == Kind.COMMIT:
                return []
    return []
