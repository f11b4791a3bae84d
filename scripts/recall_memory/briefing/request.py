"""The user's own words in a session: the request in progress, and what they said before it."""

from recall_memory.base.text import shortened
from recall_memory.base.turn import Turn
from recall_memory.briefing.fact import Fact
from recall_memory.briefing.requests import Request, requests
from recall_memory.language import prompts
from recall_memory.memory.decisions import rulings

_FOLLOW_UPS = 6
_EARLIER_CHARS = 300
_EARLIER_TITLE = "## Said before that (keep to lasting instructions; do not redo requests)"


def in_progress(turns: list[Turn]) -> list[Request]:
    """The latest request that says what is wanted, and all that followed it, such as "go on"."""
    asked = requests(turns)
    openers = {request.at: request for request in reversed(asked)}
    began = max((at for at, opener in openers.items() if opener.is_real), default=0)
    current = [request for request in asked if request.at >= began]
    return current[:1] + current[1:][-_FOLLOW_UPS:]


def render(current: list[Request], budget: int) -> str:
    """Word for word where the budget allows. The longest are shortened first."""
    shares = {}
    for done, request in enumerate(sorted(current, key=lambda request: len(request.text))):
        shares[request] = min(len(request.text), budget // (len(current) - done))
        budget -= shares[request]
    lines = [f"- {shortened(request.text, shares[request])} [{request.ref}]" for request in current]
    title = "## The request in progress" + " (the last is the latest)" * (len(lines) > 1)
    return "\n".join([title, *lines]) if lines else ""


def render_earlier(
    turns: list[Turn], current: list[Request], known: list[Fact], budget: int
) -> str:
    """The net under the rules: no list of phrases knows every way to give one.

    The first request is the goal. Of the others the shortest go first, so that most fit.
    """
    held, overturned = rulings(turns, known)
    earlier = prompts.without(turns[: current[0].at] if current else turns, held + overturned)
    said = [request for request in requests(earlier) if prompts.substance(request.text) > 1]
    lines = [f"- {prompts.gist(request.text, _EARLIER_CHARS)} [{request.ref}]" for request in said]
    budget -= len(_EARLIER_TITLE)
    kept = []
    for place in sorted(range(len(lines)), key=lambda place: (place > 0, len(lines[place]))):
        if len(lines[place]) < budget:
            kept.append(place)
            budget -= len(lines[place]) + 1
    return "\n".join([_EARLIER_TITLE, *(lines[place] for place in sorted(kept))]) if kept else ""
