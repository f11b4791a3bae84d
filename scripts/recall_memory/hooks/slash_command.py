"""Answers a command such as `/recall:show` in the hook, so that it costs no model request."""

import io
import shlex

from recall_memory import cli
from recall_memory.cli.console import Console
from recall_memory.harness.protocol import Reply
from recall_memory.hooks.call import HookCall

ANSWERED_HERE = (
    *("save", "show", "memory", "log", "note", "pause", "unpause"),
    *("import", "forget", "share", "view", "doctor"),
    *("sessions", "recap", "why", "sync", "adopt"),
)


def answer(call: HookCall) -> Reply:
    name = call.event.command
    if name not in ANSWERED_HERE:
        return Reply()
    call.attempt(call.capture)
    output = io.StringIO()
    session, prefix = call.session or "unknown", call.harness.command_prefix
    arguments = _arguments(name, call.event.arguments)
    if name == "save":
        arguments = ["--harness", call.harness.name, *arguments]
    console = Console(output, output, session=session, prefix=prefix)
    cli.run([name, *arguments], console, call.event.folder)
    return Reply(command_output=output.getvalue().strip() or "Done.")


def _arguments(name: str, typed: str) -> list[str]:
    """Split what was typed. Quotes group words where they pair up, and no shell ever sees it."""
    if name == "note":
        return ["--", typed]
    if name == "memory":
        from recall_memory.cli.memory import split_typed

        return split_typed(typed)
    lexer = shlex.shlex(typed, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        return typed.split()
