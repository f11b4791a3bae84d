"""Tells since when each harness has been set to run Recall's hooks in a project."""

import os
from contextlib import suppress

from recall_memory import harness
from recall_memory.base import files, jsonc
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import SMALL_FILE
from recall_memory.harness.jsonl import object_at


def set_up_since(name: str, project: Project) -> float:
    """Return when the file that turns Recall on last changed, or 0 if none does."""
    if name == harness.DEFAULT.name:
        return _enabled_since(harness.reader(name).home(), project)
    installer = harness.installers().get(name)
    health = installer.health(project) if installer else None
    return health.set_up_at if health else 0


def _enabled_since(home: str, project: Project) -> float:
    """Claude Code installs plugins itself. The nearest settings file that names ours decides."""
    local = os.path.join(project.worktree, ".claude")
    for folder, file in ((local, "settings.local"), (local, "settings"), (home, "settings")):
        path = os.path.join(folder, f"{file}.json")
        with suppress(OSError, ValueError, RecursionError, RecallError):
            settings = jsonc.loads(files.read_text(path, SMALL_FILE, follow=True))
            plugins = object_at(settings, "enabledPlugins") if isinstance(settings, dict) else {}
            for plugin, is_on in plugins.items():
                if plugin.startswith("recall@"):
                    return files.modified(path) if is_on else 0
    return 0
