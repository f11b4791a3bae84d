"""What a harness tells a hook."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TypeVar

from recall_memory import harness
from recall_memory.base.project import Project, is_within
from recall_memory.harness.jsonl import text_at
from recall_memory.harness.protocol import Harness, Json, Source
from recall_memory.history import capture, trace
from recall_memory.history.exclusions import Exclusions

_Result = TypeVar("_Result")


class HookCall:
    def __init__(self, payload: Json) -> None:
        self.payload = payload
        self.session = self.field("session_id")
        self.source = self._source()
        self.harness = self.source.harness if self.source else harness.HARNESSES[0]
        self.folder = self._launch_folder()
        self.window = os.environ.get("CLAUDE_PID", "")  # It outlasts /clear; the session does not.
        self.outcome = "ok"  # For the session's events.jsonl.
        self.failures: list[str] = []
        self._project: Project | None = None

    @property
    def project(self) -> Project:
        self._project = self._project or Project(self.folder)
        return self._project

    @property
    def reader(self) -> Harness:
        return harness.reader(self.harness)

    def field(self, name: str) -> str:
        return text_at(self.payload, name)

    def may_store(self) -> bool:
        """Whether this session's own files may be written."""
        is_on = bool(self.session) and self.project.config.capture_history
        return is_on and not Exclusions(self.project.store).is_off(self.session)

    def attempt(self, step: Callable[[], _Result]) -> _Result | None:
        """Run a step whose failure must stop neither the session nor the steps after it."""
        try:
            return step()
        except Exception as error:
            self.failures.append(trace.describe(error))
            return None

    def capture(self, *, others: bool = True, patience: float = 30) -> None:
        logged = capture.catch_up(
            self.project, self.source, self.payload, others=others, patience=patience
        )
        self.outcome = f"logged {logged}"

    def _source(self) -> Source | None:
        path = os.path.expanduser(self.field("transcript_path"))
        if not path:
            return None
        self.session = self.session or os.path.splitext(os.path.basename(path))[0]
        source = Source(harness.writer_of(path), self.session, os.path.abspath(path))
        if source.harness == "claude":
            return source
        return (
            harness.reader(source.harness).identify(source.path) or source
        )  # A subagent's, maybe.

    def _launch_folder(self) -> str:
        """The payload's `cwd` follows `cd`. A session resumed elsewhere stays in its project."""
        first = self.reader.launch_folder(self.source) if self.source else ""
        first = os.path.realpath(first) if os.path.isabs(first) and os.path.isdir(first) else ""
        given = os.environ.get("CLAUDE_PROJECT_DIR", "")
        if given and (not first or is_within(first, os.path.realpath(given))):
            return given
        return first or self.field("cwd") or os.getcwd()
