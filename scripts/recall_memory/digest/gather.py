"""Reading from the log only the turns that a digest needs."""

from contextlib import suppress
from typing import Any

from recall_memory.config import Config
from recall_memory.digest import decisions, rules, sessions
from recall_memory.digest.sessions import is_real_work
from recall_memory.errors import RecallError
from recall_memory.history.log import Log, Session
from recall_memory.seal import fingerprint
from recall_memory.store import LOCAL
from recall_memory.turn import USERS_WORDS, Turn

__all__ = ["gather", "is_real_work", "rule_refs"]

CACHE = f"{LOCAL}/digest"
_CACHE_VERSION = 1  # Raise it when what counts as a rule, a choice or real work changes.
_BATCH_SESSIONS = 100
_CHOICE_TURNS = 20

# What is kept of a session: its size, whether it has substance, and the turns that bear on rules
# and on choices, each as a `_mark`.
_SIZE, _SUBSTANCE, _RULES, _CHOICES = range(4)


def gather(log: Log, branch: str, config: Config) -> list[Turn]:
    """The leading session, a few others, the latest choices and all that decides the rules."""
    survey = _Survey(log)
    if not survey.sessions:
        return []
    newest = survey.sessions[::-1]

    def claim(session: Session) -> tuple[bool, bool]:
        is_here = not branch or branch in session.branches or "" in session.branches
        return survey.has_substance(session), is_here

    leading = max(newest, key=claim)
    others = sessions.worth_a_line([s for s in newest if s is not leading], survey.has_substance)
    refs = [ref for session in (leading, *others) for ref in session.refs]
    return survey.turns(refs + survey.rule_refs + _refs(survey.marked(_CHOICES)[-_CHOICE_TURNS:]))


def rule_refs(log: Log) -> list[str]:
    """The turns, however old, from which `standing_rules` gives the rules in force."""
    return _Survey(log).rule_refs


class _Survey:
    """What is known of each session without reading it again. Its cache holds no text."""

    def __init__(self, log: Log) -> None:
        self.log = log
        logged = log.sessions()
        self.sessions = [session for session in logged if session.by_person] or logged
        cached = log.store.load(CACHE)
        self.cached: dict[str, Any] = cached if cached.get("version") == _CACHE_VERSION else {}
        self.at_hand: dict[str, Turn] = {}  # The last batch read: the session in progress, mostly.
        self.known = self._known()
        state = {"version": _CACHE_VERSION, "sessions": self.known, **self._settled_rules()}
        self.rule_refs: list[str] = state["refs"]
        if state != cached and self.sessions and not log.current.read_only:
            with suppress(OSError, RecallError):  # A full disk only costs the next digest time.
                log.store.save(CACHE, state)

    def turns(self, refs: list[str]) -> list[Turn]:
        read = {turn.ref: turn for turn in self.log.turns(r for r in refs if r not in self.at_hand)}
        found = (self.at_hand.get(ref) or read.get(ref) for ref in dict.fromkeys(refs))
        return sorted(filter(None, found), key=lambda turn: turn.time)

    def has_substance(self, session: Session) -> bool:
        return bool(self.known[session.id][_SUBSTANCE])

    def marked(self, column: int) -> list[str]:
        return sorted({mark for row in self.known.values() for mark in row[column]})

    def _known(self) -> dict[str, list[Any]]:
        before = self.cached.get("sessions", {})
        known = {
            s.id: row for s in self.sessions if (row := before.get(s.id)) and row[_SIZE] == s.size
        }
        changed = [session for session in self.sessions if session.id not in known]
        for start in range(0, len(changed), _BATCH_SESSIONS):
            batch = changed[start : start + _BATCH_SESSIONS]
            by_ref = {t.ref: t for t in self.log.turns(ref for s in batch for ref in s.refs)}
            self.at_hand = by_ref
            for session in batch:
                turns = [by_ref[r] for r in session.refs if r in by_ref and not by_ref[r].undone]
                known[session.id] = [
                    session.size,
                    sessions.has_substance(turns),
                    [_mark(t) for t in turns if rules.bears_on_rules(t)],
                    [_mark(t) for t in turns if decisions.bears_on_choices(t)],
                ]
        return known

    def _settled_rules(self) -> dict[str, Any]:
        """Carries on from the last result if turns were only added after those that it covered."""
        marks = self.marked(_RULES)
        count, refs = self.cached.get("count", 0), self.cached.get("refs", [])
        if fingerprint(" ".join(marks[:count])) != self.cached.get("covered"):
            count, refs = 0, []
        if marks[count:]:
            refs = rules.deciding_refs(self.turns(refs + _refs(marks[count:])))
        return {"count": len(marks), "covered": fingerprint(" ".join(marks)), "refs": refs}


def _mark(turn: Turn) -> str:
    """Sorts by time, and changes when the user adds words to the turn."""
    return f"{turn.time} {len(turn.of(*USERS_WORDS))} {turn.ref}"


def _refs(marks: list[str]) -> list[str]:
    return [mark.rpartition(" ")[2] for mark in marks]
