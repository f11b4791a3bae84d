"""What the user asked for: the goal, the latest request and those between."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.briefing.budget import Fact
from recall_memory.briefing.hindsight import Hindsight
from recall_memory.language import asks, cues, prompts, prose, replies
from recall_memory.language.terms import share, subject

_FULL_ASK_TERMS = 5
_NEW_WORK_TERMS = 4
_SAME_WORK = 0.4
_CONSIDERED = 40
_FOLLOW_UPS = 6
_REQUEST_CHARS = 400
_OFFER_CHARS = 220


class Request(NamedTuple):
    text: str
    at: int  # The index of its turn.
    ref: str

    @property
    def is_real(self) -> bool:
        return prompts.is_request(self.text)

    @property
    def is_full(self) -> bool:
        """Whether it could open a piece of work. A question or a reply belongs to the last."""
        is_long = prompts.substance(self.text) >= _NEW_WORK_TERMS
        return is_long and not (self.is_reply or prose.is_question(self.text))

    @property
    def is_reply(self) -> bool:
        """Whether it makes sense only as an answer to what the agent had just said."""
        agrees = cues.ASSENT(cues.normalized(self.text[:12])) and len(self.text) < 80
        return (agrees or not self.is_real) and not prose.is_question(self.text)


def requests(turns: Sequence[Turn]) -> list[Request]:
    return [Request(text, at, turn.ref) for at, turn in enumerate(turns) for text in asks.of(turn)]


def in_progress(turns: Sequence[Turn]) -> list[Request]:
    """Return the latest request that says what is wanted, and what followed, such as "go on"."""
    asked = requests(turns)
    openers = {request.at: request for request in reversed(asked)}
    began = max((at for at, opener in openers.items() if opener.is_real), default=0)
    current = [request for request in asked if request.at >= began]
    return current[:1] + current[1:][-_FOLLOW_UPS:]


def goal(
    turns: Sequence[Turn], withdrawn: Container[str] = (), listed: Container[str] = ()
) -> list[Fact]:
    """Return the request that opened the latest piece of work, and the one that set its edits
    going if that came later. `listed` sentences have a section of their own.
    """
    asked = [r for r in requests(turns) if prompts.gist(r.text, _REQUEST_CHARS, withdrawn)]
    start = _latest_piece(turns, asked)
    asked = [request for request in asked if request.at >= start]
    edits = (at for at, turn in enumerate(turns) if at >= start and turn.of(Kind.CHANGED))
    began = next(edits, start)
    first = next((request for request in asked if request.is_real), None)
    is_unprompted = not any(prompts.substance(r.text) for r in asked if r.at <= began)
    if is_unprompted and (stated := _stated_by_agent(turns[: began + 1])):
        return stated
    chosen = [first] if first else sorted(asked, key=lambda r: not prompts.substance(r.text))[:1]
    since = [r for r in asked if chosen[0].at < r.at <= began]
    chosen += [r for r in since if prompts.substance(r.text) >= _FULL_ASK_TERMS][-1:]
    if chosen[1:] and "?" in chosen[0].text:  # An opening question only led up to the work.
        del chosen[0]
    return [
        Fact(prompts.gist(request.text, _REQUEST_CHARS, left_out), request.ref, worth)
        for request, worth, left_out in zip(chosen, (9.0, 1.5), (withdrawn, listed))
    ]


def former_goal(turns: Sequence[Turn], listed: Container[str]) -> list[Fact]:
    """Return the session's first real request, which is no longer the goal if the work moved on."""
    first = [request for request in requests(turns) if request.is_real][:1]
    worth = 0.8 if first and "?" in first[0].text else 1.8
    return [Fact(prompts.gist(r.text, _OFFER_CHARS, listed), r.ref, worth) for r in first]


def _latest_piece(turns: Sequence[Turn], asked: list[Request]) -> int:
    """Return the index of the turn at which the work last moved on.

    It moves on with a full request that shares no file and hardly a word with the work before.
    """
    start, paths, about = 0, set[str](), set[str]()
    openers = {request.at: request for request in reversed(asked)}
    edited = [{event.text for event in turn.of(Kind.CHANGED)} for turn in turns]
    starts = sorted(openers)
    for at, until in zip(starts, [*starts[1:], len(turns)]):
        request = openers[at]
        wanted = subject(" ".join(prompts.typed(request.text)))
        changed = set[str]().union(*edited[at:until])
        has_other_files = bool(paths and changed) and paths.isdisjoint(changed)
        if has_other_files and request.is_full and share(wanted, about) < _SAME_WORK:
            start, paths, about = at, set(), set()
        if paths and not changed:
            continue  # Talk between two pieces of work may be leading up to the next.
        paths |= changed
        about.update(wanted, subject(replies.closing(turns[until - 1])[:_REQUEST_CHARS]))
    return start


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
        before = next(earlier, None)
        if before and not _is_mended(before, turns):
            text = prompts.gist(before.text, _REQUEST_CHARS)
            time = turns[last[0].at].time  # It stands after what it explains.
            found.append(Fact(text, before.ref, 2.5, len(found), "Before that", time))
    return found


def _is_mended(request: Request, turns: Sequence[Turn]) -> bool:
    """Whether it quotes an error that its turn then dealt with."""
    turn = turns[request.at]
    has_finished = bool(turn.of(Kind.CHANGED) and replies.closing(turn))
    return has_finished and prompts.has_paste(request.text)


def _offer_before(turns: Sequence[Turn], at: int) -> str:
    """The question or offer that the agent had ended on, with what led up to it."""
    if not at or turns[at - 1].session != turns[at].session:
        return ""
    ending = replies.statements(replies.closing(turns[at - 1]))[-3:]
    for number, sentence in enumerate(ending):
        if prose.is_question(sentence.text) or cues.OFFER(cues.normalized(sentence.text)):
            needs_context = number and prompts.substance(sentence.text) <= prompts.REQUEST_TERMS
            said = ending[number - 1 if needs_context else number : number + 1]
            return prose.clipped(" ".join(part.text for part in said), _OFFER_CHARS)
    return ""


def between(turns: Sequence[Turn], hindsight: Hindsight, remembered: Container[str]) -> list[Fact]:
    """Return the other requests. Corrections count most, and questions least.

    The `remembered` sentences are rules and decisions, which have sections of their own.
    """
    found = []
    for request in requests(turns)[-_CONSIDERED:]:
        turn = turns[request.at]
        own = [sentence for sentence in prompts.typed(request.text) if sentence not in remembered]
        if not request.is_real or not own or _is_mended(request, turns):
            continue
        worth = 1.3 * hindsight.recency(request.at)
        if not turn.of(Kind.CHANGED):
            came_to_nothing = any(e.status == Status.FAILED for e in turn.of(Kind.COMMAND)[-1:])
            is_past = came_to_nothing or hindsight.edits_after[request.at] > 1
            worth *= 0.3 if is_past or all(map(prose.is_question, own)) else 0.8
        if request.at and (
            turns[request.at - 1].of(Kind.INTERRUPT) or request.text != asks.of(turn)[0]
        ):
            worth *= 1.3  # The user broke in to say it.
        text = prompts.gist(request.text, _REQUEST_CHARS, remembered)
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
                if prompts.substance(text) > prompts.REQUEST_TERMS and not _is_narration(text):
                    text = prose.clipped(text, _REQUEST_CHARS)
                    return [Fact(text, turn.ref, 9.0, label="As the agent put it")]
    return []


def _is_narration(text: str) -> bool:
    wording = cues.normalized(text)
    return wording.startswith(" ^ now ") or cues.NARRATION(wording)
