"""What Recall needs around a project: a state folder, and a git that will answer."""

import shlex
from collections.abc import Iterator

from recall_memory.base import checkout, git, user
from recall_memory.base.project import Project
from recall_memory.cli.checks.finding import OK, PROBLEM, Command, Finding


def state(project: Project, command: Command) -> Iterator[Finding]:
    """Without this folder there is no key, so nothing proves that a rule is the user's."""
    if project.config.capture_history:
        user.create(user.state_folder())
        project.settle()
        yield Finding("state", OK, user.state_folder())


def repository(project: Project, command: Command) -> Iterator[Finding]:
    if project.config.include_git and git.is_refused(project.worktree):
        top = shlex.quote(checkout.top(project.worktree) or project.worktree)
        detail = "refuses this repository as another user's, so the digest has no diff or commits"
        remedy = f"If you trust it: git config --global --add safe.directory {top}"
        yield Finding("git", PROBLEM, detail, remedy)
