"""What the model is told at each kind of start."""

import time

from recall_memory.base import clock, files
from recall_memory.base.fence import UNTRUSTED, fence
from recall_memory.briefing import binding, handoff, saved, todo
from recall_memory.briefing.budget import Fact, fit, listing
from recall_memory.briefing.saved import Context
from recall_memory.harness.protocol import Reply
from recall_memory.history import capture, corrections, personal
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.hooks import memory_notice
from recall_memory.hooks.call import HookCall
from recall_memory.memory import checkpoint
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
_REPLACES = "It replaces any such block earlier in this conversation."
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
        return Reply(_framed(call, context, ""))
    when = f" (last turn {clock.age(context.through)})" if clock.to_epoch(context.through) else ""
    digest = f"the digest of earlier work{when}" if context.reference else ""
    edited = ", as you edited it" if context.edited else ""
    question = _question(call) if asks and context.storable else ""
    return Reply(
        _framed(call, context, f"Recall's digest of earlier work here{when}.", question),
        _with_news(
            call,
            context,
            f"Recall: loaded {memory_notice.loaded(context.binding, digest)}{edited}. "
            "/recall:show prints it.",
        ),
    )


def _with_news(call: HookCall, context: Context, notice: str) -> str:
    return f"{notice} {call.attempt(lambda: memory_notice.news(call, context)) or ''}".strip()


def _question(call: HookCall) -> str:
    can_ask = call.source and not call.event.is_headless and call.may_store()
    if call.project.config.on_start != "ask" or not can_ask:
        return ""
    return _ASK.format(command=call.opt_out_command())


def _after_clear(call: HookCall) -> Reply:
    project, what = call.project, "this window's work"
    if text := handoff.take(project, call.event.window):
        memory = checkpoint.recalled(project, HOOK_PATIENCE)
        context = Context(text, binding=binding.make(project, memory), memory=memory)
    else:
        context = saved.current(project, _DIGEST_CHARS, HOOK_PATIENCE)
        what = "the digest of earlier work"
    notice = ""
    if context.text:
        background = f"{what}, as background" if context.reference else ""
        notice = f"Recall: loaded {memory_notice.loaded(context.binding, background)}."
    return Reply(_framed(call, context, _CLEARED), _with_news(call, context, notice))


def _since_last_turn(call: HookCall) -> Reply:
    """The conversation is there already, so only what changed meanwhile is added."""
    project, log = call.project, Log(call.project.store, read_only=True)
    recent = [turn for turn in log.latest(_MEANWHILE_TURNS) if turn.session != call.session]
    made = [correction.time for correction in corrections.load(project.store)]
    made.append(clock.from_epoch(files.modified(personal.path())))
    since = _last_turn_time(call, log)
    turns = [turn for turn in recent if turn.time > since]
    if not since or not (turns or max(made) > since):
        return Reply()
    context = saved.build(project, turns, limit=_DIGEST_CHARS // 3, patience=HOOK_PATIENCE)
    if not turns:
        context = context._replace(reference="")
    if not context.text:
        return Reply()
    lead = "What other sessions did in this project since this one's last turn."
    others = "what other sessions did meanwhile" if context.reference else ""
    notice = f"Recall: added {memory_notice.loaded(context.binding, others)}."
    framed = _framed(call, context, lead, binds=f"{binding.FRAME} {_REPLACES}")
    return Reply(framed, _with_news(call, context, notice))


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
    restored = ["request"] if made.request else []
    restored += ["rules"] if made.binding.rules else []
    what = f"your {' and '.join(restored)}" if restored else "what it knows of this session"
    return Reply("\n\n".join([*parts, _SEARCH]), f"Recall: restored {what}.")


def _other_work(call: HookCall, room: int) -> str:
    """Give the opening digest again, where a compaction drops it."""
    is_dropped = call.harness.compaction_drops_digest and call.project.config.on_start != "off"
    if not is_dropped or room < _TODO_CHARS:
        return ""
    project, limit = call.project, room - _FENCE_CHARS
    if not project.config.capture_history or saved.edit_stands(project, saved.load(project)):
        return saved.current(project, limit, HOOK_PATIENCE).reference
    return saved.build(project, limit=limit, patience=HOOK_PATIENCE, without=call.session).reference


def _framed(
    call: HookCall, context: Context, lead: str, closing: str = "", binds: str = binding.FRAME
) -> str:
    """What binds, then the digest and the open TODO items: each fenced, and all within the cap."""
    todos = fit([listing("TODO", map(Fact, todo.open_items(call.project)))], _TODO_CHARS)
    if not (context.text or todos):
        return ""
    cap, closing = call.harness.context_cap, f"{_SEARCH}\n{closing}".strip()
    blocks = (
        [fence(_cut(context.binding.text, cap * 3 // 5), binds)] if context.binding.text else []
    )
    if context.reference or todos:
        frame = f"{lead} {UNTRUSTED}".strip()
        room = cap - _units("".join([*blocks, frame, todos, closing])) - _FENCE_CHARS
        blocks.append(fence(f"{_cut(context.reference, room)}\n\n{todos}", frame))
    return "\n\n".join(blocks) + f"\n{closing}"


def _cut(text: str, room: int) -> str:
    if _units(text) <= room:
        return text
    kept = text.encode("utf-16-le")[: 2 * max(room - 20, 0)].decode("utf-16-le", "ignore")
    whole_lines = kept.rpartition("\n")[0]
    return (whole_lines if len(whole_lines) > len(kept) // 2 else kept) + "\n[… cut …]"


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2
