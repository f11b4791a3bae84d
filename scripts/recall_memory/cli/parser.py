"""An argument parser that prints through the console."""

import argparse
from typing import Any, NoReturn

from recall_memory.cli.console import Console


class Parser(argparse.ArgumentParser):
    def __init__(self, out: Console, name: str, description: str, examples: str) -> None:
        super().__init__(
            prog=out.command(name).strip("`"),
            description=description,
            epilog=examples and f"examples:\n{examples}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self._out = out
        self.intermixed = False  # Whether an option may stand between two plain arguments.

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        parse = self.parse_intermixed_args if self.intermixed else super().parse_args
        return parse(args, namespace)

    def print_help(self, file: Any = None) -> None:
        self._out.line(self.format_help().rstrip())

    def error(self, message: str) -> NoReturn:
        self._out.notice(f"{self.prog}: {message}. See `{self.prog} --help`.")
        self.exit(2)


def add_period(parser: Parser) -> None:
    since = "2026-03-01, yesterday, thursday, 12h or 2w"
    until = "only before this; the same day as --since for that one day"
    parser.add_argument("--since", default="", metavar="WHEN", help=since)
    parser.add_argument("--until", default="", metavar="WHEN", help=until)


def positive(text: str) -> int:
    if not text.isdecimal() or len(text) > 9 or not int(text):
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def nonblank(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("this cannot be empty")
    return text.strip()
