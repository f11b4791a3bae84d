"""Runs git so that a repository can never start a program. All who run it use `Run`.

No git, no repository, no commits and a git that hangs are all ordinary: they give empty results.
"""

import os
import re
import subprocess  # nosec B404
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, Optional

from recall_memory.base import programs
from recall_memory.base.text import counted

TIMEOUT_SECONDS = 3.0
MAX_OUTPUT_BYTES = 1 << 20
MAX_COMMITS = 5
MAX_FILES = 20
MAX_LINE_CHARS = 200

_FIRST_WITH_CONFIG_IN_ENVIRONMENT = (2, 31)
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "NoDefaultCurrentDirectoryInExePath": "1",
}
_OVERRIDES = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
}
_FILTERS = r"config -z --name-only --get-regexp ^filter\."
_LOG = f"log -z -{MAX_COMMITS} --no-show-signature --encoding=UTF-8 --format=%h%x20%s HEAD --"
_DIFF = "diff-index -z --numstat --no-ext-diff --no-textconv --ignore-submodules=all HEAD --"
_STATUS = "status -z --porcelain --no-renames --untracked-files=no --ignore-submodules=all"


class GitState(NamedTuple):
    diff_stat: tuple[str, ...] = ()  # "path | +3 -1" for each file, then the totals
    commits: tuple[str, ...] = ()  # "abc1234 subject", newest first
    changed: frozenset[str] = frozenset()  # Every tracked file that differs from HEAD.


class _Change(NamedTuple):
    added: str  # A number of lines, or "-" for a binary file; so is the next.
    removed: str
    path: str


def start_reading(checkout: str) -> Callable[[], GitState]:
    """Set git to work beside the caller. The function returned waits for its answer."""
    if not programs.repository_folders(checkout):
        return GitState
    found = [GitState()]
    reader = threading.Thread(target=lambda: found.append(_read(checkout)), daemon=True)
    reader.start()

    def state() -> GitState:
        reader.join()  # Each process that it waits for has a time limit.
        return found[-1]

    return state


def _read(checkout: str) -> GitState:
    log = Run(checkout, _LOG.split())
    config = filters_off(checkout)
    if config is None:
        return GitState(commits=_commits(log))
    diff = Run(checkout, _DIFF.split(), config)
    changes = _changes(diff, checkout, config)
    changed = frozenset(change.path for change in changes)
    return GitState(_describe(changes, diff.was_cut), _commits(log), changed)


def untracked(checkout: str, paths: Sequence[str]) -> list[str]:
    """Return those of `paths` that git neither tracks nor ignores."""
    listing = ["--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--"]
    return (Run(checkout, [*listing, *paths]).records() or []) if paths else []


def author_name(checkout: str) -> str:
    names = Run(checkout, ["config", "-z", "--get", "user.name"]).records()
    return _one_line(names[0]) if names else ""


def is_refused(checkout: str) -> bool:
    """Tell whether git refuses the repository as another user's, by `safe.directory`."""
    if not programs.repository_folders(checkout):
        return False
    run = Run(checkout, ["rev-parse", "--git-dir"], errors=subprocess.STDOUT)
    return run.text() is None and b"safe.directory" in run.output


class Run:
    """One git process, which starts at once and works beside the caller.

    A command that reads the working tree needs `filters_off` as its `config`, and one that
    compares contents needs `--no-ext-diff --no-textconv`.
    """

    def __init__(
        self,
        checkout: str,
        arguments: Sequence[str],
        config: Optional[dict[str, str]] = None,
        *,
        errors: int = subprocess.DEVNULL,
    ) -> None:
        self.output = b""
        self.was_cut = self._succeeded = False
        self._deadline = time.monotonic() + TIMEOUT_SECONDS
        self._process = _start(checkout, arguments, config or {}, errors)
        self._reader = threading.Thread(target=self._collect, daemon=True)
        self._reader.start()

    def _collect(self) -> None:
        if not (self._process and self._process.stdout):
            return
        with self._process:
            self.output = self._process.stdout.read(MAX_OUTPUT_BYTES)
            self.was_cut = len(self.output) >= MAX_OUTPUT_BYTES
            if self.was_cut:
                self._process.kill()
        # `git config` exits 1 when nothing matches.
        self._succeeded = self.was_cut or self._process.returncode in (0, 1)

    def records(self) -> Optional[list[str]]:
        """Wait for the whole NUL-terminated records, or for None as `text` does."""
        text = self.text()
        return None if text is None else text.split("\0")[:-1]

    def text(self) -> Optional[str]:
        """Wait for the output, and return None if git failed or ran out of time."""
        self._reader.join(self._deadline - time.monotonic())
        if self._succeeded:
            return self.output.decode("utf-8", "surrogateescape")
        if self._process:
            self._process.kill()
        return None


def _start(
    checkout: str, arguments: Sequence[str], config: dict[str, str], errors: int
) -> Optional[subprocess.Popen[bytes]]:
    program = programs.find("git", checkout)
    if not program:
        return None
    try:
        return subprocess.Popen(  # nosec B603
            [program, "--no-pager", *arguments],
            cwd=checkout,
            env=_environment(checkout, config | _OVERRIDES),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, ValueError):
        return None


def filters_off(checkout: str) -> Optional[dict[str, str]]:
    """Return the settings that turn every filter off, or None if that cannot be done."""
    filters, version = Run(checkout, _FILTERS.split()), Run(checkout, ["version"])
    keys = filters.records()
    if version.records() is None or keys is None or filters.was_cut:
        return None
    number = tuple(int(part) for part in re.findall(rb"\d+", version.output))
    if number < _FIRST_WITH_CONFIG_IN_ENVIRONMENT:
        return None
    return {key: "false" if key.endswith(".required") else "" for key in keys}


def _commits(log: Run) -> tuple[str, ...]:
    return tuple(_one_line(record) for record in log.records() or ())


def _changes(diff: Run, checkout: str, config: dict[str, str]) -> list[_Change]:
    changes = [_Change(*record.split("\t", 2)) for record in diff.records() or ()]
    if any(change.added == change.removed in ("-", "0") for change in changes):
        # With no lines to count, diff-index cannot tell a changed file from a touched one.
        status = Run(checkout, _STATUS.split(), config)
        entries = status.records()
        if entries is not None and not status.was_cut:
            changed = {entry[3:] for entry in entries}
            return [change for change in changes if change.path in changed]
    return changes


def _describe(changes: list[_Change], was_cut: bool) -> tuple[str, ...]:
    if not changes:
        return ()
    lines = []
    for added, removed, path in changes[:MAX_FILES]:
        amount = f"+{added} -{removed}" if added.isdigit() else "binary"
        lines.append(f"{_one_line(path)} | {amount}")
    if len(changes) > MAX_FILES:
        lines.append(f"... and {len(changes) - MAX_FILES} more")
    totals = f"{counted(len(changes), 'file')} changed"
    if insertions := sum(int(change.added) for change in changes if change.added.isdigit()):
        totals += f", {counted(insertions, 'insertion')}(+)"
    if deletions := sum(int(change.removed) for change in changes if change.removed.isdigit()):
        totals += f", {counted(deletions, 'deletion')}(-)"
    return (*lines, f"at least {totals}" if was_cut else totals)


def _one_line(text: str) -> str:
    line = "".join(char if char.isprintable() else " " for char in text[:MAX_LINE_CHARS])
    if len(text) > MAX_LINE_CHARS:
        # Cut between words: half a token would no longer be recognised by redaction.
        return (line.rpartition(" ")[0] or line) + " ..."
    return line.strip()


def _environment(checkout: str, config: dict[str, str]) -> dict[str, str]:
    inherited = {
        name: value for name, value in os.environ.items() if not name.upper().startswith("GIT_")
    }
    environment = {**inherited, **_ENVIRONMENT, "GIT_CONFIG_COUNT": str(len(config))}
    environment["PATH"] = programs.search_path(checkout)
    for number, (key, value) in enumerate(config.items()):
        environment[f"GIT_CONFIG_KEY_{number}"] = key
        environment[f"GIT_CONFIG_VALUE_{number}"] = value
    return environment
