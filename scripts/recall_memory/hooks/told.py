"""What Recall has told one agent since its context began, so that nothing is said twice."""

from recall_memory.base import files
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import session_folder
from recall_memory.hooks.call import HookCall

_EMPTYING = ("compact", "clear")
_MOST_BYTES = 100_000


def begin(call: HookCall, opening: str) -> None:
    """Note a start's text. After a compaction, what was said before may be said again."""
    store, name = call.project.store, _name(call)
    if call.event.cause in _EMPTYING:
        store.remove(name)
    if opening and call.project.config.reminders and call.may_store():
        from recall_memory.briefing.binding import without_personal

        # Personal rules and TODO items come from outside the project, and are not copied into it.
        sections = without_personal(opening).split("## ")
        kept = "## ".join(section for section in sections if not section.startswith("TODO\n"))
        store.prepare()
        store.append_line(name, kept, _MOST_BYTES)


def so_far(call: HookCall) -> str:
    return call.project.store.read(_name(call))


def claim(call: HookCall, line: str) -> bool:
    """Note a line that is about to be said, unless a hook running beside this one already has."""
    store, name = call.project.store, _name(call)
    with files.locked(store.path(f"{name}.lock", create=True), 1):
        if line in store.read(name):
            return False
        store.append_line(name, line, _MOST_BYTES)
    return True


def _name(call: HookCall) -> str:
    agent = f"-{fingerprint(call.event.agent)}" if call.event.agent else ""
    return f"{session_folder(call.session)}/told{agent}"
