"""UserPromptExpansion: answers `/recall:NAME` here, so that it costs no model request."""

from __future__ import annotations

import io
import shlex

from recall_memory import cli
from recall_memory.cli.console import Console
from recall_memory.harness.protocol import Json
from recall_memory.hooks.call import HookCall

ANSWERED_HERE = (
    *("save", "show", "log", "note", "pause", "unpause"),
    *("import", "forget", "share", "view", "doctor"),
)


def handle(call: HookCall) -> Json | None:
    plugin, _, name = call.field("command_name").partition(":")
    if plugin != "recall" or name not in ANSWERED_HERE:
        return None
    return {
        "decision": "block",
        "reason": output(call, name, call.field("command_args")),
        "hookSpecificOutput": {
            "hookEventName": "UserPromptExpansion",
            "suppressOriginalPrompt": True,
        },
    }


def output(call: HookCall, name: str, typed: str) -> str:
    """Run the command, and return what it prints."""
    call.attempt(call.capture)
    words = io.StringIO()
    out = Console(
        words, words, session=call.session or "unknown", prefix=call.reader.COMMAND_PREFIX
    )
    whose = ["--harness", call.harness] if name == "save" else []
    cli.run([name, *whose, *_arguments(name, typed)], out, call.folder)
    return words.getvalue().strip() or "Done."


def _arguments(name: str, typed: str) -> list[str]:
    """Quotes group words where they pair up. No shell ever sees this text."""
    if name == "note":
        return ["--", typed]
    lexer = shlex.shlex(typed, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        return typed.split()
