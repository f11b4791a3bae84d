"""The only module that runs git, and never so that a repository can start a program.

No git, no repository, no commits and a git that hangs are all ordinary: they give empty results.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import NamedTuple

from recall_memory.base import programs
from recall_memory.base.text import counted

TIMEOUT_SECONDS = 3.0
MAX_OUTPUT_BYTES = 1 << 20
MAX_COMMITS = 5
MAX_FILES = 20
MAX_LINE_CHARS = 200

_SETUP_SECONDS = 0.03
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


def start_reading(checkout: str) -> Callable[[], GitState]:
    """Set git to work beside the caller. The function returned waits for its answer."""
    program = programs.find("git", checkout) if programs.repository_folders(checkout) else None
    return _Reading(program, checkout).result if program else GitState


def author_name(checkout: str) -> str:
    program = programs.find("git", checkout)
    names = _Run(program, checkout, "config -z --get user.name").records() if program else None
    return _one_line(names[0]) if names else ""


class _Run:
    """One git process, whose output is a list of NUL-terminated records."""

    def __init__(
        self, program: str, checkout: str, command: str, config: dict[str, str] | None = None
    ) -> None:
        # These take milliseconds to import, which a folder without git need not pay.
        import subprocess  # nosec B404
        import threading

        self.output = b""
        self._succeeded = False
        self._deadline = time.monotonic() + TIMEOUT_SECONDS
        self._done = threading.Event()
        try:
            self._process = subprocess.Popen(  # nosec B603
                [program, "--no-pager", *command.split()],
                cwd=checkout,
                env=_environment(checkout, {**(config or {}), **_OVERRIDES}),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, ValueError):
            self._done.set()
        else:
            threading.Thread(target=self._collect, daemon=True).start()

    def _collect(self) -> None:
        with self._process as process:
            self.output = process.stdout.read(MAX_OUTPUT_BYTES) if process.stdout else b""
            if self.was_cut:
                process.kill()
        # `git config` exits 1 when nothing matches.
        self._succeeded = self.was_cut or process.returncode in (0, 1)
        self._done.set()

    @property
    def was_cut(self) -> bool:
        return len(self.output) >= MAX_OUTPUT_BYTES

    def ends_within(self, seconds: float) -> bool:
        return self._done.wait(seconds)

    def records(self) -> list[str] | None:
        """Wait for the whole records, or None if git failed or ran out of time."""
        if not self.ends_within(max(self._deadline - time.monotonic(), _SETUP_SECONDS)):
            self._process.kill()
            return None
        if not self._succeeded:
            return None
        return self.output.decode("utf-8", "surrogateescape").split("\0")[:-1]


class _Reading:
    def __init__(self, program: str, checkout: str) -> None:
        self._program, self._checkout = program, checkout
        self._filters = _Run(program, checkout, _FILTERS)
        self._version = _Run(program, checkout, "version")
        self._log = _Run(program, checkout, _LOG)
        self._diff: _Run | None = None
        # The diff needs these two answers, which take about a millisecond. A thread that started
        # it later would queue for the GIL behind the caller at each of its system calls.
        if all(run.ends_within(_SETUP_SECONDS) for run in (self._filters, self._version)):
            self._diff = self._without_filters(_DIFF)

    def result(self) -> GitState:
        return GitState(self._diff_stat(), tuple(map(_one_line, self._log.records() or ())))

    def _without_filters(self, command: str) -> _Run | None:
        """Start a command that reads the working tree, if every filter can be turned off."""
        keys, version = self._filters.records(), self._version.records()
        if keys is None or version is None or self._filters.was_cut:
            return None
        if _version_number(self._version.output) < _FIRST_WITH_CONFIG_IN_ENVIRONMENT:
            return None
        emptied = {key: "false" if key.endswith(".required") else "" for key in keys}
        return _Run(self._program, self._checkout, command, emptied)

    def _diff_stat(self) -> tuple[str, ...]:
        diff = self._diff = self._diff or self._without_filters(_DIFF)
        if diff is None:
            return ()
        changes = [record.split("\t", 2) for record in diff.records() or ()]
        if any(not added.isdigit() or added == removed == "0" for added, removed, _ in changes):
            # With no lines to count, diff-index cannot tell a changed file from a touched one.
            status = self._without_filters(_STATUS)
            entries = status.records() if status else None
            if status and entries is not None and not status.was_cut:
                changed = {entry[3:] for entry in entries}
                changes = [change for change in changes if change[2] in changed]
        return _describe(changes, diff.was_cut) if changes else ()


def _describe(changes: list[list[str]], was_cut: bool) -> tuple[str, ...]:
    lines = [
        f"{_one_line(path)} | " + (f"+{added} -{removed}" if added.isdigit() else "binary")
        for added, removed, path in changes[:MAX_FILES]
    ]
    if len(changes) > MAX_FILES:
        lines.append(f"... and {len(changes) - MAX_FILES} more")
    totals = [f"{'at least ' if was_cut else ''}{counted(len(changes), 'file')} changed"]
    for column, noun, sign in ((0, "insertion", "+"), (1, "deletion", "-")):
        if total := sum(int(change[column]) for change in changes if change[column].isdigit()):
            totals.append(f"{counted(total, noun)}({sign})")
    return (*lines, ", ".join(totals))


def _one_line(text: str) -> str:
    line = "".join(char if char.isprintable() else " " for char in text[:MAX_LINE_CHARS])
    if len(text) > MAX_LINE_CHARS:
        # Cut between words: half a token would no longer be recognised by redaction.
        return (line.rpartition(" ")[0] or line) + " ..."
    return line.strip()


def _version_number(output: bytes) -> tuple[int, ...]:
    parts = output.removeprefix(b"git version ").split(b".")[:2]
    return tuple(map(int, parts)) if all(part.strip().isdigit() for part in parts) else ()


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
