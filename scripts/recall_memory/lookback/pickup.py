"""One session's digest as of now, and how to take that session up again."""

from __future__ import annotations

from typing import NamedTuple

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import one_line, plain
from recall_memory.base.turn import Turn
from recall_memory.briefing import digest
from recall_memory.history.gate import Gate
from recall_memory.lookback import sessions
from recall_memory.lookback.today import Today
from recall_memory.memory.item import Item, ItemKind, State
from recall_memory.memory.state import Memory
from recall_memory.search.filters import Filters, quoted, whole_id
from recall_memory.search.hindsight import is_carried_out, was_replaced
from recall_memory.search.past import Past
from recall_memory.search.searcher import Searcher

_SHOWN_ITEMS = 10


class _Found(NamedTuple):
    turns: list[Turn]
    has_transcript: bool


def described(searcher: Searcher, name: str, budget: int | None = None) -> str:
    """Describe the session whose id begins with `name`. `budget` bounds its digest."""

    def ask(past: Past) -> _Found:
        session = whole_id(past.index, plain(name).strip())
        # A fork's conversation includes the turns that it copied.
        turns = past.turns(Filters(session=session).turns(past.index))
        is_kept = past.index.value("SELECT 1 FROM sources WHERE session = ?", session)
        return _Found([turn._replace(session=session) for turn in turns], bool(is_kept))

    for project, found in searcher.each(ask):
        if found.turns:
            return _page(project, found, budget or project.config.max_context_chars)
    failure = f"There is no session {quoted(name)}. List the sessions, and give an id from there."
    raise RecallError(" ".join([failure, *searcher.notices]))


def _page(project: Project, found: _Found, budget: int) -> str:
    turns, today, gate = found.turns, Today(project), Gate(project)
    session = sessions.summary(turns, today, gate, Filters())
    heading = [f"# {session.title}", f"{session.session} · {sessions.about(session)}"]
    if session.outcome not in ("", session.title):
        heading.append(f"Outcome: {session.outcome}")
    memory = today.view_of(turns)
    left = []
    for item in list(memory.items.values()):
        if item.kind == ItemKind.THREAD and item.stands:
            left.append(item)  # For a section of its own, which the budget does not cut.
            memory.remove(item)
        elif is_carried_out(item):
            memory.overrule(item, state=State.IN_FORCE)
    config = project.config._replace(include_git=False)
    text = digest.compose(memory, lambda _: turns, config=config, budget=budget).text
    _, first_heading, sections = text.partition("## ")  # The heading replaces its opening line.
    blocks = [
        "\n".join(heading),
        first_heading + sections,
        _replaced(memory, turns),
        _still_open(left),
        _resuming(turns[-1], project, has_transcript=found.has_transcript),
    ]
    return gate.clean("\n\n".join(filter(None, blocks)))


def _replaced(memory: Memory, turns: list[Turn]) -> str:
    """List the choices and rules of these turns that another session took back."""
    own = {turn.ref for turn in turns}
    lines = dict.fromkeys(
        f"- {item.text} [{item.ref}], in [{item.ended_by}]"
        for item in memory.items.values()
        if was_replaced(item) and item.ended_by not in own
    )
    return "\n".join(["## Replaced later", *list(lines)[-_SHOWN_ITEMS:]]) if lines else ""


def _still_open(threads: list[Item]) -> str:
    lines = [f"- {thread.text} [{thread.ref}]" for thread in threads[:_SHOWN_ITEMS]]
    if len(threads) > _SHOWN_ITEMS:
        lines.append(f"- {len(threads) - _SHOWN_ITEMS} more")
    return "\n".join(["## Still open now", *(lines or ["Nothing on record."])])


def _resuming(last: Turn, project: Project, *, has_transcript: bool) -> str:
    command = harness.resume_command(last.harness, last.session)
    if last.author or not command:
        return ""
    if not has_transcript:
        return f"Its transcript is no longer on this machine, so `{command}` may not find it."
    place = "" if last.folder in ("", project.start) else f" in {one_line(last.folder, 300)}"
    return f"To resume it{place}: {command}"
