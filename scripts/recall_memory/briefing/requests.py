"""What the user asked for: the goal, the latest request and those between."""

from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.briefing.fact import Fact
from recall_memory.briefing.hindsight import Hindsight
from recall_memory.language import cues, prompts, prose, replies
from recall_memory.language.terms import subject

_REAL_ASK_TERMS = 3
_FULL_ASK_TERMS = 5
_CONSIDERED = 40
_REQUEST_CHARS = 400
_OFFER_CHARS = 220


class Request(NamedTuple):
    text: str
    at: int  # The index of its turn.
    ref: str

    @property
    def is_real(self) -> bool:
        """Whether it says what is wanted, unlike "yes", "push" or a line for the shell."""
        is_command = self.text[0] == "/" and prompts.substance(self.text) > 0
        is_full = prompts.substance(self.text) >= _REAL_ASK_TERMS
        return self.text[0] != "!" and (is_command or is_full)

    @property
    def is_reply(self) -> bool:
        """Whether it makes sense only as an answer to what the agent had just said."""
        agrees = cues.ASSENT(cues.spoken(self.text[:12])) and len(self.text) < 80
        return (agrees or not self.is_real) and not prose.is_question(self.text)


def requests(turns: Sequence[Turn]) -> list[Request]:
    return [
        Request(text, at, turn.ref)
        for at, turn in enumerate(turns)
        if not turn.undone
        for text in prompts.of(turn)
    ]


def goal(turns: Sequence[Turn]) -> list[Fact]:
    """The first real ask, and the one that set the work going if that came later."""
    asked = requests(turns)
    began = next((at for at, turn in enumerate(turns) if turn.of(Kind.CHANGED)), 0)
    first = next((request for request in asked if request.is_real), None)
    is_unprompted = not any(prompts.substance(r.text) for r in asked if r.at <= began)
    if is_unprompted and (stated := _stated_by_agent(turns[: began + 1])):
        return stated
    chosen = [first] if first else sorted(asked, key=lambda r: not prompts.substance(r.text))[:1]
    since = [r for r in asked if chosen[0].at < r.at <= began]
    chosen += [r for r in since if prompts.substance(r.text) >= _FULL_ASK_TERMS][-1:]
    return [
        Fact(prompts.gist(request.text, _REQUEST_CHARS), request.ref, 2.0 if place else 9.0, place)
        for place, request in enumerate(chosen)
    ]


def latest_request(turns: Sequence[Turn]) -> list[Fact]:
    """All that the last prompted turn was asked, and what a bare "yes" or "go on" referred to."""
    asked = requests(turns)
    last = [request for request in asked if request.at == asked[-1].at]
    found = []
    for place, request in enumerate(last):
        text = prompts.gist(request.text, _REQUEST_CHARS)
        if not place and request.is_reply and (offer := _offer_before(turns, request.at)):
            text = f"{text} (in answer to: {offer})"
        found.append(Fact(text, request.ref, 3.0 if place else 8.0, place))
    if last and not any(request.is_real for request in last):
        session = turns[last[0].at].session
        earlier = (r for r in reversed(asked) if turns[r.at].session == session and r.is_real)
        if before := next(earlier, None):
            text = prompts.gist(before.text, _REQUEST_CHARS)
            found.append(Fact(text, before.ref, 2.5, len(found), "Before that"))
    return found


def _offer_before(turns: Sequence[Turn], at: int) -> str:
    """The question or offer that the agent had ended on, with what led up to it."""
    if not at or turns[at - 1].session != turns[at].session or turns[at - 1].undone:
        return ""
    ending = replies.statements(replies.closing(turns[at - 1]))[-3:]
    for number, sentence in enumerate(ending):
        if prose.is_question(sentence.text) or cues.OFFER(cues.spoken(sentence.text)):
            needs_context = number and prompts.substance(sentence.text) <= _REAL_ASK_TERMS
            said = ending[number - 1 if needs_context else number : number + 1]
            return prose.clipped(" ".join(part.text for part in said), _OFFER_CHARS)
    return ""


def between(turns: Sequence[Turn], hindsight: Hindsight) -> list[Fact]:
    """The other requests. Corrections count most, and questions least."""
    found = []
    for request in requests(turns)[-_CONSIDERED:]:
        own, turn = prompts.typed(request.text), turns[request.at]
        if not request.is_real or not own:
            continue
        worth = 1.3 * hindsight.recency(request.at)
        if not turn.of(Kind.CHANGED):
            came_to_nothing = any(e.status == Status.FAILED for e in turn.of(Kind.COMMAND)[-1:])
            worth *= 0.3 if came_to_nothing or all(map(prose.is_question, own)) else 0.8
        if request.at and (
            turns[request.at - 1].of(Kind.INTERRUPT) or request.text != prompts.of(turn)[0]
        ):
            worth *= 1.3  # The user broke in to say it.
        text = prompts.gist(request.text, _REQUEST_CHARS)
        worth *= 0.4 + 0.6 * hindsight.freshness(subject(text), request.at)
        worth *= min(prompts.substance(text) / _FULL_ASK_TERMS, 1) ** 2
        found.append(Fact(text, request.ref, worth))
    return found


def _stated_by_agent(turns: Sequence[Turn]) -> list[Fact]:
    """For work that began without a prompt in the log: the plan, or the agent's first words."""
    for turn in turns:
        for plan in turn.of(Kind.PLAN):
            return [Fact(prose.clipped(prompts.outline(plan.text), _REQUEST_CHARS), turn.ref, 9.0)]
    for turn in turns[:1]:
        for reply in turn.of(Kind.REPLY)[:3]:
            for text, *_ in replies.statements(reply.text)[:2]:
                if prompts.substance(text) > _REAL_ASK_TERMS and not _is_narration(text):
                    text = prose.clipped(text, _REQUEST_CHARS)
                    return [Fact(text, turn.ref, 9.0, label="As the agent put it")]
    return []


def _is_narration(text: str) -> bool:
    said = cues.spoken(text)
    return said.startswith(" ^ now ") or cues.NARRATION(said)
