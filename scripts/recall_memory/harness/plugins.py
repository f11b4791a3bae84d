"""What the installers share: a copy of Recall for a harness to run, and its own commands."""

import json
import os
import shlex
import shutil
import subprocess  # nosec B404
import tempfile

from recall_memory.base import files, installation, jsonc, programs
from recall_memory.base.errors import RecallError
from recall_memory.base.store import SMALL_FILE
from recall_memory.base.text import one_line
from recall_memory.base.user import state_folder
from recall_memory.harness.protocol import Json

PLUGIN = "recall@recall"
_TIMEOUT_SECONDS = 300
_UNWANTED = shutil.ignore_patterns("__pycache__", "*.egg-info")


def marketplace(harness: str) -> str:
    """Return a folder to install from. A checkout is one; a wheel's parts are put together."""
    if not installation.is_wheel():
        return installation.plugin_folder()
    discard(harness)
    shutil.copytree(installation.plugin_folder(), _assembled(harness), ignore=_UNWANTED)
    copy_scripts(_assembled(harness))
    return _assembled(harness)


def discard(harness: str) -> None:
    shutil.rmtree(_assembled(harness), ignore_errors=True)


def copy_scripts(plugin: str) -> None:
    """Give a plugin's folder the entry scripts and the package."""
    scripts = os.path.join(plugin, "scripts")
    entries = os.path.join(installation.plugin_folder(), "scripts")
    shutil.copytree(entries, scripts, ignore=_UNWANTED, dirs_exist_ok=True)
    if installation.is_wheel():
        unwanted = shutil.ignore_patterns("__pycache__", "plugin")
        package = os.path.join(scripts, "recall_memory")
        shutil.copytree(installation.PACKAGE, package, ignore=unwanted)


def settings(path: str) -> Json:
    """Read one of a harness's own JSON files, which may have comments or be missing."""
    try:
        found = jsonc.loads(files.read_text(path, SMALL_FILE, follow=True))
    except json.JSONDecodeError as error:
        raise RecallError(f"{path} is not JSON, at line {error.lineno}. Mend it.") from None
    return found if isinstance(found, dict) else {}


def run(name: str, steps: list[list[str]], folder: str) -> list[str]:
    """Run a harness's commands; or, if it is missing, return the lines that ask the user to."""
    shown = [f"  {name} {shlex.join(step)}" for step in steps]
    program = programs.find(name, folder)
    if not program:
        return [f"There is no `{name}` on the PATH. Once there is, run:", *shown]
    for step in steps:
        if cause := _failure([program, *step]):
            lines = [f"{name.capitalize()} failed: {cause}", "The steps are:", *shown]
            raise RecallError("\n".join(lines))
    return []


def _assembled(harness: str) -> str:
    return os.path.join(state_folder(), f"{harness}-plugin")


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
