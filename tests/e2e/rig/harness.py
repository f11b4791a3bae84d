"""What the three rigs have in common."""

import json
from contextlib import ExitStack
from dataclasses import dataclass

from .sandbox import pinned_binary


@dataclass(frozen=True)
class Turn:
    """A finished turn: its session, its last reply and the JSON events that the CLI printed."""

    session_id: str
    text: str
    events: list


def parse_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


class Harness(ExitStack):
    """One pinned CLI on the sandbox's PATH, with its mock model. Closing it ends its processes."""

    name: str
    pin = ""  # Which binary, where there are several of that name.

    def __init__(self, sandbox, model):
        super().__init__()
        self.sandbox, self.model = sandbox, model
        self.callback(model.close)
        self.binary = sandbox.bin / self.name
        self.binary.unlink(missing_ok=True)  # A second version replaces the first.
        self.binary.symlink_to(pinned_binary(self.pin or self.name))

    def cli(self, *args, **options):
        """Run a one-shot command, with the options of `Sandbox.run`."""
        return self.sandbox.run(self.binary, *args, **options)

    def start(self, process_type, *args, cwd=None):
        argv = [str(self.binary), *args]
        return self.enter_context(process_type(argv, cwd or self.sandbox.project, self.sandbox.env))
