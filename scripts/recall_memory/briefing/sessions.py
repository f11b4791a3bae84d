"""Which session leads the digest, and what is kept of the others."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeVar

from recall_memory.base.turn import By, Kind, Turn
from recall_memory.briefing import commands, requests, tasks
from recall_memory.briefing.fact import Fact
from recall_memory.language import prompts, prose, replies

_SUBSTANTIAL_SESSIONS = 4
_PASSING_SESSIONS = 2
_PROMPTS_OF_A_DISCUSSION = 3
_QUICK_QUESTION_CHARS = 80
_ACTIONS_OF_AN_INQUIRY = 12
_LINE_CHARS = 130

Session = Sequence[Turn]
_S = TypeVar("_S")


def arranged(turns: Sequence[Turn], branch: str) -> tuple[Session, list[Session]]:
    """The session that leads, and the others, latest first. Undone turns are left out."""
    by_id: dict[tuple[str, str], list[Turn]] = {}
    for turn in sorted(turns, key=lambda turn: turn.time):
        if turn.events and not turn.undone:
            key = turn.session, turn.author
            by_id[key] = by_id.pop(key, [])
            by_id[key].append(turn)
    logged: list[Session] = list(reversed(by_id.values()))
    logged = [session for session in logged if not is_scripted(session)] or logged
    work = leading(logged, lambda session: _claim(session, branch)) if logged else []
    return work, [session for session in logged if session is not work]


def leading(latest_first: Sequence[_S], claim: Callable[[_S], tuple[bool, bool]]) -> _S:
    """The latest of those with the highest claim. Mostly it is the first, so the rest can wait."""
    best = next((session for session in latest_first if all(claim(session))), None)
    return best or max(latest_first, key=claim)


def worth_a_line(latest_first: Sequence[_S], is_substantial: Callable[[_S], bool]) -> list[_S]:
    """The latest few sessions with substance, and the latest few without."""
    room = {True: _SUBSTANTIAL_SESSIONS, False: _PASSING_SESSIONS}
    chosen = []
    for session in latest_first:
        kind = is_substantial(session)
        room[kind] -= 1
        if room[kind] >= 0:
            chosen.append(session)
        if max(room.values()) <= 0:
            break
    return chosen


def is_real_work(turns: Session) -> bool:
    """Whether one session's turns are more than a passing question or a scripted run."""
    return not is_scripted(turns) and has_substance([turn for turn in turns if not turn.undone])


def is_answered(turns: Session) -> bool:
    """Not so for an old session of which only a rule or a choice was gathered."""
    return any(turn.of(Kind.REPLY, Kind.COMMAND, Kind.CHANGED) for turn in turns)


def is_scripted(turns: Session) -> bool:
    prompters = {turn.by for turn in turns}
    return By.SCRIPT in prompters and By.PERSON not in prompters


def dated_line(turns: Session, worth: float) -> list[Fact]:
    """What a session was for, and how it ended."""
    last = turns[-1]
    where = f", {prose.clipped(last.branch, 60)}" * bool(last.branch)
    ending = prose.joined(s.text for s in replies.statements(replies.closing(last))[:2])
    for goal in requests.goal(turns)[:1]:
        text = f"{last.time[:10]}{where}: {prose.clipped(goal.text, _LINE_CHARS)}"
        text += f" → {prose.clipped(ending, _LINE_CHARS)}" * bool(ending)
        return [Fact(text, goal.ref, worth)]
    return []


def open_threads(turns: Session, since: Sequence[Turn]) -> list[Fact]:
    """Its unfinished tasks, and its failures that no turn `since` has cleared."""
    refs, date = {turn.ref for turn in turns}, turns[-1].time[:10]
    failures = commands.open_failures(turns) and commands.open_failures([*turns, *since])
    failures = [fact for fact in failures if fact.ref in refs]
    to_do = tasks.open_tasks(turns)[:3]
    return [
        *(fact._replace(label=f"Left failing on {date}", place=1) for fact in failures[:2]),
        *(fact._replace(label=f"Left to do on {date}", place=2 + fact.place) for fact in to_do),
    ]


def has_substance(turns: Session) -> bool:
    if any(turn.of(Kind.CHANGED, Kind.COMMIT, Kind.PULL_REQUEST, Kind.PLAN) for turn in turns):
        return True
    actions = sum(len(turn.of(Kind.COMMAND, Kind.READ, Kind.TASK, Kind.TASKS)) for turn in turns)
    asked = accumulate(_weight(prompt) for turn in turns for prompt in prompts.of(turn))
    return actions >= _ACTIONS_OF_AN_INQUIRY or any(n >= _PROMPTS_OF_A_DISCUSSION for n in asked)


def _weight(prompt: str) -> float:
    """A quick question is half a prompt, and "thanks" or "and the other?" is none."""
    if not requests.Request(prompt, 0, "").is_real:
        return 0
    return 0.5 if len(prompt) <= _QUICK_QUESTION_CHARS and prose.is_question(prompt) else 1


def _claim(turns: Session, branch: str) -> tuple[bool, bool]:
    return has_substance(turns), not branch or any(turn.branch in (branch, "") for turn in turns)
