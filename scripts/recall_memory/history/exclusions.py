"""Records what was paused, opted out or forgotten, as ids and times and never as text."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from recall_memory.base import checkout, clock, files
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import LOCAL, STATE_FILE, Store
from recall_memory.base.turn import CAUSE, FORMERLY, Turn

EXCLUDED = "excluded"
PAUSE_MARKER = ".capture-paused"
_OPEN = "~"  # Sorts after every time.


class Exclusions:
    """The `excluded` file, whose lines are only ever added, and the pause marker.

    paused FROM [UNTIL]    paused-turn REF    session ID [UNTIL]    turn REF [WHEN]    before TIME

    A later line about the same pause or session replaces the earlier one. A second copy of the
    file in the user's state folder outlives the store, and a line in either copy counts.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.pauses: dict[str, str] = {}
        self.paused_refs: set[str] = set()
        self.sessions: dict[str, str] = {}
        self.refs: set[str] = set()
        self._undated_refs: set[str] = set()  # Release 0.1.0's, whose turns could span several.
        self.before = ""
        self.lines: list[str] = []
        inside, outside = _lines(store), []
        with suppress(OSError):
            outside = _lines(store.outside)
        self._only_inside, self._only_outside = _beyond(inside, outside), _beyond(outside, inside)
        self._apply(outside + self._only_inside)
        self.paused_since = self._running_pause()
        self._unrecorded = self._marker_changes()
        self._apply(self._unrecorded)

    def __bool__(self) -> bool:
        return bool(self.pauses or self.sessions or self.refs or self.before)

    def is_forgotten(self, turn: Turn) -> bool:
        is_named = turn.ref in self.refs or turn.time < self.before
        is_named |= dict(turn.extra).get(FORMERLY) in self._undated_refs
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
        if turn.ref in self.paused_refs:
            return ""
        return min((start for start, end in self.pauses.items() if turn.time < end), default=_OPEN)

    def record(self) -> None:
        """Write down what the pause marker shows, and give each copy the lines that it lacks."""
        if not self.reaches_ahead():  # Then the remedy is to delete a line, from one file.
            self._append_outside(self._only_inside)
        self._only_inside = []
        if self._only_outside and (self.paused_since or os.path.isdir(self.store.folder)):
            # The marker goes first: a running pause in the file without it counts as ended.
            if self.paused_since:
                self._make_marker()
            else:
                self.store.remove(PAUSE_MARKER)
            self._append_inside(self._only_outside)
            self._only_outside = []
        unrecorded, self._unrecorded = self._unrecorded, []
        self._append_outside(unrecorded)
        self._append_inside(unrecorded)

    def begin_pause(self) -> None:
        self.record()
        self._make_marker()
        self.paused_since = self._running_pause()
        self.add(self._marker_changes())

    def end_pause(self) -> None:
        self.add(self._pauses_ended(clock.now()))
        self.store.remove(PAUSE_MARKER)
        self.paused_since = ""

    def add_turns(self, refs: Iterable[str]) -> None:
        added, now = sorted(set(refs) - self.refs), clock.now()
        self.add(f"turn {ref} {now}" for ref in added if ref == _word(ref))

    def add_paused_turns(self, refs: Iterable[str]) -> None:
        self.add(f"paused-turn {ref}" for ref in sorted(set(refs) - self.paused_refs))

    def add_before(self, time: str) -> None:
        if time > self.before:
            self.add([f"before {time}"])

    def add_session(self, session: str, until: str = "") -> None:
        if until or not self.has_opted_out(session):
            self.add([f"session {_word(session)} {until}".rstrip()])

    def portable(self) -> list[str]:
        """Return the lines that hold on any machine. Another may have worked during a pause."""
        return [line for line in self.lines if not line.startswith("paused ")]

    def add_missing(self, lines: list[str]) -> None:
        self.add(_beyond(lines, self.lines))

    def add(self, lines: Iterable[str]) -> None:
        """Add lines to both copies, the outer one first: it may lie on a disk with more room."""
        if added := list(lines):
            self.record()
            self._append_outside(added)
            self._append_inside(added)
            self._apply(added)

    def _append_inside(self, lines: list[str]) -> None:
        if lines:
            self.store.create()
            _append(self.store, lines)

    def _append_outside(self, lines: list[str]) -> None:
        with suppress(OSError, RecallError):  # As in a sandbox. The next hook copies them.
            if lines:
                _append(self.store.outside, lines)

    def _has_excluded_cause(self, turn: Turn) -> bool:
        """Tell whether it reports on background work that an excluded turn began."""
        ref, _, time = dict(turn.extra).get(CAUSE, "").partition("@")
        cause = Turn(ref, time, turn.session, turn.harness)
        return bool(ref) and (self.is_forgotten(cause) or self.cutoff(cause) <= time)

    def _apply(self, lines: list[str]) -> None:
        self.lines += lines
        for line in lines:
            what, subject, until, *_ = *line.split(), "", ""
            what = what.lower() if subject else ""
            if what == "paused":
                self.pauses[subject] = min(self.pauses.get(subject, _OPEN), until or _OPEN)
            elif what == "paused-turn":
                self.paused_refs.add(subject)
            elif what == "session":
                self.sessions[subject] = until or _OPEN
            elif what == "turn":
                self.refs.add(subject)
                if not until:
                    self._undated_refs.add(subject)
            elif what == "before":
                self.before = max(self.before, subject)

    def _make_marker(self) -> None:
        if not self.store.exists(PAUSE_MARKER):
            self.store.create()
            self.store.write(PAUSE_MARKER, "Recall captures nothing while this file exists.\n")

    def _running_pause(self) -> str:
        """Return when the running pause began, or "" if there is none."""
        unended = [start for start, end in self.pauses.items() if end == _OPEN]
        try:
            made = clock.from_epoch(os.lstat(self.store.path(PAUSE_MARKER)).st_mtime)
        except (FileNotFoundError, NotADirectoryError):
            return min(filter(self._lost_its_marker, unended), default="")
        ended_elsewhere = (
            made <= end and f"paused {start} {end}" in self._only_outside
            for start, end in self.pauses.items()
        )
        if not unended and any(ended_elsewhere):
            return ""  # `output_dir` was changed during the pause, and has been changed back.
        return min(made, clock.now(), *unended)

    def _lost_its_marker(self, start: str) -> bool:
        """Tell whether a pause's marker went with the store, and was not removed to end it."""
        if f"paused {start}" in self._only_outside:
            return True
        was_cleaned = not self.store.exists(LOCAL) and checkout.tracks(self.store.path(EXCLUDED))
        return was_cleaned and f"paused {start}" not in self._only_inside

    def _marker_changes(self) -> list[str]:
        """Return the lines that would bring the file up to date with the pause marker."""
        if self.paused_since:
            is_known = self.pauses.get(self.paused_since) == _OPEN
            return [] if is_known else [f"paused {self.paused_since}"]
        # A marker that was removed by hand went no later than the last change to its folder.
        return self._pauses_ended(clock.from_epoch(files.modified(self.store.folder)))

    def _pauses_ended(self, time: str) -> list[str]:
        return [f"paused {start} {time}" for start, end in self.pauses.items() if end == _OPEN]


def _lines(store: Store) -> list[str]:
    lines = map(str.strip, store.read(EXCLUDED, STATE_FILE).split("\n"))
    return list(filter(None, lines))


def _beyond(lines: list[str], others: list[str]) -> list[str]:
    """Return the lines that `others` lacks. Repeats count, as a session can opt out again."""
    if lines == others:
        return []
    unmatched, extra = Counter(others), []
    for line in lines:
        unmatched[line] -= 1
        if unmatched[line] < 0:
            extra.append(line)
    return extra


def _append(store: Store, lines: list[str]) -> None:
    path = store.path(EXCLUDED, create=True)
    saved = files.read_bytes(path, STATE_FILE)
    if saved and (b"\0" in saved or not saved.endswith(b"\n")):  # An editor saved it so.
        store.write(EXCLUDED, store.read(EXCLUDED, STATE_FILE).rstrip("\n") + "\n")
    files.append(path, "".join(f"{line}\n" for line in lines).encode())


def _word(identifier: str) -> str:
    is_word = identifier.isprintable() and " " not in identifier and 0 < len(identifier) <= 100
    return identifier if is_word else fingerprint(identifier)
