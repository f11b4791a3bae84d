"""Setup. Nothing depends on its having run."""

import os

from recall_memory.hooks.call import HookCall
from recall_memory.recovery import todo
from recall_memory.store import SESSIONS


def handle(call: HookCall) -> None:
    store = call.project.store
    if not call.project.config.capture_history:
        return
    store.prepare()
    os.makedirs(store.path(SESSIONS), mode=0o700, exist_ok=True)
    if todo.TODO.lower() not in map(str.lower, store.names()):
        store.write(todo.TODO, todo.TEMPLATE)
