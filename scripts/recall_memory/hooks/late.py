"""Gives a start's text with a later prompt or tool result, where the start itself cannot.

Some harnesses have no hook after a compaction, and one mishandles the context of any start.
"""

from __future__ import annotations

from collections.abc import Callable

from recall_memory.base import files
from recall_memory.base.seal import fingerprint
from recall_memory.harness.protocol import Json, Lapse, Moment, Reply
from recall_memory.history import erasure
from recall_memory.hooks import told
from recall_memory.hooks.call import HookCall

_FOLDER = "late"  # Outside the project, since it is needed in a pause and with no log too.
_SESSIONS_KEPT = 50
_BEFORE_PROMPT = "What follows dates from before the user's latest message, which comes first."


def put_off(call: HookCall) -> Reply:
    """Note that the session's next prompt is to bring this start's text."""
    outside, name = call.project.store.outside, _name(call)
    outside.save(name, {**outside.load(name), "owed": call.event.cause or "startup"})
    return Reply()


def handle(call: HookCall, handler: Callable[[HookCall], Reply | None]) -> Reply:
    """Put what is due before the hook's own reply."""
    due = call.attempt(lambda: _opening(call)) or Reply()
    reply = call.attempt(lambda: handler(call)) or Reply()
    return reply._replace(
        context=f"{due.context}\n\n{reply.context}".strip(),
        notice=f"{due.notice} {reply.notice}".strip(),
    )


def _opening(call: HookCall) -> Reply:
    """Return what a start would have said, if one was put off or the context has been lost."""
    event = call.event
    if event.agent or event.command or erasure.pending(call.project.store) is not None:
        return Reply()
    lapse = _claim(call)
    if not lapse.cause:
        return Reply()
    from recall_memory.hooks import openings, post_compact, pre_compact

    event = event._replace(moment=Moment.START, cause=lapse.cause, summary=lapse.summary)
    start = HookCall(call.harness, event)
    start.failures = call.failures
    if lapse.summary:  # These transcripts keep what was compacted, so neither comes too late.
        start.attempt(lambda: pre_compact.handle(start))
        start.attempt(lambda: post_compact.handle(start))
    else:
        start.attempt(lambda: start.capture(patience=5))
    reply = openings.for_start(start)
    start.attempt(lambda: told.begin(start, reply.context))
    if reply.context and call.event.moment == Moment.PROMPT:
        return reply._replace(context=f"{_BEFORE_PROMPT}\n{reply.context}")
    return reply


def _claim(call: HookCall) -> Lapse:
    """Return what is due. Of hooks that run side by side, only one gets it."""
    outside, name = call.project.store.outside, _name(call)
    with files.locked(outside.path(f"{_FOLDER}.lock", create=True), 5):
        known = outside.load(name)
        lapse = _look(call, known)
        if known != {"offset": lapse.end}:
            outside.save(name, {"offset": lapse.end})
        if "offset" not in known:
            by_age = sorted(outside.names(_FOLDER), key=lambda n: files.modified(outside.path(n)))
            for old in by_age[:-_SESSIONS_KEPT]:
                outside.remove(old)
    return lapse._replace(cause=lapse.cause or known.get("owed", ""))


def _look(call: HookCall, known: Json) -> Lapse:
    source, lapse_after = call.source, call.harness.lapse_after
    if not (source and lapse_after and call.harness.reader.version(source)):
        return Lapse(0)
    return lapse_after(source, known.get("offset", 0))


def _name(call: HookCall) -> str:
    return f"{_FOLDER}/{fingerprint(call.session)}"
