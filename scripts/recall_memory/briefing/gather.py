"""Reading from the log only the turns that a digest needs."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import LOCAL
from recall_memory.base.turn import MARKS, USERS_WORDS, Kind, Turn
from recall_memory.briefing import sessions
from recall_memory.history.log import Log, Session
from recall_memory.memory import decisions, rules

CACHE = f"{LOCAL}/digest"
_CACHE_VERSION = 7  # Raise it when what counts as a rule, a choice or real work changes.
_BATCH_SESSIONS = 100
_CHOICE_TURNS = 20
_ENDING_TURNS = 4  # Of a session that does not lead, these are read whole.
_LASTING_KINDS = (*USERS_WORDS, *MARKS, Kind.PLAN, Kind.TASK, Kind.TASKS)


class _Outline(NamedTuple):
    """What is cached of a session. It holds no text."""

    latest: str
    id: str
    refs: str  # Between tabs, since one string loads much faster than many.
    branches: list[str]
    by_person: bool
    has_substance: bool
    rule_marks: list[str]  # A `_mark` for each turn that bears on rules.
    choice_marks: list[str]


def gather(log: Log, branch: str) -> list[Turn]:
    """The leading session, a few others, the latest choices and all that decides the rules."""
    survey = _Survey(log)
    newest = survey.outlines[::-1]
    if not newest:
        return []

    def claim(outline: _Outline) -> tuple[bool, bool]:
        is_here = not branch or branch in outline.branches or "" in outline.branches
        return outline.has_substance, is_here

    leading = sessions.leading(newest, claim)
    others = sessions.worth_a_line(
        [o for o in newest if o is not leading], lambda o: o.has_substance
    )
    whole = leading.refs.split("\t")
    earlier = []
    for refs in (outline.refs.split("\t") for outline in others):
        whole += refs[-_ENDING_TURNS:]
        earlier += refs[:-_ENDING_TURNS]
    choices = sorted(mark for outline in newest for mark in outline.choice_marks)[-_CHOICE_TURNS:]
    abridged = {*earlier, *survey.rules["refs"], *_refs(choices)} - set(whole)
    survey.keep([*whole, *abridged])
    return sorted(survey.whole(whole) + survey.abridged(abridged), key=lambda turn: turn.time)


def rule_refs(log: Log) -> list[str]:
    """The turns, however old, from which `standing_rules` gives the rules in force."""
    survey = _Survey(log)
    refs: list[str] = survey.rules["refs"]
    survey.keep(survey.cached.get("wanted", refs))
    return refs


class _Survey:
    """What is known of each session without reading it again."""

    def __init__(self, log: Log) -> None:
        self.log = log
        cached = log.store.load(CACHE)
        self.cached: dict[str, Any] = cached if cached.get("version") == _CACHE_VERSION else {}
        self.at_hand: dict[str, Turn] = {}  # The last batch read: the session in progress, mostly.
        grown = log.sessions_since(self.cached["position"]) if self.cached else None
        if grown is not None:
            log.expect({*self.cached["wanted"], *(ref for new in grown for ref in new.refs)})
        self.every = self._outlines(grown)
        self.outlines = [outline for outline in self.every if outline.by_person] or self.every
        self.rules = self._settled_rules()
        # The session in progress is read anyway, so its growth alone is not worth a write.
        self.has_news = grown is None or len(grown) > 1 or self.rules != self.cached["rules"]

    def keep(self, wanted: list[str]) -> None:
        """`wanted` are the refs that the next digest is likely to read."""
        if self.every and self.has_news and not self.log.current.read_only:
            state = {"version": _CACHE_VERSION, "position": self.log.position()}
            state |= {"sessions": self.every, "rules": self.rules, "wanted": wanted}
            with suppress(OSError, RecallError):  # A full disk only costs the next digest time.
                self.log.store.save(CACHE, state)

    def whole(self, refs: list[str]) -> list[Turn]:
        read = self.log.turns(ref for ref in refs if ref not in self.at_hand)
        return read + [self.at_hand[ref] for ref in dict.fromkeys(refs) if ref in self.at_hand]

    def abridged(self, refs: Iterable[str]) -> list[Turn]:
        return self.log.turns(refs, _LASTING_KINDS)

    def _outlines(self, grown: list[Session] | None) -> list[_Outline]:
        """Least recently active first. With None for `grown`, every session is read."""
        kept = [] if grown is None else map(_Outline._make, self.cached["sessions"])
        known = {outline.id: outline for outline in kept}
        changed = self.log.sessions() if grown is None else grown
        for start in range(0, len(changed), _BATCH_SESSIONS):
            batch = changed[start : start + _BATCH_SESSIONS]
            turns = self.log.turns(ref for session in batch for ref in session.refs)
            self.at_hand = {turn.ref: turn for turn in turns}
            known.update((session.id, self._outline(session)) for session in batch)
        return sorted(known.values())

    def _outline(self, session: Session) -> _Outline:
        turns = [t for t in map(self.at_hand.get, session.refs) if t and not t.undone]
        return _Outline(
            session.latest,
            session.id,
            "\t".join(session.refs),
            list(session.branches),
            session.by_person,
            sessions.has_substance(turns),
            [_mark(turn) for turn in turns if rules.bears_on_rules(turn)],
            [_mark(turn) for turn in turns if decisions.bears_on_choices(turn)],
        )

    def _settled_rules(self) -> dict[str, Any]:
        """Carries on from the last result if turns were only added after those that it covered."""
        # Outlines come nearly in order, which a set would undo before the sort.
        marks = [*dict.fromkeys(sorted(m for outline in self.outlines for m in outline.rule_marks))]
        last = self.cached.get("rules", {})
        count, refs = last.get("count", 0), last.get("refs", [])
        if fingerprint(" ".join(marks[:count])) != last.get("covered"):
            count, refs = 0, []
        if marks[count:]:
            refs = rules.deciding_refs(self.abridged(refs + _refs(marks[count:])))
        return {"count": len(marks), "covered": fingerprint(" ".join(marks)), "refs": refs}


def _mark(turn: Turn) -> str:
    """Sorts by time, and changes when the user adds words to the turn."""
    return f"{turn.time} {len(turn.of(*USERS_WORDS))} {turn.ref}"


def _refs(marks: list[str]) -> list[str]:
    return [mark.rpartition(" ")[2] for mark in marks]
