"""Writing the page into the store."""

from recall_memory.base import config, files
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import LOCAL, Store
from recall_memory.base.store import PAGE as PAGE
from recall_memory.view import content, document


def write(project: Project, prefix: str = "recall ") -> content.Json:
    """Returns what the page holds. With nothing to show there is no page, and that is {}.

    `prefix` is what the commands that the page offers start with.
    """
    if not project.config.capture_history:
        raise RecallError(
            "No page was written: it would be a copy of your conversations on disk, and "
            f"capture_history is false. Turn that on, in {config.FILE_NAME} or your own "
            "settings, to have one."
        )
    store = project.store
    before = _versions(store)
    if not before:
        return {}
    # A long log takes seconds, for which hooks should not wait at the lock.
    shown = content.gather(project)
    with store.lock():
        if _versions(store) != before:  # `forget` may have come between.
            shown = content.gather(project)
        if not any(shown[part] for part in ("turns", "digest", "memory", "problems")):
            store.remove(PAGE)
            return {}
        store.write(PAGE, document.render({**shown, "prefix": prefix}))
    return shown


def _versions(store: Store) -> list[str]:
    return [files.version(store.path(name)) for name in store.names() if name != LOCAL]
