"""Finds the turns that `recall forget` was asked about, wherever they are kept."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from recall_memory import harness
from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.turn import MARKS, Turn, join
from recall_memory.harness import backup
from recall_memory.history import backups, capture, format
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log

_SHORTEST_SESSION_PART = 6


class Criteria(NamedTuple):
    """A turn is chosen if it meets all that are given."""

    session: str = ""
    refs: tuple[str, ...] = ()
    text: str = ""
    before: str = ""

    def found_in(self, content: str) -> bool:
        return bool(self.text) and _folded(self.text) in _folded(content)

    def lines_in(self, lines: list[str]) -> set[int]:
        """Return the numbers of the lines that hold the text, or a part of it that wraps."""
        wanted = _folded(self.text)
        found: set[int] = set()
        numbered = [(number, _folded(line)) for number, line in enumerate(lines) if line.strip()]
        starts = list(accumulate((len(line) + 1 for _, line in numbered), initial=0))
        whole = " ".join(line for _, line in numbered)
        at = whole.find(wanted) if wanted else -1
        while at >= 0:
            span = numbered[bisect_right(starts, at) - 1 : bisect_left(starts, at + len(wanted))]
            found.update(number for number, _ in span)
            at = whole.find(wanted, at + len(wanted))
        return found

    def chooses(self, entry: Turn, raw: str = "") -> bool:
        texts = (raw, *(text for event in entry.events for text in (event.text, event.detail)))
        return (
            self.session in ("", entry.session)
            and (not self.refs or entry.ref in self.refs)
            and (not self.before or entry.time < self.before)
            and (not self.text or any(map(self.found_in, texts)))
        )


def chosen_turns(project: Project, criteria: Criteria) -> list[Turn]:
    """Search the log, the backups and the transcripts, which hold more and may be logged later."""
    found = _everything(project, criteria)
    turns = join(_excerpt(entry) for entry, raw in found if criteria.chooses(entry, raw))
    if not criteria.session:
        return turns
    logged = Log(project.store, read_only=True).turns((turn.ref for turn in turns), MARKS)
    inherited = {turn.ref for turn in logged if turn.session != criteria.session}  # By a fork.
    return [turn for turn in turns if turn.ref not in inherited]


def whole_session_id(project: Project, part: str) -> str:
    """Return the known session id that is `part`, or starts or ends with it, or else ""."""
    known = Log(project.store, read_only=True).session_ids()
    known |= {source.session for source in capture.watched_sources(project)}
    if part not in known:
        known |= {source.session for source in harness.sources_of(project)}
    if part in known:
        return part
    if len(part) < _SHORTEST_SESSION_PART:
        return ""
    fitting = [name for name in known if name.startswith(part) or name.endswith(part)]
    if len(fitting) > 1:
        raise RecallError(f"{len(fitting)} sessions have an id like that. Give more of it.")
    return "".join(fitting)


def _everything(project: Project, criteria: Criteria) -> Iterator[tuple[Turn, str]]:
    log = Log(project.store, read_only=True)
    for file in log.readable() + log.strays():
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
        is_wanted = criteria.session in ("", source.session)
        if is_wanted and harness.reader(source.harness).version(source):
            yield from ((entry, "") for entry in gate.entries(source))


def _hand_written(data: bytes) -> str:
    lines = files.decode(data).split("\n")
    return "\n".join(line for line in lines if not ("<!-- " in line or line.startswith("## ")))


def _excerpt(entry: Turn) -> Turn:
    first = [event._replace(text=event.text[:200], detail="") for event in entry.events[:1]]
    return entry._replace(events=tuple(first))


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
