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
from recall_memory.base.seal import state_folder
from recall_memory.base.store import SMALL_FILE
from recall_memory.base.text import one_line
from recall_memory.harness.codex import rollouts
from recall_memory.harness.protocol import Health

HELP = "add the plugin to Codex"
PLUGIN = "recall@recall"
_TIMEOUT_SECONDS = 300
TRUST = (
    "Start Codex, type /hooks and trust Recall's hooks. Codex skips them silently until then, "
    "and again after each update."
)


def install(folder: str) -> list[str]:
    steps = [["plugin", "marketplace", "add", _marketplace()], ["plugin", "add", PLUGIN]]
    if _run(steps, folder):
        return ["Recall is installed in Codex, for all projects. One step is left:", TRUST]
    return ["There is no `codex` on the PATH. Once there is, run:", *_shown(steps), TRUST]


def uninstall(folder: str) -> list[str]:
    steps = [["plugin", "remove", PLUGIN], ["plugin", "marketplace", "remove", "recall"]]
    if not is_installed():
        return ["Recall is not installed in Codex. Nothing was changed."]
    if not _run(steps, folder):
        return ["There is no `codex` on the PATH. Once there is, run:", *_shown(steps)]
    shutil.rmtree(_assembled(), ignore_errors=True)
    return ["Recall is removed from Codex. Its memory of each project is kept."]


def health(project: Project) -> Health | None:
    """Only Codex can tell whether an update has revoked the user's trust in the hooks."""
    if not is_installed():
        return None
    if f'[hooks.state."{PLUGIN}:' not in _config():
        return Health("installed, but its hooks are not trusted", TRUST, is_broken=True)
    return Health("installed; if turns go unlogged after an update, trust it again in /hooks")


def is_installed() -> bool:
    return f'[plugins."{PLUGIN}"]' in _config()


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


def _run(steps: list[list[str]], folder: str) -> bool:
    """False if there is no Codex to run."""
    program = programs.find("codex", folder)
    for step in steps if program else ():
        with tempfile.TemporaryDirectory() as elsewhere:  # Out of reach of a project's settings.
            try:
                done = subprocess.run(  # nosec B603
                    [program or "", *step],
                    cwd=elsewhere,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_TIMEOUT_SECONDS,
                )
            except subprocess.TimeoutExpired:
                raise _failure(steps, "It did not finish.") from None
        if done.returncode:
            raise _failure(steps, one_line(files.decode(done.stderr or done.stdout), 600))
    return bool(program)


def _failure(steps: list[list[str]], cause: str) -> RecallError:
    return RecallError("\n".join([f"Codex failed: {cause}", "The steps are:", *_shown(steps)]))


def _shown(steps: list[list[str]]) -> list[str]:
    return [f"  codex {shlex.join(step)}" for step in steps]
