"""Finding the turns that `recall forget` was asked about, wherever they are kept."""

from collections.abc import Iterator
from typing import NamedTuple

from recall_memory import files, harness
from recall_memory.errors import RecallError
from recall_memory.harness import backup
from recall_memory.history import backups, capture, format
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.project import Project
from recall_memory.turn import Event, Turn, join

_SHORTEST_SESSION_PART = 6


class Criteria(NamedTuple):
    """A turn is chosen if it meets all that are given."""

    session: str = ""
    refs: tuple[str, ...] = ()
    text: str = ""
    before: str = ""

    def found_in(self, content: str) -> bool:
        return bool(self.text) and _folded(self.text) in _folded(content)

    def chooses(self, entry: Turn, raw: str = "") -> bool:
        texts = (raw, *(text for event in entry.events for text in (event.text, event.detail)))
        return (
            self.session in ("", entry.session)
            and (not self.refs or entry.ref in self.refs)
            and (not self.before or entry.time < self.before)
            and (not self.text or any(map(self.found_in, texts)))
        )


def chosen_turns(project: Project, criteria: Criteria) -> list[Turn]:
    """From the log, the backups and the transcripts, which hold more and may be logged later."""
    entries = (
        entry for entry, raw in _everything(project, criteria) if criteria.chooses(entry, raw)
    )
    return join(entry._replace(events=_excerpt(entry)) for entry in entries)


def whole_session_id(project: Project, part: str) -> str:
    """The session whose id starts or ends with `part`; else `part`, which may be yet to come."""
    known = {session.id for session in Log(project.store, read_only=True).sessions()}
    known |= {source.session for source in capture.watched_sources(project)}
    if part in known or len(part) < _SHORTEST_SESSION_PART:
        return part
    known |= {source.session for source in harness.sources_of(project)}
    fitting = [name for name in known if name.startswith(part) or name.endswith(part)]
    if len(fitting) > 1 and part not in known:
        raise RecallError(f"{len(fitting)} sessions have an id like that. Give more of it.")
    return fitting[0] if len(fitting) == 1 else part


def _everything(project: Project, criteria: Criteria) -> Iterator[tuple[Turn, str]]:
    for file in Log(project.store, read_only=True).readable():
        for span in file.spans():
            if entry := format.parse(span.data):
                yield entry, _hand_written(span.data) if criteria.text else ""
    for path in backups.all_in(project.store):
        try:
            yield from ((entry, "") for entry in backup.entries(path))
        except RecallError:
            continue  # A damaged backup is removed whole.
    gate = Gate(project)
    for source in {*harness.sources_of(project), *capture.watched_sources(project)}:
        if criteria.session in ("", source.session) and harness.reader(source.harness).version(
            source
        ):
            yield from ((entry, "") for entry in gate.entries(source))


def _hand_written(data: bytes) -> str:
    lines = files.decode(data).split("\n")
    return "\n".join(line for line in lines if not ("<!-- " in line or line.startswith("## ")))


def _excerpt(entry: Turn) -> tuple[Event, ...]:
    return tuple(event._replace(text=event.text[:200], detail="") for event in entry.events[:1])


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
