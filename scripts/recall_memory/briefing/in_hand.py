"""Reads the work in hand from the turns of the session that leads the digest."""

from collections.abc import Sequence, Set

from recall_memory.base import clock
from recall_memory.base.text import counted
from recall_memory.base.turn import By, Kind, Turn
from recall_memory.briefing import changes, descriptions, paths, requests
from recall_memory.briefing.budget import Fact
from recall_memory.briefing.prepared import InHand, Wanted
from recall_memory.briefing.reports import Reports
from recall_memory.language import prompts, prose, replies
from recall_memory.memory.outline import Outline


def read(turns: Sequence[Turn], wanted: Wanted) -> InHand:
    """The result depends on these two arguments alone."""
    withdrawn, listed = set(wanted.withdrawn), set(wanted.listed)
    work = _work(turns, wanted.leading, withdrawn)
    reports = Reports(work, wanted.max_chars, wanted.engine, wanted.leading.outcome)
    between = requests.between(work, reports.hindsight, listed)
    files = paths.files_in_hand(work)
    return InHand(
        opening=_opening(work),
        engine=reports.engine,
        turns={turn.ref: (turn.time, turn.author) for turn in work},
        goal=requests.goal(work, withdrawn.union(wanted.bound), listed),
        latest=requests.latest_request(work),
        earlier=requests.former_goal(work, listed) + between,
        done=reports.done + descriptions.facts(work, reports.hindsight),
        commits=changes.delivered(work),
        summary=reports.summary,
        left_off=reports.left_off,
        next_steps=reports.next_steps,
        changed=_labelled(files, "Changed"),
        read=_labelled(files, "Read"),
    )


def _work(turns: Sequence[Turn], leading: Outline, withdrawn: Set[str]) -> list[Turn]:
    """Return the turns that count: not those of a timer, unless a script's session leads."""
    work = [t for t in turns if t.author == leading.author and t.events and not t.undone]
    if not leading.is_scripted:
        # A client may open a session with a message of its own, and the work begins there.
        opening = [turn for turn in work[:1] if turn.by == By.HARNESS]
        work = [turn for turn in work if turn in opening or not replies.is_idle(turn)] or work
    return [_without_moot_reply(turn, withdrawn) for turn in work]


def _without_moot_reply(turn: Turn, withdrawn: Set[str]) -> Turn:
    """Drop a reply that only acknowledged a rule or a choice which has since been withdrawn."""
    if not withdrawn:
        return turn
    typed = {sentence for prompt in prompts.of(turn) for sentence in prompts.typed(prompt)}
    if not typed or not typed <= withdrawn:
        return turn
    return turn._replace(events=tuple(event for event in turn.events if event.kind != Kind.REPLY))


def _labelled(facts: Sequence[Fact], label: str) -> list[Fact]:
    return [fact._replace(label="") for fact in facts if fact.label == label]


def _opening(work: Sequence[Turn]) -> str:
    if not work:
        return ""
    last = work[-1]
    whose = f" by {prose.clipped(last.author, 40)}" if last.author else ""
    where = f" on branch {prose.clipped(last.branch, 80)}" if last.branch else ""
    return f"Latest work{whose}: {clock.readable(last.time)}{where}, {counted(len(work), 'turn')}."
