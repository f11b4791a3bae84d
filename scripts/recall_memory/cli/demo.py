"""`recall demo`: the digest of an invented project with five sessions behind it."""

import os
import tempfile
from argparse import Namespace

from recall_memory import harness
from recall_memory.base.config import Config
from recall_memory.base.project import Project
from recall_memory.briefing import saved
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.history import capture

SAMPLE = os.path.join(os.path.dirname(os.path.dirname(__file__)), "sample", "session.jsonl")
_EARLIER = os.path.join(os.path.dirname(SAMPLE), "earlier")


def add_arguments(parser: Parser) -> None:
    """It takes none."""


def run(args: Namespace, out: Console) -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.mkdir(os.path.join(folder, ".recall"))
        project = Project(folder)
        project.config = Config(include_git=False)
        earlier = [os.path.join(_EARLIER, name) for name in sorted(os.listdir(_EARLIER))]
        for transcript in [*earlier, SAMPLE]:
            capture.log_whole(project, harness.identify_or_refuse(transcript))
        out.line(saved.build(project).text)
    return 0
