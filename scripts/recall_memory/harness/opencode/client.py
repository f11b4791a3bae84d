"""Asking OpenCode for its sessions: through Recall's plugin inside it, or else its command line.

The plugin answers in milliseconds, through a private folder. The command takes seconds to start.
"""

import json
import os
import re
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from recall_memory.base import programs
from recall_memory.base.errors import RecallError
from recall_memory.harness.protocol import Json

MAILBOX_VARIABLE = "RECALL_OPENCODE_MAILBOX"
PID_VARIABLE = "RECALL_OPENCODE_PID"
_RUN_SECONDS = 60
_PLUGIN_SECONDS = 10
_ALL = "100000"
_ENVIRONMENT = {
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "NoDefaultCurrentDirectoryInExePath": "1",
}


def is_inside() -> bool:
    """No longer, once OpenCode has been killed. Its command then hands over the last turn."""
    try:
        if os.name == "posix":  # On Windows, any signal ends the process.
            os.kill(int(os.environ[PID_VARIABLE]), 0)
    except (KeyError, ValueError, OSError):
        return False
    return os.path.isdir(os.environ.get(MAILBOX_VARIABLE, ""))


def sessions(folder: str) -> list[Json]:
    """Those of the repository around `folder`. The command leaves out subagents' sessions."""
    listed = _ask_plugin("") if is_inside() else None
    if listed is None and not is_inside():
        alone = "--standalone" if major_version(folder) > 1 else "--pure"
        arguments = ["session", "list", "--format", "json", "--max-count", _ALL, alone]
        listed = _parsed(_run(arguments, folder, folder))
    if not isinstance(listed, list):
        raise RecallError("OpenCode did not list its sessions. Update OpenCode and Recall.")
    return [info for info in listed if isinstance(info, dict)]


def export(session: str, folder: str) -> Json:
    if not re.fullmatch(r"\w[\w-]*", session, re.ASCII):
        raise RecallError("OpenCode gave a session an id that Recall cannot use. Update Recall.")
    found = _ask_plugin(session) if is_inside() else None
    if found is None and not is_inside():
        arguments = ["export", session, "--pure"]
        if major_version(folder) > 1:
            arguments = ["session", "export", session, "--standalone"]
        found = _parsed(_run(arguments, folder))
    if not isinstance(found, dict) or not isinstance(found.get("messages"), list):
        raise RecallError(f"OpenCode did not hand over session {session}. It may be deleted.")
    return found


@lru_cache
def major_version(project: str) -> int:
    """Return that of the `opencode` on the PATH. Both versions have that name."""
    number = re.search(rb"(\d+)\.\d", _run(["--version"], project))
    if not number:
        raise RecallError("`opencode --version` printed no version. Run it to see why.")
    return int(number[1])


def _ask_plugin(session: str) -> Any:
    """The question is a file's name. The plugin unlinks that file, then writes one line into it."""
    path = os.path.join(os.environ[MAILBOX_VARIABLE], f"{os.urandom(8).hex()}.{session}")
    flags = os.O_RDWR | os.O_CREAT | os.O_EXCL | getattr(os, "O_TEMPORARY", 0)
    deadline, answer = time.monotonic() + _PLUGIN_SECONDS, bytearray()
    try:
        with open(os.open(path, flags, 0o600), "rb", buffering=0) as file:
            while not answer.endswith(b"\n"):
                if not is_inside():
                    return None
                if time.monotonic() > deadline:
                    os.unlink(path)
                    raise TimeoutError
                time.sleep(0.002)
                answer += file.read()
    except OSError:
        raise RecallError("Recall's plugin in OpenCode did not answer. Restart OpenCode.") from None
    return _parsed(bytes(answer))


def _run(arguments: Sequence[str], project: str, cwd: str = "") -> bytes:
    """No plugin of the project loads: neither a clone's nor ours, which would call back."""
    import subprocess  # nosec B404
    import tempfile

    program, command = programs.find("opencode", project), f"`opencode {' '.join(arguments[:2])}`"
    if not program:
        raise RecallError(
            "There is no `opencode` on the PATH, outside the project. Install OpenCode, or give "
            "`recall save --transcript` the output of `opencode export`."
        )
    # Into a nameless file, because OpenCode exits before a pipe has drained.
    with tempfile.TemporaryDirectory() as elsewhere, tempfile.TemporaryFile() as output:
        try:
            status = subprocess.call(  # nosec B603
                [program, *arguments],
                cwd=cwd or elsewhere,
                env={**os.environ, **_ENVIRONMENT, "PATH": programs.search_path(project)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=_RUN_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise RecallError(f"{command} took over {_RUN_SECONDS} s. Try it yourself.") from None
        if status:
            raise RecallError(f"{command} failed with status {status}. Run it to see why.")
        output.seek(0)
        return output.read()


def _parsed(answer: bytes) -> Any:
    try:
        return json.loads(answer.decode("utf-8-sig", "replace").strip() or "[]")
    except (ValueError, RecursionError):
        raise RecallError("OpenCode's answer was not JSON. Update OpenCode and Recall.") from None
