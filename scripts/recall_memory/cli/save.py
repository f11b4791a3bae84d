"""`recall save`."""

from __future__ import annotations

import os
from argparse import Namespace

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import counted
from recall_memory.base.turn import Turn
from recall_memory.briefing import saved
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.history import capture
from recall_memory.history.gate import Gate

EXAMPLES = """\
  recall save
  recall save --transcript session.jsonl    digest this session, wherever it was recorded"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--transcript", metavar="FILE", help="a transcript, export or backup")
    parser.add_argument(
        "--harness",
        choices=harness.HARNESSES,
        default=next(iter(harness.HARNESSES)),
        help="whose newest session to take in (default: %(default)s)",
    )
    parser.add_argument("--engine", choices=("numpy", "python"), help="force a summarizer path")
    parser.add_argument("--quiet", action="store_true", help="print errors only")


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    turns = _take_file(project, args.transcript) if args.transcript else _take_newest(project, args)
    context, kept = saved.save(project, turns, args.engine or "auto")
    if not context.text:
        out.notice(f"Nothing to save yet. {out.command('doctor')} says why, if you expected more.")
        return 0
    if not args.quiet:
        path = os.path.relpath(project.store.path(saved.CONTEXT), project.root)
        size = counted(len(project.store.read(saved.CONTEXT)), "character")
        out.line(f"Saved {path}: {size}, summarizer path: {context.engine}.")
    if kept:
        out.notice(f"Your edited copy is kept beside it as {kept}.")
    return 0


def _take_file(project: Project, path: str) -> list[Turn]:
    if not os.path.isfile(path):
        raise RecallError(f"There is no file {path}. Give --transcript a transcript's path.")
    source = harness.identify_or_refuse(os.path.abspath(path))
    if project.config.capture_history:
        capture.log_whole(project, source)
    return capture.read_whole(Gate(project, logged_only=True), source)


def _take_newest(project: Project, args: Namespace) -> list[Turn] | None:
    """Returns turns only where the log may not hold them."""
    harness.reader(args.harness).look_again(project.folders())
    sources = harness.sources_of(project, (args.harness,))
    newest = next((source for source in sources if not source.subagent), None)
    capture.catch_up(project, newest)
    if newest and not project.config.capture_history:
        return capture.read_whole(Gate(project, logged_only=True), newest)
    return None
