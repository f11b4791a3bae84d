"""Records what was paused, opted out or forgotten, as ids and times and never as text."""

import os
from collections.abc import Iterable

from recall_memory.base import clock, files
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import LOCAL, STATE_FILE, Store
from recall_memory.base.turn import CAUSE, Turn

EXCLUDED = "excluded"
PAUSE_MARKER = ".capture-paused"
PURGE_PENDING = f"{LOCAL}/purge-pending"
_OPEN = "~"  # Sorts after every time.


class Exclusions:
    """The `excluded` file, whose lines are only ever added, and the pause marker.

    paused FROM [UNTIL]    session ID [UNTIL]    turn REF    before TIME

    A later line about the same pause or session replaces the earlier one.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.pauses: dict[str, str] = {}
        self.sessions: dict[str, str] = {}
        self.refs: set[str] = set()
        self.before = ""
        for line in store.read(EXCLUDED, STATE_FILE).split("\n"):
            self._apply(line)
        self.paused_since = self._marker_time()
        self._unrecorded = self._marker_changes()
        for line in self._unrecorded:
            self._apply(line)

    def __bool__(self) -> bool:
        return bool(self.pauses or self.sessions or self.refs or self.before)

    def is_forgotten(self, turn: Turn) -> bool:
        is_named = turn.ref in self.refs or turn.time < self.before
        return is_named or self.is_opted_out(turn) or self._has_excluded_cause(turn)

    def is_opted_out(self, turn: Turn) -> bool:
        return turn.time < self.sessions.get(_word(turn.session), "")

    def is_off(self, session: str) -> bool:
        """Tell whether what happens now in `session` is to be left out."""
        return bool(self.paused_since) or self.has_opted_out(session)

    def has_opted_out(self, session: str) -> bool:
        return self.sessions.get(_word(session)) == _OPEN

    def reaches_ahead(self) -> bool:
        """Tell whether a line names a future time, which would silently keep new turns out."""
        return max([self.before, *set(self.pauses.values()) - {_OPEN}]) > clock.now()

    def cutoff(self, turn: Turn) -> str:
        """Return the time from which a turn is left out: that of the first pause that it meets."""
        return min((start for start, end in self.pauses.items() if turn.time < end), default=_OPEN)

    def record_marker(self) -> None:
        """Write down a pause, so that it is known after its marker has gone."""
        self._add(self._unrecorded)
        self._unrecorded = []

    def begin_pause(self) -> None:
        if not self.paused_since:
            self.record_marker()
            self.store.create()
            self.store.write(PAUSE_MARKER, "Recall captures nothing while this file exists.\n")
            self.paused_since = self._marker_time()
        self._add(self._unrecorded or self._marker_changes())

    def end_pause(self) -> None:
        self.record_marker()
        self._add(self._pauses_ended(clock.now()))
        self.store.remove(PAUSE_MARKER)
        self.paused_since = ""

    def add_turns(self, refs: Iterable[str]) -> None:
        self._add(f"turn {ref}" for ref in sorted(set(refs) - self.refs) if ref == _word(ref))

    def add_before(self, time: str) -> None:
        self._add([f"before {time}"])

    def add_session(self, session: str, until: str = "") -> None:
        if until or not self.has_opted_out(session):
            self._add([f"session {_word(session)} {until}".rstrip()])

    def _has_excluded_cause(self, turn: Turn) -> bool:
        """Tell whether it reports on background work that an excluded turn began."""
        ref, _, time = dict(turn.extra).get(CAUSE, "").partition("@")
        cause = Turn(ref, time, turn.session, turn.harness)
        return bool(ref) and (self.is_forgotten(cause) or self.cutoff(cause) <= time)

    def _add(self, lines: Iterable[str]) -> None:
        text = "".join(f"{line}\n" for line in lines)
        if not text:
            return
        self.store.create()
        path = self.store.path(EXCLUDED)
        saved = files.read_bytes(path, STATE_FILE)
        if saved and (b"\0" in saved or not saved.endswith(b"\n")):  # An editor saved it so.
            self.store.write(EXCLUDED, self.store.read(EXCLUDED, STATE_FILE).rstrip("\n") + "\n")
        files.append(path, text.encode())
        for line in text.split("\n"):
            self._apply(line)

    def _apply(self, line: str) -> None:
        what, subject, until, *_ = *line.split(), "", "", ""
        if not subject:
            return
        what = what.lower()
        if what == "paused":
            self.pauses[subject] = min(self.pauses.get(subject, _OPEN), until or _OPEN)
        elif what == "session":
            self.sessions[subject] = until or _OPEN
        elif what == "turn":
            self.refs.add(subject)
        elif what == "before":
            self.before = max(self.before, subject)

    def _marker_time(self) -> str:
        try:
            made = clock.from_epoch(os.lstat(self.store.path(PAUSE_MARKER)).st_mtime)
        except (FileNotFoundError, NotADirectoryError):
            return ""
        return min(made, clock.now())

    def _marker_changes(self) -> list[str]:
        """Return the lines that would bring the file up to date with the pause marker."""
        unended = [start for start, end in self.pauses.items() if end == _OPEN]
        if self.paused_since:
            is_known = any(start <= self.paused_since for start in unended)
            return [] if is_known else [f"paused {self.paused_since}"]
        # A marker that was removed by hand went no later than the last change to its folder.
        return self._pauses_ended(clock.from_epoch(files.modified(self.store.folder)))

    def _pauses_ended(self, time: str) -> list[str]:
        return [f"paused {start} {time}" for start, end in self.pauses.items() if end == _OPEN]


def _word(identifier: str) -> str:
    is_word = identifier.isprintable() and " " not in identifier and 0 < len(identifier) <= 100
    return identifier if is_word else fingerprint(identifier)
