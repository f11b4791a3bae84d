"""Setup. Nothing depends on its having run."""

import os

from recall_memory.base.store import SESSIONS
from recall_memory.briefing import todo
from recall_memory.hooks.call import HookCall


def handle(call: HookCall) -> None:
    store = call.project.store
    if not call.project.config.capture_history:
        return
    store.prepare()
    os.makedirs(store.path(SESSIONS), mode=0o700, exist_ok=True)
    if todo.TODO.lower() not in map(str.lower, store.names()):
        store.write(todo.TODO, todo.TEMPLATE)
