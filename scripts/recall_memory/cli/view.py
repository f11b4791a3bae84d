"""`recall view`."""

from argparse import Namespace

from recall_memory.base.project import Project
from recall_memory.base.text import counted
from recall_memory.cli import first_steps
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.view import browser, page

EXAMPLES = """\
  recall view
  recall view --no-open    refresh the page, then reload the tab that shows it"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--no-open", action="store_true", help="only write it and print its path")


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    shown = page.write(project, prefix=out.command("").strip("`"))
    if not shown:
        out.line(f"Nothing to show yet. {first_steps.advice(project, out)}")
        return 0
    for problem in shown["problems"]:
        out.notice(f"Left out: {problem}")
    path = project.store.path(page.PAGE)
    out.line(f"Wrote {counted(len(shown['turns']), 'turn')} to {path}")
    if args.no_open:
        return 0
    if browser.show(path):
        out.line("Opening it in your browser.")
    else:
        out.line("There is no desktop to show it on here. Open that file in any browser.")
    return 0
