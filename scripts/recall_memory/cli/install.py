"""`recall install`."""

import os
from argparse import Namespace

from recall_memory.base.errors import RecallError
from recall_memory.base.project import nearest_marked
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.install import codex, opencode

EXAMPLES = """\
  recall install --opencode                    for the project around this folder
  recall install --opencode --project ../api
  recall install --codex                       for all projects
  recall install --opencode --uninstall"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--opencode", action="store_true", help="add the plugin to one project")
    parser.add_argument("--codex", action="store_true", help="add the plugin to Codex")
    parser.add_argument("--project", metavar="DIR", help="default: the project around --cwd")
    parser.add_argument("--uninstall", action="store_true", help="undo it; .recall/ is kept")


def run(args: Namespace, out: Console) -> int:
    if not (args.opencode or args.codex):
        raise RecallError(
            "Name a harness: --opencode or --codex. Claude Code has /plugin for this."
        )
    if args.project is not None and not os.path.isdir(args.project):
        raise RecallError(f"{args.project} is not a folder. Give --project the project's folder.")
    folder = os.path.realpath(args.project or nearest_marked(os.path.realpath(args.cwd)))
    for installer, is_chosen in ((opencode, args.opencode), (codex, args.codex)):
        if is_chosen:
            for line in (installer.uninstall if args.uninstall else installer.install)(folder):
                out.line(line)
    return 0
