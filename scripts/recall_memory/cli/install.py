"""`recall install`."""

import os
from argparse import Namespace

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import nearest_marked
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser

EXAMPLES = """\
  recall install --opencode                    for the project around this folder
  recall install --opencode --project ../api
  recall install --codex                       for all projects
  recall install --copilot --gemini            likewise
  recall install --opencode --uninstall"""


def add_arguments(parser: Parser) -> None:
    for name, installer in harness.installers().items():
        parser.add_argument(f"--{name}", action="store_true", help=installer.HELP)
    parser.add_argument("--project", metavar="DIR", help="default: the project around --cwd")
    parser.add_argument("--uninstall", action="store_true", help="undo it; .recall/ is kept")


def run(args: Namespace, out: Console) -> int:
    installers = harness.installers()
    chosen = [installer for name, installer in installers.items() if getattr(args, name)]
    if not chosen:
        flags = " or ".join(f"--{name}" for name in installers)
        raise RecallError(f"Name a harness: {flags}. Claude Code has /plugin for this.")
    if args.project is not None and not os.path.isdir(args.project):
        raise RecallError(f"{args.project} is not a folder. Give --project the project's folder.")
    folder = os.path.realpath(args.project or nearest_marked(os.path.realpath(args.cwd)))
    for installer in chosen:
        action = installer.uninstall if args.uninstall else installer.install
        for line in action(folder):
            out.line(line)
    return 0
