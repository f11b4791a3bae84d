"""Who said what in a message that has the user's role, whichever harness recorded it."""

import re
from collections.abc import Collection
from typing import NamedTuple

from recall_memory.base.turn import By, Event, Kind, Status
from recall_memory.harness import pastes
from recall_memory.harness.authorship import is_own_output
from recall_memory.harness.wrapping import unwrapped

_TIMERS = ("<scheduled-task", "<heartbeat", "<<autonomous-loop", "[SCHEDULED TASK")
_NOTIFICATIONS = ("<task-notification>", "<subagent_notification>", '{"task_id":')
_HOOKS = ("Operation stopped by hook", "Stop hook feedback:", "[SYSTEM NOTIFICATION")
_PEERS_LINE = r"(?:Another|A peer|The coordinator)\b[\w ]{0,40} sent a message[\w ]{0,40}:\n"
_PLANS = (
    "Implement the following plan:",
    "PLEASE IMPLEMENT THIS PLAN:",
    "A previous agent produced the plan below",
)
_AFTER_PLAN = (
    "\n\nIf you need specific details from before exiting plan mode",
    "\n\nIf this plan can be broken down",
)
_PLAN_FEEDBACK = "\n\nUser feedback on this plan:"


class Message(NamedTuple):
    by: str
    events: list[Event]

    @property
    def words(self) -> str:
        return next((event.text for event in self.events if event.kind == Kind.PROMPT), "")


def read(record_id: str, text: str, by: str = By.PERSON) -> Message:
    """Part a message into events. `by` is whom the harness's own fields name as its sender."""
    text = text.strip()
    if text.startswith(_NOTIFICATIONS):
        return Message(By.HARNESS, [Event(Kind.OUTPUT, record_id, text)])
    request, blocks = unwrapped(text)
    if _is_timers(request or text) or any(block.startswith(_TIMERS) for block in blocks):
        return sent(record_id, text, By.SCRIPT)
    if by == By.HARNESS or not request or _is_relayed(request, text):
        return sent(record_id, text, By.HARNESS)
    said = _plan(record_id, request) if request.startswith(_PLANS) else _said(record_id, request)
    context = "\n".join(block for block in blocks if not is_own_output(block))
    return Message(by, [*said, Event(Kind.OUTPUT, record_id, context)] if context else said)


def sent(record_id: str, text: str, by: str) -> Message:
    """Return a program's message, none of which is the user's."""
    is_kept = text and not is_own_output(text)
    return Message(by, [Event(Kind.SENT, record_id, text)] if is_kept else [])


def answered(
    record_id: str, question: str, answers: list[str], options: Collection[str]
) -> list[Event]:
    """Return what the user picked from the agent's options, and then what they typed."""
    picked = "\n".join(answer for answer in answers if answer in options)
    typed, pasted = pastes.parted("\n".join(a for a in answers if a not in options))
    events = [
        Event(Kind.ANSWER, record_id, picked, question, Status.PICKED),
        Event(Kind.ANSWER, record_id, typed, question),
        *(Event(Kind.PASTED, record_id, paste) for paste in pasted),
    ]
    return [event for event in events if event.text]


def _said(record_id: str, request: str) -> list[Event]:
    typed, pasted = pastes.parted(request)
    events = [Event(Kind.PROMPT, record_id, typed)]
    events += [Event(Kind.PASTED, record_id, paste) for paste in pasted]
    return [event for event in events if event.text]


def _plan(record_id: str, request: str) -> list[Event]:
    """The first line and the last paragraphs are the harness's, and any feedback is the user's."""
    opening, _, rest = request.partition("\n")
    if not rest.strip() or (opening.startswith(_PLANS[:2]) and opening.strip() not in _PLANS):
        return _said(record_id, request)  # The user began a sentence of their own that way.
    plan, _, feedback = rest.partition(_PLAN_FEEDBACK)
    for advice in _AFTER_PLAN:
        plan, feedback = plan.partition(advice)[0], feedback.partition(advice)[0]
    return [Event(Kind.PLAN, record_id, plan.strip()), *_said(record_id, feedback.strip())]


def _is_timers(text: str) -> bool:
    is_automation = text.startswith("Automation: ") and "\nAutomation ID: " in text
    return is_automation or text.startswith(_TIMERS)


def _is_relayed(request: str, text: str) -> bool:
    """Whether a hook or another agent sent it. The harness adds lines of its own round both."""
    if request.startswith(_HOOKS) or text.startswith("<teammate-message"):
        return True
    return " sent a message" in request[:100] and bool(re.match(_PEERS_LINE, f"{request}\n"))
