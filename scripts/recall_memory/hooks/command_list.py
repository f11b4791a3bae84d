"""A harness that has no command files asks which commands there are."""

from recall_memory.cli import COMMANDS
from recall_memory.harness.protocol import Reply
from recall_memory.hooks.call import HookCall
from recall_memory.hooks.slash_command import ANSWERED_HERE


def handle(call: HookCall) -> Reply:
    return Reply(commands={name: COMMANDS[name] for name in (*ANSWERED_HERE, "search", "review")})
