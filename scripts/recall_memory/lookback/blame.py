"""What git knows of a file and of one of its lines."""

from __future__ import annotations

from typing import NamedTuple

from recall_memory.base import clock, git, programs
from recall_memory.base.errors import RecallError

_LOG = ("--literal-pathspecs", "log", "-z", "--no-show-signature", "--encoding=UTF-8")
_NAMES = ("--name-only", "--relative", "--no-ext-diff", "--no-textconv")
_BLAME = ("blame", "--porcelain", "-w", "--no-textconv", "--encoding=UTF-8")


class Commit(NamedTuple):
    hash: str
    authored: str  # A rebase keeps this time.
    committed: str
    subject: str
    body: str


class Line(NamedTuple):
    text: str
    commit: Commit | None  # None if the line is not committed yet.
    before: str  # When the file was last committed before that, if ever.


def line_of(checkout: str, path: str, number: int, text: str) -> Line:
    config = git.filters_off(checkout) if programs.repository_folders(checkout) else None
    if config is None:
        raise RecallError(
            "Following a line needs a git repository, and git 2.31 or later. "
            "Leave out the line to see the turns that changed the file."
        )
    output = git.Run(checkout, [*_BLAME, f"-L{number},{number}", "--", path], config).text()
    if not output:
        if _is_tracked(checkout, path):
            raise RecallError(
                f"git could not blame {path} within {git.TIMEOUT_SECONDS:g} seconds. "
                "Leave out the line to see the turns that changed the file."
            )
        return Line(text, None, "")
    name = output.partition(" ")[0]
    if not name.strip("0"):
        latest = commits_of(checkout, path, 1)
        return Line(text, None, latest[0].authored if latest else "")
    then = output.partition("\nfilename ")[2].partition("\n")[0]
    found = _commits(checkout, ["-1", name, "--"])
    earlier = _commits(checkout, ["-1", "--skip=1", name, "--", path if '"' in then else then])
    if not found:
        raise RecallError(f"git could not read commit {name[:12]}. Try `git fsck`.")
    return Line(text, found[0], earlier[0].authored if earlier else "")


def commits_of(checkout: str, path: str, limit: int) -> list[Commit]:
    """Return the latest commits that changed `path`, newest first."""
    return _commits(checkout, [f"-{limit}", "HEAD", "--", path])


def names_of(checkout: str, path: str) -> list[str]:
    """Return `path` and the names that the file had before."""
    arguments = [*_LOG, *_NAMES, "--follow", "--format=", "HEAD", "--", path]
    found = _records(checkout, arguments)
    return list(dict.fromkeys([path, *(name.strip("\n") for name in found if name.strip())]))


def _is_tracked(checkout: str, path: str) -> bool:
    return bool(_records(checkout, ["--literal-pathspecs", "ls-tree", "-z", "HEAD", "--", path]))


def _commits(checkout: str, arguments: list[str]) -> list[Commit]:
    found = []
    for record in _records(checkout, [*_LOG, "--format=%H%n%at%n%ct%n%s%n%b", *arguments]):
        name, authored, committed, subject, body = record.split("\n", 4)
        found.append(Commit(name, _time(authored), _time(committed), subject, body))
    return found


def _records(checkout: str, arguments: list[str]) -> list[str]:
    if not programs.repository_folders(checkout):
        return []
    return git.Run(checkout, arguments).records() or []


def _time(seconds: str) -> str:
    """Return the end of that second, since git keeps no finer time."""
    return (
        clock.from_epoch(int(seconds) + 0.999) if seconds.isdecimal() and not seconds[10:] else ""
    )
