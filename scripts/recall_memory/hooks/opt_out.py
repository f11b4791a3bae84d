"""The command that the agent runs when the user says no to logging a session."""

from recall_memory.base import installation
from recall_memory.hooks.call import HookCall


def command(call: HookCall) -> str:
    return installation.command_line("pause", "--session", call.session, "--cwd", call.project.root)
