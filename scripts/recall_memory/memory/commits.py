"""Follows commits through amends, resets, squashes, reverts and pushes."""

import re
from collections.abc import Iterable

from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.language import prose, shell
from recall_memory.language.terms import share, subject
from recall_memory.memory.outline import Commit

HASH = r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,12}\b"
_LINE_CHARS = 160
_MOST = 20
_AMENDED_LIKENESS = 0.7
_TAG_MAKING = frozenset({"-a", "-s", "-f", "-m", "-am", "--annotate", "--sign", "--force"})
_VERSION = r"[\w@/-]{0,40}\d+\.\d[\w.+-]{0,30}"


def made(turns: Iterable[Turn]) -> list[Commit]:
    """Return the commits of these turns that still stand, oldest first."""
    standing: list[Commit] = []
    for turn in turns:
        standing = after(standing, turn)
    return standing


def after(standing: list[Commit], turn: Turn) -> list[Commit]:
    """Return what is left of the `standing` commits after this turn, and those that it made."""
    pushing = set()  # What a command both commits and pushes is logged after it.
    for event in turn.of(Kind.COMMAND, Kind.COMMIT):
        if event.kind == Kind.COMMIT and not _is_fixup(event.text):
            name, _, title = prose.clipped(event.text, _LINE_CHARS).partition(" ")
            commit = Commit(name, title, turn.ref, event.record in pushing)
            standing = _with(standing[-_MOST:], commit, event.status == Status.AMENDED)
        for arguments in git_calls(event):
            standing = _after_reset(standing, arguments, turn.branch)
            if arguments[0] == "rebase" and "--abort" not in arguments:
                standing = [commit._replace(hash="") for commit in standing]
        if pushes(event):
            pushing.add(event.record)
            standing = [commit._replace(is_pushed=True) for commit in standing]
    return standing


def git_calls(event: Event) -> list[list[str]]:
    """Return the arguments of each call to git or gh in a command that succeeded."""
    if event.kind != Kind.COMMAND or event.status != Status.OK:
        return []
    if "git" not in event.text and "gh " not in event.text:
        return []
    return list(filter(None, map(shell.git_arguments, shell.parts(event.text))))


def pushes(event: Event) -> list[shell.Step]:
    if not git_calls(event):
        return []
    return [step for step in shell.steps(event.text) if step.words == ("git", "push")]


def tagged(turn: Turn) -> str:
    """Return the last version tag that this turn made, or ""."""
    for event in reversed(turn.events):
        for verb, *words in reversed(git_calls(event)):
            options = {word for word in words if word[0] == "-"}
            versions = [word for word in words if re.fullmatch(_VERSION, word)]
            if verb == "tag" and versions and options <= _TAG_MAKING:
                return versions[0]
    return ""


def reverted(commit: Event) -> str:
    """Return the quoted title of what this commit takes back, or ""."""
    title = commit.text.partition(" ")[2]
    return title.removeprefix("Revert ") if title.startswith('Revert "') else ""


def _is_fixup(commit: str) -> bool:
    return commit.partition(" ")[2].startswith(("fixup!", "squash!", "amend!"))


def _with(standing: list[Commit], commit: Commit, amends: bool) -> list[Commit]:
    """A commit replaces one with its title, as after a rebase. A revert leaves with its target."""
    about = subject(commit.title.removeprefix("Revert "))
    likeness = _AMENDED_LIKENESS if amends else 1
    kept = []
    for earlier in standing:
        other = subject(earlier.title)
        if min(share(about, other), share(other, about)) < likeness:
            kept.append(earlier)
    if len(kept) == len(standing):
        return [*(kept[:-1] if amends else kept), commit]
    return kept if commit.title.startswith("Revert ") else [*kept, commit]


def _after_reset(standing: list[Commit], arguments: list[str], branch: str) -> list[Commit]:
    """The commits that are left after a `git reset`, which is also how most squashes begin."""
    target = next((word for word in arguments[1:] if word[0] != "-"), "HEAD")
    if arguments[0] != "reset" or target in ("HEAD", "HEAD@{0}") or "--" in arguments:
        return standing
    if target.startswith(("HEAD~", "HEAD^")):
        count = int(target[5:9]) if target[5:].isdecimal() else len(target) - 4
        return standing[: max(len(standing) - count, 0)]
    for number, commit in enumerate(standing):
        if commit.hash[:7] == target[:7]:
            return standing[: number + 1]
    is_upstream = target.endswith((f"/{branch}", "@{u}", "@{upstream}"))
    if "--soft" in arguments and not is_upstream:
        return []  # They are about to be squashed onto another branch.
    if "--soft" in arguments or "--hard" in arguments:
        return [commit for commit in standing if commit.is_pushed]
    return standing
