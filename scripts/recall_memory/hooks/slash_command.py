"""UserPromptExpansion: answers `/recall:NAME` here, so that it costs no model request."""

import io
import shlex
from typing import Optional

from recall_memory import cli
from recall_memory.cli.console import Console
from recall_memory.harness.protocol import Json
from recall_memory.hooks.call import HookCall

ANSWERED_HERE = (
    *("save", "show", "log", "note", "pause", "unpause"),
    *("import", "forget", "share", "view", "doctor"),
)


def handle(call: HookCall) -> Optional[Json]:
    plugin, _, name = call.field("command_name").partition(":")
    if plugin != "recall" or name not in ANSWERED_HERE:
        return None
    call.attempt(call.capture)
    words = io.StringIO()
    out = Console(words, words, session=call.session or "unknown")
    cli.run([name, *_arguments(name, call.field("command_args"))], out, call.folder)
    return {
        "decision": "block",
        "reason": words.getvalue().strip() or "Done.",
        "hookSpecificOutput": {
            "hookEventName": "UserPromptExpansion",
            "suppressOriginalPrompt": True,
        },
    }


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
