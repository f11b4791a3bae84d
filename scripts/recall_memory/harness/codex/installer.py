"""Codex: the plugin goes in through Codex's own commands, for all of the user's projects."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess  # nosec B404
import tempfile

from recall_memory.base import files, installation, programs
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import SMALL_FILE
from recall_memory.base.text import one_line
from recall_memory.base.user import state_folder
from recall_memory.harness.codex import rollouts
from recall_memory.harness.protocol import Health

HELP = "add the plugin to Codex"
PLUGIN = "recall@recall"
_INSTALLED = f'[plugins."{PLUGIN}"]'
_TIMEOUT_SECONDS = 300
TRUST = (
    "Start Codex, type /hooks and trust Recall's hooks. Codex skips them silently until then, "
    "and again after each update."
)


def install(folder: str) -> list[str]:
    steps = [["plugin", "marketplace", "add", _marketplace()], ["plugin", "add", PLUGIN]]
    done = "Recall is installed in Codex, for all projects. One step is left:"
    return [*(_run(steps, folder) or [done]), TRUST]


def uninstall(folder: str) -> list[str]:
    steps = [["plugin", "remove", PLUGIN], ["plugin", "marketplace", "remove", "recall"]]
    if _INSTALLED not in _config():
        return ["Recall is not installed in Codex. Nothing was changed."]
    if left_to_do := _run(steps, folder):
        return left_to_do
    shutil.rmtree(_assembled(), ignore_errors=True)
    return ["Recall is removed from Codex. Its memory of each project is kept."]


def health(project: Project) -> Health | None:
    """Only Codex can tell whether an update has revoked the user's trust in the hooks."""
    if _INSTALLED not in _config():
        return None
    if f'[hooks.state."{PLUGIN}:' not in _config():
        return Health("installed, but its hooks are not trusted", TRUST, is_broken=True)
    return Health("installed; if turns go unlogged after an update, trust it again in /hooks")


def _config() -> str:
    return files.read_text(os.path.join(rollouts.home(), "config.toml"), SMALL_FILE, follow=True)


def _marketplace() -> str:
    """A checkout is one already. From a wheel's parts, one is put together."""
    if not installation.is_wheel():
        return installation.plugin_folder()
    shutil.rmtree(_assembled(), ignore_errors=True)
    unwanted = shutil.ignore_patterns("__pycache__", "plugin")
    shutil.copytree(installation.plugin_folder(), _assembled(), ignore=unwanted)
    package = os.path.join(_assembled(), "scripts", "recall_memory")
    shutil.copytree(installation.PACKAGE, package, ignore=unwanted)
    return _assembled()


def _assembled() -> str:
    return os.path.join(state_folder(), "codex-plugin")


def _run(steps: list[list[str]], folder: str) -> list[str]:
    """Run Codex's commands; or, if there is no Codex, return the lines that ask the user to."""
    shown = [f"  codex {shlex.join(step)}" for step in steps]
    program = programs.find("codex", folder)
    if not program:
        return ["There is no `codex` on the PATH. Once there is, run:", *shown]
    for step in steps:
        if cause := _failure([program, *step]):
            raise RecallError("\n".join([f"Codex failed: {cause}", "The steps are:", *shown]))
    return []


def _failure(command: list[str]) -> str:
    """Run the command out of reach of a project's settings, and return why it failed, or ""."""
    with tempfile.TemporaryDirectory() as elsewhere:
        try:
            done = subprocess.run(  # nosec B603
                command, cwd=elsewhere, input=b"", capture_output=True, timeout=_TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            return "It did not finish."
    output = one_line(files.decode(done.stderr or done.stdout), 600)
    return (output or "It gave no reason.") if done.returncode else ""
