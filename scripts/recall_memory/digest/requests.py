"""What the user asked for: the goal, the latest request and those between."""

from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.digest import cues, prompts, prose, replies
from recall_memory.digest.fact import Fact
from recall_memory.turn import Kind, Turn

_REAL_ASK_TERMS = 3
_GOAL_CHARS = 320
_LATEST_CHARS = 400
_REQUEST_CHARS = 220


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
    real = [request for request in asked if request.is_real]
    real = real or [request for request in asked if prompts.substance(request.text)]
    began = next((at for at, turn in enumerate(turns) if turn.of(Kind.CHANGED)), 0)
    before = [request for request in real if request.at <= began]
    chosen = dict.fromkeys(real[:1] + before[-1:])
    found = [
        Fact(prompts.gist(r.text, _GOAL_CHARS), r.ref, 9.0 - n * 7) for n, r in enumerate(chosen)
    ]
    if not before and (stated := _stated_by_agent(turns[: began + 1])):
        return [stated, *(fact._replace(worth=2.0) for fact in found)]
    return found or [Fact(prompts.gist(r.text, _GOAL_CHARS), r.ref, 9.0) for r in asked[:1]]


def latest_request(turns: Sequence[Turn]) -> list[Fact]:
    """All that the last prompted turn was asked, and what a bare "yes" or "go on" referred to."""
    asked = requests(turns)
    if not asked:
        return []
    last = [request for request in asked if request.at == asked[-1].at]
    found = []
    for place, request in enumerate(last):
        text = prompts.gist(request.text, _LATEST_CHARS)
        if not place and not request.is_real and (offer := offer_before(turns, request.at)):
            text = f"{text} (in answer to: {offer})"
        found.append(Fact(text, request.ref, 8.0 if request is last[-1] else 3.0, place))
    if not any(request.is_real for request in last):
        session = turns[last[0].at].session
        real = [r for r in asked if r.is_real and turns[r.at].session == session]
        found += [Fact(prompts.gist(r.text, _LATEST_CHARS), r.ref, 2.5) for r in real[-1:]]
    return found


def offer_before(turns: Sequence[Turn], at: int) -> str:
    """The question or offer that the agent had ended on, with what led up to it."""
    if not at or turns[at - 1].session != turns[at].session or turns[at - 1].undone:
        return ""
    ending = replies.sentences(replies.closing(turns[at - 1]))[-3:]
    for number, sentence in enumerate(ending):
        if prose.is_question(sentence.text) or cues.OFFER(cues.spoken(sentence.text)):
            needs_context = number and prompts.substance(sentence.text) <= _REAL_ASK_TERMS
            said = ending[number - 1 if needs_context else number : number + 1]
            return prose.clipped(" ".join(part.text for part in said), _REQUEST_CHARS)
    return ""


def _stated_by_agent(turns: Sequence[Turn]) -> "Fact | None":
    """For work that began without a prompt in the log: the plan, or the agent's first words."""
    for kind in (Kind.PLAN, Kind.REPLY):
        for turn in turns:
            for event in turn.of(kind):
                if kind == Kind.PLAN:
                    return Fact(
                        prose.clipped(prompts.outline(event.text), _GOAL_CHARS), turn.ref, 9.0
                    )
    return None
