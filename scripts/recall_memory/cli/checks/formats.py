"""Checks that no transcript is passed over, in whole or in part, without a word."""

import os
from collections.abc import Iterator

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import counted, one_line, plain
from recall_memory.cli.checks.finding import PROBLEM, Command, Finding
from recall_memory.harness import jsonl
from recall_memory.harness.protocol import Source
from recall_memory.history import trace

_NEWEST = 20  # A change of format shows in the latest sessions.
_NAMED = 3
_UPDATE = "The agent's format may have changed. Update Recall, then run {}."


def formats(project: Project, command: Command) -> Iterator[Finding]:
    if compressed := passed_over():
        yield Finding("formats", PROBLEM, compressed, jsonl.COMPRESSED_REMEDY)
    for source in _newest(project):
        try:
            types = harness.reader(source.harness).unknown_types(source)
        except (OSError, RecallError) as error:
            detail = f"{source.path} cannot be read: {trace.describe(error)}"
            yield Finding("formats", PROBLEM, detail, f"Mend that, then run {command('import')}.")
            continue
        if types:
            names = ", ".join(one_line(plain(name), 40) for name in types[:_NAMED])
            detail = f"unknown records ({names}) hold much of the text of {source.path}"
            yield Finding("formats", PROBLEM, detail, _UPDATE.format(command("import")))


def _newest(project: Project) -> list[Source]:
    """A session that is no file is read by starting its harness, so one of those must do."""
    sources = [source for source in harness.sources_of(project) if not source.subagent]
    files = [source for source in sources if os.path.isabs(source.path)]
    others = [source for source in sources if not os.path.isabs(source.path)]
    return files[:_NEWEST] + others[:1]


def passed_over() -> str:
    """Name the compressed transcripts that this Python cannot open, or return ""."""
    paths = [path for name in harness.HARNESSES for path in harness.reader(name).compressed()]
    if not paths:
        return ""
    named = ", ".join(paths[-_NAMED:]) + (" and more" if paths[_NAMED:] else "")
    return (
        f"{counted(len(paths), 'compressed transcript')}, of this project or another, "
        f"cannot be read: {named}"
    )
