"""A turn has ended."""

import time

from recall_memory.harness.protocol import Moment
from recall_memory.history import capture
from recall_memory.hooks.call import HookCall

_INDEXING_SECONDS = 1


def handle(call: HookCall) -> None:
    logged = capture.catch_up(call.project, call.source, call.event.unwritten, moment=Moment.STOP)
    call.outcome = f"logged {logged}"
    if not call.harness.announces_end and call.may_store():  # Each turn may be its last.
        from recall_memory.hooks import end

        end.tidy(call.project)
        _index(call)


def _index(call: HookCall) -> None:
    """Index the session while its harness runs, since asking for it later takes seconds."""
    from recall_memory.search import storage
    from recall_memory.search.refresh import Effort

    if storage.is_stored(call.project):
        effort = Effort(deadline=time.monotonic() + _INDEXING_SECONDS, session=call.session)
        storage.Storage(call.project).use(effort, lambda index: None)
