"""Copilot: the plugin goes in through Copilot's own commands, for all of the user's projects."""

from __future__ import annotations

import os

from recall_memory.base import files
from recall_memory.base.project import Project
from recall_memory.harness import plugins
from recall_memory.harness.copilot import sessions
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Health, Json

HELP = "add the plugin to Copilot CLI"
MANIFEST = os.path.join(".github", "plugin", "plugin.json")
_REMOVE = ["plugin", "marketplace", "remove", "recall"]
_REINSTALL = "Run `recall install --copilot`."


def install(folder: str) -> list[str]:
    """Copilot refuses to add a marketplace twice, so an earlier one goes first."""
    steps = [
        *_removal(),
        ["plugin", "marketplace", "add", plugins.marketplace(sessions.NAME)],
        ["plugin", "install", plugins.PLUGIN],
    ]
    done = "Recall is installed in Copilot CLI, for all projects, from its next session on."
    return plugins.run(sessions.NAME, steps, folder) or [done]


def uninstall(folder: str) -> list[str]:
    if not _removal():
        return ["Recall is not installed in Copilot CLI. Nothing was changed."]
    if left_to_do := plugins.run(sessions.NAME, _removal(), folder):
        return left_to_do
    plugins.discard(sessions.NAME)
    return ["Recall is removed from Copilot CLI. Its memory of each project is kept."]


def health(project: Project) -> Health | None:
    if not _marketplace():
        return None
    if not _is_enabled():
        return Health("installed, but disabled", _REINSTALL)
    if _settings().get("disableAllHooks"):
        remedy = f"Remove disableAllHooks from {_settings_file()}."
        return Health("installed, but all hooks are off", remedy, is_broken=True)
    place = text_at(object_at(_marketplace(), "source"), "path")
    if place and not os.path.isfile(os.path.join(place, MANIFEST)):
        detail = f"installed from {place}, which is gone or too old for Copilot"
        return Health(detail, _REINSTALL, is_broken=True)
    return Health("installed", set_up_at=files.modified(_settings_file()))


def _removal() -> list[list[str]]:
    steps = [["plugin", "uninstall", plugins.PLUGIN]] if _is_enabled() else []
    return [*steps, _REMOVE] if _marketplace() else []


def _is_enabled() -> bool:
    return bool(object_at(_settings(), "enabledPlugins").get(plugins.PLUGIN))


def _marketplace() -> Json:
    return object_at(object_at(_settings(), "extraKnownMarketplaces"), "recall")


def _settings() -> Json:
    return plugins.settings(_settings_file())


def _settings_file() -> str:
    return os.path.join(sessions.home(), "settings.json")
