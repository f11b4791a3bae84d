"""Checks that no transcript is passed over, in whole or in part, without a word."""

import os
from collections.abc import Iterator

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import counted, one_line, plain
from recall_memory.base.turn import Event
from recall_memory.cli.checks.finding import PROBLEM, Command, Finding
from recall_memory.harness import jsonl
from recall_memory.harness.protocol import Source
from recall_memory.history import trace

_NEWEST = 20  # A change of format shows in the latest sessions.
_NAMED = 3
_START_BYTES = 100_000
_UPDATE = "The agent's format may have changed. Update Recall, then run {}."


def formats(project: Project, command: Command) -> Iterator[Finding]:
    if compressed := passed_over():
        yield Finding("formats", PROBLEM, compressed, jsonl.COMPRESSED_REMEDY)
    update = _UPDATE.format(command("import"))
    unplaced = _unplaced(project)
    for source in _newest(project) + unplaced:
        try:
            types = harness.reader(source.harness).unknown_types(source)
            is_garbled = source in unplaced and _is_garbled(source)
        except (OSError, RecallError) as error:
            detail = f"{source.path} cannot be read"
            yield Finding("formats", PROBLEM, detail, trace.describe(error))
            continue
        if types:
            names = ", ".join(one_line(plain(name), 40) for name in types[:_NAMED])
            detail = f"unknown records ({names}) hold much of the text of {source.path}"
            yield Finding("formats", PROBLEM, detail, update)
        elif is_garbled:
            detail = f"{source.path} cannot be read: it does not say where its session ran"
            yield Finding("formats", PROBLEM, detail, f"Restore it if it is damaged. {update}")


def _unplaced(project: Project) -> list[Source]:
    """Return the newest transcripts that may be this project's, but name no folder."""
    found = []
    for name in harness.HARNESSES:
        reader = harness.reader(name)
        files = (s for s in reader.sources(project.folders()) if os.path.isabs(s.path))
        unplaced = (s for s in files if not s.subagent and not reader.launch_folder(s))
        found += sorted(unplaced, key=reader.modified)[-_NEWEST:]
    return found


def _is_garbled(source: Source) -> bool:
    """Tell it from one that is new, or holds only its harness's bookkeeping."""
    with jsonl.open_transcript(source.path) as file:
        has_lines = b"\n" in file.read(_START_BYTES).strip()
        has_records = any(jsonl.records(file))
    return has_lines and (not has_records or any(_events(source)))


def _events(source: Source) -> Iterator[Event]:
    for entry, _ in harness.reader(source.harness).read(source, {}):
        yield from entry.events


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
