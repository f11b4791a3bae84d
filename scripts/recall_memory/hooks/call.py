"""One run of a hook: its event, its project and what has gone wrong so far."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from recall_memory.base import installation
from recall_memory.base.project import Project
from recall_memory.harness.protocol import Harness, HookEvent
from recall_memory.history import capture, trace
from recall_memory.history.exclusions import Exclusions

_Result = TypeVar("_Result")


class HookCall:
    def __init__(self, harness: Harness, event: HookEvent) -> None:
        self.harness, self.event = harness, event
        self.session, self.source = event.session, event.source
        self.outcome = "ok"  # For the session's events.jsonl.
        self.failures: list[str] = []

    @cached_property
    def project(self) -> Project:
        return Project(self.event.folder)

    def may_store(self) -> bool:
        """Tell whether this session's own files may be written."""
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
            self.project, self.source, self.event.unwritten, others=others, patience=patience
        )
        self.outcome = f"logged {logged}"

    def opt_out_command(self) -> str:
        """Return what the agent runs when the user says no to logging this session."""
        root = self.project.root
        return installation.command_line("pause", "--session", self.session, "--cwd", root)
