"""The command that the agent runs when the user says no to logging a session."""

import os
import shlex
import sys

from recall_memory.hooks.call import HookCall

_SCRIPTS = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def command(call: HookCall) -> str:
    paths = (sys.executable, os.path.join(_SCRIPTS, "recall.py"), call.project.root)
    python, script, root = (path.replace(os.sep, "/") for path in paths)
    return shlex.join([python, script, "pause", "--session", call.session, "--cwd", root])
