"""Picks out of a subagent's commands the few that can teach a lesson. The rest are not logged."""

from __future__ import annotations

from collections.abc import Sequence

from recall_memory.base.turn import Event, Kind, Status

_MOST_EVENTS = 8  # From a failure to the pass that ends it.


def with_detours_only(events: Sequence[Event]) -> list[Event]:
    """Keep of the commands only each failure of the setup that was got round, and the way round."""
    kept: set[int] = set()
    for at, event in enumerate(events):
        if event.kind == Kind.COMMAND and event.status == Status.FAILED:
            kept.update(range(at, at + _detour_length(event, events[at + 1 : at + _MOST_EVENTS])))
    return [event for at, event in enumerate(events) if event.kind != Kind.COMMAND or at in kept]


def _detour_length(failure: Event, later: Sequence[Event]) -> int:
    from recall_memory.language import complaints  # Stop seldom gets this far.
    from recall_memory.language.calls import calls

    complaint = complaints.complaint_in(failure.detail)
    if not complaint or not complaint.is_setup:
        return 0
    # The program may come back under a longer name or behind another, as in `uv run pytest`.
    programs = [call.program for call in calls(failure.text)]
    for count, event in enumerate(later, 2):
        if event.kind == Kind.COMMAND and event.status == Status.OK:
            heads = [" ".join([*call.launcher, call.program]) for call in calls(event.text)]
            if any(program in head for program in programs[-1:] for head in heads):
                return count
    return 0
