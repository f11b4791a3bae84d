"""What the user should hear at a start, because silence would mislead them."""

from functools import partial

from recall_memory import harness
from recall_memory.base import clock
from recall_memory.base.store import GREETED
from recall_memory.history import capture, trace
from recall_memory.history.exclusions import Exclusions
from recall_memory.hooks.call import HookCall

_CAPTURING_EVENTS = ("Stop", "SessionEnd", "PreCompact")


def at_start(call: HookCall) -> list[str]:
    checks = (_pause, _settings, _first_start, _failure)
    return [call.attempt(partial(check, call)) or "" for check in checks]


def _pause(call: HookCall) -> str:
    exclusions = Exclusions(call.project.store)
    if exclusions.paused_since:
        began = clock.age(exclusions.paused_since)
        return f"Recall was paused {began} and logs nothing; /recall:unpause ends the pause."
    if exclusions.reaches_ahead():
        return "Recall's `excluded` file keeps new turns out. See /recall:doctor."
    if exclusions.has_opted_out(call.session):
        return "Recall does not log this session; /recall:unpause --session changes that."
    return ""


def _settings(call: HookCall) -> str:
    config, origins, unknown = call.project.settings
    said = [f"Recall has no setting {key!r}, and ignores it." for key in unknown[:3]]
    if not config.redact and origins["redact"] == "project":
        said.append("This project's recall.config.json turns redaction off: secrets get logged.")
    return " ".join(said)


def _first_start(call: HookCall) -> str:
    """Said once, and again after git has replaced the log."""
    store = call.project.store
    if store.exists(GREETED) or not call.may_store():
        return ""
    store.write(GREETED, "")
    exposure = (
        "Recall's log is not ignored by git here, so your turns can end up in a commit. "
        "See /recall:doctor. "
    )
    return (exposure * store.is_seen_by_git() + _earlier_sessions(call)).strip()


def _earlier_sessions(call: HookCall) -> str:
    if not any(capture.unlogged(call.project, harness.sources_of(call.project, (call.harness,)))):
        return ""
    return "Recall: this project has earlier sessions, which /recall:import adds to its memory."


def _failure(call: HookCall) -> str:
    if call.failures:
        return f"Recall has trouble. {call.failures[0]} See /recall:doctor."
    failures = trace.unresolved(call.project.root, call.project.store)
    count = sum(failure["event"] in _CAPTURING_EVENTS for failure in failures)
    return f"Recall's capture has failed {count} times. See /recall:doctor." if count > 1 else ""
