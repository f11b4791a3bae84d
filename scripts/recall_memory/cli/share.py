"""`recall share`."""

import os
from argparse import Namespace

from recall_memory.base import git
from recall_memory.base.errors import RecallError
from recall_memory.base.paths import is_within
from recall_memory.base.project import Project
from recall_memory.base.text import counted, one_line, plain
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser, nonblank
from recall_memory.history import adoption, capture, selection, share
from recall_memory.history.log import Log

EXAMPLES = """\
  recall share                  all of this clone's turns
  recall share --session ID     one session's; `recall sessions` lists the ids"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--session", type=nonblank, nargs="+", action="extend", metavar="ID", help="only these"
    )
    parser.add_argument("--author", type=nonblank, metavar="NAME", help="default: git's user.name")


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    capture.catch_up(project)
    sessions = {selection.whole_session_id(project, part) or part for part in args.session or ()}
    if unknown := sessions - Log(project.store).session_ids():
        raise RecallError(f"The log has no session {min(unknown)}. `recall sessions` lists them.")
    author = args.author or (project.config.include_git and git.author_name(project.root))
    if not author:
        raise RecallError("Shared turns carry your name. Set git's user.name, or give --author.")
    shared = share.share(project, one_line(plain(author), 80), sessions)
    if adoption.glance(project.store):
        out.line(f"Turns from another home may be left out, until you {out.command('adopt')} them.")
    if not shared.turns:
        out.line("There is nothing new to share.")
        return 0
    is_near = is_within(project.start, project.root)  # A worktree may lie on another drive.
    path = os.path.relpath(shared.file, project.start) if is_near else shared.file
    out.line(f"Copied {counted(shared.turns, 'turn')} to {path}, as {author}.")
    if shared.redacted:
        out.line(f"A second scan removed secrets in {counted(shared.redacted, 'place')}.")
    out.line("Read it before you commit it: no scan knows all that is private.")
    return 0
