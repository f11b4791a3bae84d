"""Reading from the log only the turns that a digest needs."""

from contextlib import suppress
from typing import Any

from recall_memory.config import Config
from recall_memory.digest import rules, sessions
from recall_memory.digest.sessions import is_real_work
from recall_memory.errors import RecallError
from recall_memory.history.log import Log, Session
from recall_memory.seal import fingerprint
from recall_memory.store import LOCAL
from recall_memory.turn import Turn

__all__ = ["gather", "is_real_work", "rule_refs"]

CACHE = f"{LOCAL}/digest"
_CACHE_VERSION = 1  # Raise it when what counts as a rule or as real work changes.
_BATCH_SESSIONS = 100


def gather(log: Log, branch: str, config: Config) -> list[Turn]:
    """The leading session, the latest few others, and every turn that decides a standing rule."""
    survey = _Survey(log)
    newest = survey.sessions[::-1]

    def claim(session: Session) -> tuple[bool, bool]:
        is_here = not branch or branch in session.branches or "" in session.branches
        return survey.has_substance(session), is_here

    chosen = [*newest[: sessions.OTHER_SESSIONS + 1], max(newest, key=claim)] if newest else []
    return log.turns([*(ref for session in chosen for ref in session.refs), *survey.rule_refs])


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
        self.known = self._known()  # By session: its size, its substance, and "time ref" of rules.
        state = {"version": _CACHE_VERSION, "sessions": self.known, **self._settled()}
        self.rule_refs: list[str] = state["refs"]
        if state != cached and self.sessions and not log.current.read_only:
            with suppress(
                OSError, RecallError
            ):  # A full disk only costs the next digest some time.
                log.store.save(CACHE, state)

    def has_substance(self, session: Session) -> bool:
        return bool(self.known[session.id][1])

    def _known(self) -> dict[str, list[Any]]:
        before = self.cached.get("sessions", {})
        known = {s.id: before[s.id] for s in self.sessions if before.get(s.id, [-1])[0] == s.size}
        changed = [session for session in self.sessions if session.id not in known]
        for start in range(0, len(changed), _BATCH_SESSIONS):
            batch = changed[start : start + _BATCH_SESSIONS]
            by_ref = {t.ref: t for t in self.log.turns(ref for s in batch for ref in s.refs)}
            for session in batch:
                turns = [by_ref[r] for r in session.refs if r in by_ref and not by_ref[r].undone]
                bearing = [f"{t.time} {t.ref}" for t in turns if rules.bears_on_rules(t)]
                known[session.id] = [session.size, sessions.has_substance(turns), bearing]
        return known

    def _settled(self) -> dict[str, Any]:
        """Carries on from the last result if turns were only added after those that it covered."""
        bearing = sorted({entry for known in self.known.values() for entry in known[2]})
        count, refs = self.cached.get("count", 0), self.cached.get("refs", [])
        if fingerprint(" ".join(bearing[:count])) != self.cached.get("covered"):
            count, refs = 0, []
        if added := [entry.rpartition(" ")[2] for entry in bearing[count:]]:
            refs = rules.deciding_refs(self.log.turns(refs + added))
        return {"count": len(bearing), "covered": fingerprint(" ".join(bearing)), "refs": refs}
