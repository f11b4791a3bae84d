"""Follows a line of code to the turn that committed it and the turns that wrote it."""

from __future__ import annotations

import re
from typing import NamedTuple

from recall_memory.base.text import plain
from recall_memory.base.turn import Kind
from recall_memory.lookback.blame import Commit, Line
from recall_memory.search.index import Index, TurnInfo

CERTAIN, LIKELY, POSSIBLE, UNKNOWN = "certain", "likely", "possible", "unknown"
_SHORTEST_HASH = 7
_SHORTEST_TELLING_LINE = 12  # A shorter one, such as "else:", stands in any edit.
_MOST_SQUASHED = 50
_MOST_WRITERS = 3
_REQUEST_NUMBER = re.compile(r" \([#!](\d+)\)$")
_HOLDS = "The line stands in an edit of the turn that is shown."


class _Result(NamedTuple):
    turn: TurnInfo
    name: str  # A commit's hash, or a pull request's address.
    title: str


class Trail(NamedTuple):
    confidence: str
    evidence: str
    writers: list[TurnInfo]  # The turns that changed the file for this line, oldest first.
    committer: TurnInfo | None = None


def follow(index: Index, line: Line, changers: list[TurnInfo]) -> Trail:
    """Trace a line, given the turns that ever changed its file."""
    commit = line.commit
    changers = [turn for turn in changers if not commit or turn.time <= commit.committed]
    found = by_commit(index, commit, changers) if commit else None
    if found and found.committer:
        own = _leading_to(found.committer, changers)
        chosen = _writer(index, line, _since(line.before, own) or own)
        if not chosen and found.confidence == LIKELY:  # A squash may be named for its first commit.
            later = [turn for turn in changers if _shares_work(turn, found.committer)]
            chosen = _writer(index, line, _since(found.committer.time, later))
        if chosen:
            return found._replace(writers=chosen, evidence=f"{found.evidence} {_HOLDS}")
        session = [turn for turn in own if turn.session == found.committer.session]
        writers = _since(line.before, own) or (session if found.confidence == LIKELY else [])
        return found._replace(writers=(writers or own[-1:])[-_MOST_WRITERS:])
    lead = "No turn made that commit." if commit else "The line is not committed yet."
    recent = _since(line.before, changers)
    if chosen := _writer(index, line, recent) or _writer(index, line, changers):
        return Trail(LIKELY, f"{lead} {_HOLDS}", chosen)
    if recent:
        guess = "These turns changed the file after its previous commit; the line may be anyone's."
        return Trail(POSSIBLE, f"{lead} {guess}", recent[-_MOST_WRITERS:])
    return Trail(UNKNOWN, f"{lead} No turn on record changed the file in that time.", [])


def by_commit(index: Index, commit: Commit, changers: list[TurnInfo]) -> Trail | None:
    """Find the turn that made a commit: by its hash, or else by its subject and its file."""
    start = commit.hash[:_SHORTEST_HASH]
    for turn, name, _ in _results(index, Kind.COMMIT, start):
        if name.startswith(start) and commit.hash.startswith(name):
            return Trail(CERTAIN, "A turn made this very commit.", [], turn)

    def made(subjects: list[str]) -> list[TurnInfo]:
        found = [
            result.turn
            for subject in filter(None, subjects)
            for result in _results(index, Kind.COMMIT, subject)
            if _subject(result.title) == subject
        ]
        fitting = [t for t in found if t.time <= commit.committed and _leading_to(t, changers)]
        return sorted(fitting, key=lambda turn: turn.time)

    listed = (_subject(line.lstrip("*- ")) for line in commit.body.split("\n") if line.strip())
    squashed = made(list(listed)[:_MOST_SQUASHED]) or _opened(index, commit, changers)
    same = made([_subject(commit.subject)])
    if same and not (squashed and squashed[-1].time > same[-1].time):
        # Of several with one subject, it is the last to begin before the commit was written.
        turn = next((turn for turn in reversed(same) if turn.time <= commit.authored), same[0])
        evidence = "The hash differs, as after a rebase or a squash, but subject and file match."
        return Trail(LIKELY, evidence, [], turn)
    if squashed:
        evidence = "It is a squash of work on this file, to go by its message."
        return Trail(LIKELY, evidence, [], squashed[-1])
    return None


def _opened(index: Index, commit: Commit, changers: list[TurnInfo]) -> list[TurnInfo]:
    """Find the turn that opened the pull request whose number ends a squash's subject."""
    number = _REQUEST_NUMBER.search(commit.subject)
    if not number:
        return []
    return [
        turn
        for turn, address, _ in _results(index, Kind.PULL_REQUEST, number[1])
        if address.endswith(f"/{number[1]}") and _leading_to(turn, changers)
    ]


def _results(index: Index, kind: str, part: str) -> list[_Result]:
    """Return the commits or the pull requests whose line has `part`, oldest first."""
    query = "SELECT turn, text FROM results WHERE kind = ? AND instr(text, ?)"
    found = []
    for number, text in index.db.execute(query, (kind, plain(part))).fetchall():
        name, _, title = text.partition(" ")
        found += [_Result(turn, name, title) for turn in index.turns("id = ?", [number])]
    return sorted(found, key=lambda result: result.turn.time)


def _subject(text: str) -> str:
    return _REQUEST_NUMBER.sub("", " ".join(text.split()))


def _leading_to(committer: TurnInfo, changers: list[TurnInfo]) -> list[TurnInfo]:
    """Return the changes that a turn can have committed: its session's and its branch's."""
    return [t for t in changers if t.time <= committer.time and _shares_work(t, committer)]


def _shares_work(turn: TurnInfo, other: TurnInfo) -> bool:
    return turn.session == other.session or turn.branch == other.branch


def _since(time: str, turns: list[TurnInfo]) -> list[TurnInfo]:
    return [turn for turn in turns if turn.time > time]


def _writer(index: Index, line: Line, turns: list[TurnInfo]) -> list[TurnInfo]:
    """Return the first turn with the line in a tool's arguments. Later ones merely pass by it."""
    wanted = " ".join(line.text.split())
    if len(wanted) >= _SHORTEST_TELLING_LINE:
        for turn in turns:
            calls = (r.text for r in index.records_of(turn.id) if r.kind == Kind.CALL)
            if any(wanted in " ".join(call.split()) for call in calls):
                return [turn]
    return []
