"""The `recall` command. Each verb is a module with `add_arguments` and `run`."""

import difflib
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from recall_memory import __version__
from recall_memory.base.errors import RecallError
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.history.trace import describe

COMMANDS = {
    "show": "Print the next session's digest, or an earlier session's",
    "save": "Catch up the log and write context.md",
    "memory": "List what is remembered, and keep, drop, edit or add items",
    "review": "Have the session's agent propose what to remember",
    "note": "Pin a line to every digest",
    "log": "Print the end of the log, a session or a period",
    "view": "Write the timeline page and open it",
    "search": "Search everything that was said and done",
    "get": "Print the original text behind a ref",
    "sessions": "List sessions, with their outcomes and what is open",
    "recap": "Tell what got done, by day and branch",
    "why": "Find the conversation behind a file or a line",
    "import": "Log this project's earlier transcripts",
    "pause": "Stop capturing, for the project or one session",
    "unpause": "Start capturing again",
    "forget": "Erase turns for good",
    "share": "Copy this clone's turns to team/, for review and commit",
    "sync": "Join your other machines through a shared folder",
    "adopt": "Make turns that were logged under another home yours",
    "doctor": "Say what is on, what failed and how to mend it",
    "install": "Set Recall up for OpenCode, Codex, Copilot CLI or Gemini CLI",
    "mcp": "Serve the search tools over stdio",
    "demo": "Print the digest of a sample project",
}
_OVERVIEW = """\
usage: recall COMMAND [--cwd DIR] ...

Memory for coding agents. Recall logs each turn to .recall/history.md, hands the next
session a short digest, and searches the rest. It opens no network connection.

commands:
{commands}

examples:
  recall demo                               see what a digest looks like
  recall import                             start from this project's earlier sessions
  recall search "why did we drop redis"     find a turn; `recall get REF` prints it
  recall note "Deploys go through staging"  have every session know this
  recall forget --match "the client's name" preview what would be erased

`recall COMMAND --help` tells more, and `recall --version` gives the version."""


def main(argv: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = run(argv, Console(sys.stdout, sys.stderr))
        sys.stdout.flush()
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    return status


def launch(*verb: str) -> NoReturn:
    """Run the command line, after the verb that an entry script stands for, and exit."""
    sys.exit(main([*verb, *sys.argv[1:]]))


def run(argv: Sequence[str], out: Console, cwd: str = ".") -> int:
    if len(argv) > 2 and argv[0] == "--cwd":
        argv = [argv[2], *argv[:2], *argv[3:]]
    name = argv[0] if argv else "--help"
    if name in ("--help", "-h", "help"):
        listing = "\n".join(f"  {verb:<10}{does}" for verb, does in COMMANDS.items())
        out.line(_OVERVIEW.format(commands=listing))
        return 0
    if name == "--version":
        out.line(f"recall {__version__}")
        return 0
    try:
        return _run_command(name, argv[1:], out, cwd)
    except SystemExit as early:  # The parser has printed its help or an error.
        return int(early.code or 0)
    except Exception as error:
        if _is_closed_pipe(error):
            raise
        out.notice(f"recall: {describe(error)}")
        return 1


def _is_closed_pipe(error: Exception) -> bool:
    if os.name == "nt" and isinstance(error, OSError) and not error.filename:
        return error.errno in (errno.EINVAL, errno.EPIPE)
    return isinstance(error, BrokenPipeError)


def _run_command(name: str, argv: Sequence[str], out: Console, cwd: str) -> int:
    if name not in COMMANDS:
        nearest = difflib.get_close_matches(name, COMMANDS, n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else "See `recall --help`."
        out.notice(f"recall: there is no command {name!r}. {advice}")
        return 2
    module = import_module(".import_" if name == "import" else f".{name}", __name__)
    parser = Parser(out, name, f"{COMMANDS[name]}.", getattr(module, "EXAMPLES", ""))
    module.add_arguments(parser)
    parser.add_argument("--cwd", default=cwd, metavar="DIR", help="a folder of the project")
    args = parser.parse_args(argv)
    if not os.path.isdir(args.cwd):
        raise RecallError(f"{args.cwd} is not a folder. Give --cwd a folder of the project.")
    status: int = module.run(args, out)
    return status
