"""`recall doctor`."""

import os
from argparse import Namespace

from recall_memory.base import user
from recall_memory.base.redact import redact
from recall_memory.cli import checks
from recall_memory.cli.checks.finding import NOTE, OK, PROBLEM, Finding
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser

_COLOURS = {OK: "green", NOTE: "yellow", PROBLEM: "red"}


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def run(args: Namespace, out: Console) -> int:
    findings = [Finding(*map(_public, f)) for f in checks.examine(args.cwd, out.command)]
    is_well = all(finding.status != PROBLEM for finding in findings)
    if args.json:
        out.json({"ok": is_well, "findings": [finding._asdict() for finding in findings]})
    else:
        for check, status, detail, remedy in findings:
            out.line((f"{status:<8}", _COLOURS[status]), f"{check:<13}{detail}")
            if remedy:
                out.line(" " * 21 + remedy)
    return 0 if is_well else 1


def _public(text: str) -> str:
    """Fit for a bug report: without the user's name in a path."""
    home = user.home()
    for path in (os.path.realpath(home), home):
        text = text.replace(path, "~") if len(path) > 1 else text
    return redact(text)
