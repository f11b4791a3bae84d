"""What the user should hear at a start, because silence would mislead them."""

from contextlib import suppress
from functools import partial

from recall_memory import harness
from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.store import GREETED, PAGE
from recall_memory.harness.protocol import Moment
from recall_memory.history import adoption, backlog, ledger, loss, trace
from recall_memory.history.corrections import CORRECTIONS
from recall_memory.history.exclusions import Exclusions
from recall_memory.hooks.call import HookCall

_CAPTURING_EVENTS = (Moment.STOP, Moment.END, Moment.PRE_COMPACT)
_IMPORT = "Recall: this project has earlier sessions, which /recall:import adds to its memory."
_LOGGING = (
    "Recall has started logging this project's sessions to {folder}/, on this machine only. "
    "/recall:pause stops it, and <private>…</private> keeps part of a prompt out."
)
_TOLD_OF_LOGGING = "told-of-logging"
_OWED_WORD_OF_LOGGING = "owed-word-of-logging"
_NO_CORRECTIONS = (
    "{file} is gone, with what you had pinned, kept, dropped or added. "
    "Only a copy of it can bring that back; /recall:memory shows what is in force now."
)
_OTHER_HOME = (
    "Recall's log has turns from another home or machine, and their rules do not bind here. "
    "If they are yours, /recall:adopt shows what would."
)
_TOLD_OF_HOMES = "told-of-homes"
_EXPOSED = (
    "Recall's log is not ignored by git here, so your turns can end up in a commit. "
    "See /recall:doctor."
)


def at_start(call: HookCall) -> list[str]:
    return [call.attempt(partial(notice, call)) or "" for notice in _NOTICES]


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
    notices = [f"Recall has no setting {key!r}, and ignores it." for key in unknown[:3]]
    if not config.redact and origins["redact"] == "project":
        notices.append("This project's recall.config.json turns redaction off: secrets get logged.")
    return " ".join(notices)


def _logging_began(call: HookCall) -> str:
    """Speak at a new project's first start, or at the first one after it that a person sees."""
    store = call.project.store
    if store.outside.exists(_TOLD_OF_LOGGING) or not call.may_store():
        return ""
    is_new = not store.exists(GREETED) or store.outside.exists(_OWED_WORD_OF_LOGGING)
    with suppress(OSError, RecallError):  # `GREETED` will have to do.
        is_owed = is_new and not _is_seen(call)
        store.outside.write(_OWED_WORD_OF_LOGGING if is_owed else _TOLD_OF_LOGGING, "")
    return _LOGGING.format(folder=store.output_dir) if is_new and _is_seen(call) else ""


def _loss(call: HookCall) -> str:
    store = call.project.store
    if not call.project.config.capture_history:
        return ""
    lost = loss.unreported(store, will_be_seen=_is_seen(call))
    if not lost:
        return ""
    return f"Recall's log has lost {loss.describe(lost)}. {loss.remedy(store, '/recall:import')}"


def _lost_corrections(call: HookCall) -> str:
    store = call.project.store
    if not store.outside.exists(ledger.HAS_CORRECTIONS) or store.exists(CORRECTIONS):
        return ""
    if _is_seen(call):
        with suppress(OSError):  # Then it is said again.
            store.outside.remove(ledger.HAS_CORRECTIONS)
    return _NO_CORRECTIONS.format(file=f"{store.output_dir}/{CORRECTIONS}")


def _other_home(call: HookCall) -> str:
    """Speak once of each home. The doctor goes on saying it."""
    store = call.project.store
    others = adoption.glance(store)
    if not others or others <= set(store.outside.read(_TOLD_OF_HOMES).split()):
        return ""
    if _is_seen(call):
        with suppress(OSError, RecallError):  # Then it is said again.
            store.outside.append_line(_TOLD_OF_HOMES, " ".join(others))
    return _OTHER_HOME


def _is_seen(call: HookCall) -> bool:
    """Tell whether a person is shown this start's notices."""
    return not call.event.is_headless and call.event.cause != "reopen"


def _stale_page(call: HookCall) -> str:
    """With no log there is to be no page. A worktree's settings are its own, though."""
    project = call.project
    is_off = not project.config.capture_history and project.worktree == project.root
    if not is_off or not project.store.exists(PAGE):
        return ""
    project.store.remove(PAGE)
    return "Recall deleted view.html, since capture_history is false. The earlier log is kept."


def _first_start(call: HookCall) -> str:
    """Speak once, and again after git has replaced the log."""
    store = call.project.store
    if store.exists(GREETED) or not call.may_store():
        return ""
    store.write(GREETED, "")
    notices = []
    if store.is_seen_by_git():
        notices.append(_EXPOSED)
    sources = harness.sources_of(call.project, [call.harness.name])
    if any(backlog.unlogged(call.project, sources)) and not loss.missing(store):
        notices.append(_IMPORT)
    return " ".join(notices)


def _failure(call: HookCall) -> str:
    if call.event.unknown_transcript:
        return "Recall cannot read this agent's transcripts, and logs nothing. See /recall:doctor."
    if call.failures:
        return f"Recall has trouble. {call.failures[0]} See /recall:doctor."
    failures = trace.unresolved(call.project.root, call.project.store)
    count = sum(failure["event"] in _CAPTURING_EVENTS for failure in failures)
    return f"Recall's capture has failed {count} times. See /recall:doctor." if count > 1 else ""


# Each returns a sentence or two, or "". `_failure` comes last, to tell of the others' failures.
_NOTICES = [
    _pause,
    _settings,
    _stale_page,
    _logging_began,
    _loss,
    _lost_corrections,
    _other_home,
    _first_start,
    _failure,
]
