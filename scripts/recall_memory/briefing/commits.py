"""The commits, pushes and pull requests that the work made."""

from collections.abc import Sequence

from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.briefing.budget import Fact
from recall_memory.language import prose, shell
from recall_memory.language.terms import share, subject

_LINE_CHARS = 160
_COMMITS = 20
_AMENDED_LIKENESS = 0.7


def made(turns: Sequence[Turn]) -> list[Fact]:
    """Pull requests, and the commits that were not amended, reset, squashed or reverted."""
    standing: list[Fact] = []
    opened: dict[str, Fact] = {}
    pushed: set[str] = set()
    for turn in turns:
        for place, event in enumerate(turn.events):
            if event.kind == Kind.PULL_REQUEST:
                text = f"Pull request {prose.clipped(event.text, _LINE_CHARS + 60)}"
                opened[event.text.partition(" ")[0]] = Fact(text, turn.ref, place=place)
            elif event.kind == Kind.COMMAND and event.status == Status.OK:
                for arguments in map(shell.git_arguments, shell.parts(event.text)):
                    standing = _after_reset(standing, pushed, arguments, turn.branch)
                if _pushes(event.text):
                    # What the same command committed is logged after it.
                    own = [e for e in turn.of(Kind.COMMIT) if e.record == event.record]
                    pushed.update(commit.text[:7] for commit in standing)
                    pushed.update(commit.text[:7] for commit in own)
            elif event.kind == Kind.COMMIT and not _is_fixup(event.text):
                commit = Fact(prose.clipped(event.text, _LINE_CHARS), turn.ref, place=place)
                standing = _with(standing[-_COMMITS:], commit, event.status == Status.AMENDED)
    return [
        fact._replace(worth=worth / (1 + age / 2))
        for worth, facts in ((2.0, list(opened.values())), (1.5, standing))
        for age, fact in enumerate(reversed(facts))
    ]


def last_push(turns: Sequence[Turn]) -> list[Fact]:
    """The push that came after the last commit, if one did."""
    for turn in reversed(turns):
        for event in reversed(turn.of(Kind.COMMAND, Kind.COMMIT)):
            pushes = _pushes(event.text)
            if pushes and event.status == Status.OK:
                text = f"Pushed with `{prose.clipped(pushes[-1].text, _LINE_CHARS)}`"
                return [Fact(text, turn.ref, 0.9, len(turn.events))]
            if event.kind == Kind.COMMIT:
                return []
    return []


def _pushes(command: str) -> list[shell.Step]:
    return [step for step in shell.steps(command) if step.words == ("git", "push")]


def _is_fixup(commit: str) -> bool:
    return commit.partition(" ")[2].startswith(("fixup!", "squash!", "amend!"))


def _with(standing: list[Fact], commit: Fact, amends: bool) -> list[Fact]:
    """A commit replaces one with its title, as after a rebase. A revert leaves with its target."""
    title = commit.text.partition(" ")[2]
    about = subject(title.removeprefix("Revert "))
    likeness = _AMENDED_LIKENESS if amends else 1
    kept = []
    for earlier in standing:
        other = subject(earlier.text.partition(" ")[2])
        if min(share(about, other), share(other, about)) < likeness:
            kept.append(earlier)
    if len(kept) == len(standing):
        return [*(kept[:-1] if amends else kept), commit]
    return kept if title.startswith("Revert ") else [*kept, commit]


def _after_reset(
    standing: list[Fact], pushed: set[str], arguments: list[str], branch: str
) -> list[Fact]:
    """The commits that are left after a `git reset`, which is also how most squashes begin."""
    target = next((word for word in arguments[1:] if word[0] != "-"), "HEAD")
    if arguments[:1] != ["reset"] or target in ("HEAD", "HEAD@{0}") or "--" in arguments:
        return standing
    if target.startswith(("HEAD~", "HEAD^")):
        count = int(target[5:9]) if target[5:].isdecimal() else len(target) - 4
        return standing[: max(len(standing) - count, 0)]
    for number, commit in enumerate(standing):
        if commit.text[:7] == target[:7]:
            return standing[: number + 1]
    is_upstream = target.endswith((f"/{branch}", "@{u}", "@{upstream}"))
    if "--soft" in arguments and not is_upstream:
        return []  # They are about to be squashed onto another branch.
    if "--soft" in arguments or "--hard" in arguments:
        return [commit for commit in standing if commit.text[:7] in pushed]
    return standing
