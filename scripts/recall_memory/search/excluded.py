"""Whether an index still agrees with what is paused and forgotten."""

from typing import Any

from recall_memory.base.turn import Turn
from recall_memory.history.exclusions import Exclusions
from recall_memory.search.index import Index


def still_holds(index: Index, exclusions: Exclusions) -> bool:
    """Returns False if the index has text that must go, or lacks text that may now be shown."""
    then, now = index.state("exclusions", None), summary(exclusions)
    if then is None or then == now:
        return True
    read_until = max([index.state("read", ""), *index.column("SELECT time FROM turns")])
    if _pauses(then, read_until) != _pauses(now, read_until):
        return False
    if then["before"] > now["before"] or not exclusions.refs.issuperset(then["refs"]):
        return False
    if not exclusions.paused_refs.issuperset(then.get("paused refs", ())):
        return False
    for session, until in then["sessions"].items():
        if exclusions.sessions.get(session, "") < min(until, read_until):
            return False
    query = "SELECT ref, time, session FROM turns UNION SELECT ref, time, sources.session "
    query += "FROM turns JOIN holds ON turn = turns.id JOIN sources ON source = sources.id"
    turns = (Turn(ref, time, session, "") for ref, time, session in index.db.execute(query))
    return not any(exclusions.is_forgotten(t) or t.ref in exclusions.paused_refs for t in turns)


def summary(exclusions: Exclusions) -> dict[str, Any]:
    return {
        "pauses": exclusions.pauses,
        "sessions": exclusions.sessions,
        "refs": sorted(exclusions.refs),
        "paused refs": sorted(exclusions.paused_refs),
        "before": exclusions.before,
    }


def _pauses(stored: dict[str, Any], until: str) -> set[tuple[str, str]]:
    return {(start, min(end, until)) for start, end in stored["pauses"].items() if start <= until}
