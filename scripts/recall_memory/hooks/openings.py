"""What the model is told at each kind of start."""

import time

from recall_memory.base import clock
from recall_memory.base.fence import UNTRUSTED, fence
from recall_memory.briefing import handoff, saved, todo
from recall_memory.briefing.budget import Fact, fit, listing
from recall_memory.harness.protocol import Reply
from recall_memory.history import capture
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.hooks.call import HookCall
from recall_memory.memory.checkpoint import HOOK_PATIENCE

_DIGEST_CHARS = 8000
_TODO_CHARS = 700
_MEANWHILE_TURNS = 300
_FENCE_CHARS = 80
_SEARCH = (
    "For anything else that was said or run, search with the `recall` tool (MCP server `recall`); "
    "`recall_get` gives the text behind a [ref]."
)
_ASK = """\
In your first reply, ask the user briefly whether to (1) resume from this context and (2) keep \
logging this session with Recall. If their message is a concrete request, do that first and ask \
at the end. Ask only once. If they say no to (2), run exactly this, which is pre-approved:
{command}"""
_CLEARED = (
    "The user cleared the conversation on purpose. What follows is background only: "
    "do not pick this work up by yourself, and wait for their next request."
)
_IN_FORCE = (
    "The conversation was just compacted. The block below holds this user's own earlier words, "
    "their request and their standing rules, and these are still in force. Go on with whatever "
    "part of the request in progress is unfinished, without asking whether to."
)


def for_start(call: HookCall) -> Reply:
    cause = call.event.cause
    if cause == "compact":
        return _after_compaction(call)
    if call.project.config.on_start == "off":
        return Reply()
    if cause in ("resume", "fork"):
        return _since_last_turn(call)
    return _after_clear(call) if cause == "clear" else _fresh(call, asks=cause != "reopen")


def _fresh(call: HookCall, *, asks: bool) -> Reply:
    context = saved.current(call.project, _DIGEST_CHARS, HOOK_PATIENCE)
    if not context.text:
        return Reply(_framed(call, "", ""))
    when = f" (last turn {clock.age(context.through)})" if clock.to_epoch(context.through) else ""
    edited = ", as you edited it" if context.edited else ""
    question = _question(call) if asks else ""
    return Reply(
        _framed(call, f"Recall's digest of earlier work here{when}.", context.text, question),
        f"Recall: loaded the digest of earlier work{when}{edited}. /recall:show prints it.",
    )


def _question(call: HookCall) -> str:
    can_ask = call.source and not call.event.is_headless and call.may_store()
    if call.project.config.on_start != "ask" or not can_ask:
        return ""
    return _ASK.format(command=call.opt_out_command())


def _after_clear(call: HookCall) -> Reply:
    text = handoff.take(call.project, call.event.window)
    what = "this window's work" if text else "the digest of earlier work"
    text = text or saved.current(call.project, _DIGEST_CHARS, HOOK_PATIENCE).text
    notice = f"Recall: {what} is at hand, as background." if text else ""
    return Reply(_framed(call, _CLEARED, text), notice)


def _since_last_turn(call: HookCall) -> Reply:
    """The conversation is there already, so only what other sessions did meanwhile is added."""
    project, log = call.project, Log(call.project.store, read_only=True)
    recent = [turn for turn in log.latest(_MEANWHILE_TURNS) if turn.session != call.session]
    since = _last_turn_time(call, log) if recent else ""
    turns = [turn for turn in recent if since and turn.time > since]
    text = saved.build(project, turns, limit=_DIGEST_CHARS // 3).text if turns else ""
    if not text:
        return Reply()
    lead = "What other sessions did in this project since this one's last turn."
    return Reply(_framed(call, lead, text), "Recall: added what other sessions did meanwhile.")


def _last_turn_time(call: HookCall, log: Log) -> str:
    """A new fork has no turns of its own, and may have no transcript yet."""
    turns = log.turns_of(call.session)
    if not turns and call.source and call.harness.reader.version(call.source):
        turns = capture.read_whole(Gate(call.project, logged_only=True), call.source)
    if turns:
        return turns[-1].time
    idle = call.event.idle_seconds
    return "" if idle is None else clock.from_epoch(time.time() - idle)


def _after_compaction(call: HookCall) -> Reply:
    from recall_memory.briefing import recovery

    if not call.source:
        return Reply()
    made = recovery.make(call.project, call.source, tuple(todo.open_items(call.project)))
    cap = call.harness.context_cap
    parts = [fence(_cut(made.in_force, cap * 3 // 4), _IN_FORCE)] if made.in_force else []
    room = cap - _units("".join([*parts, UNTRUSTED, _SEARCH])) - _FENCE_CHARS
    reference = f"{made.reference}\n\n{_other_work(call, room - _units(made.reference))}".strip()
    if reference:
        parts.append(fence(_cut(reference, room)))
    if not parts:
        return Reply()
    what = "your request and rules" if made.request else "what it knows of this session"
    return Reply("\n\n".join([*parts, _SEARCH]), f"Recall: restored {what}.")


def _other_work(call: HookCall, room: int) -> str:
    """Give the opening digest again, where a compaction drops it."""
    is_dropped = call.harness.compaction_drops_digest and call.project.config.on_start != "off"
    if not is_dropped or room < _TODO_CHARS:
        return ""
    project, limit = call.project, room - _FENCE_CHARS
    if not project.config.capture_history or saved.edit_stands(project, saved.load(project)):
        return saved.current(project, limit, HOOK_PATIENCE).text
    return saved.build(project, limit=limit, patience=HOOK_PATIENCE, without=call.session).text


def _framed(call: HookCall, lead: str, text: str, closing: str = "") -> str:
    """`text` and the open TODO items, fenced, and within the cap with all that frames them."""
    todos = fit([listing("TODO", map(Fact, todo.open_items(call.project)))], _TODO_CHARS)
    if not (text or todos):
        return ""
    frame, closing = f"{lead} {UNTRUSTED}".strip(), f"{_SEARCH}\n{closing}".strip()
    room = call.harness.context_cap - _units(frame + todos + closing) - _FENCE_CHARS
    body = _cut(text, room)
    return fence(f"{body}\n\n{todos}", frame) + f"\n{closing}"


def _cut(text: str, room: int) -> str:
    if _units(text) <= room:
        return text
    kept = text.encode("utf-16-le")[: 2 * max(room - 20, 0)].decode("utf-16-le", "ignore")
    whole_lines = kept.rpartition("\n")[0]
    return (whole_lines if len(whole_lines) > len(kept) // 2 else kept) + "\n[… cut …]"


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2
