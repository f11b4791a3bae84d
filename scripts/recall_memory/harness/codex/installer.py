"""Codex: the plugin goes in through Codex's own commands, for all of the user's projects."""

from __future__ import annotations

import os

from recall_memory.base import files
from recall_memory.base.project import Project
from recall_memory.base.store import SMALL_FILE
from recall_memory.harness import plugins
from recall_memory.harness.codex import rollouts
from recall_memory.harness.codex.conversation import NAME
from recall_memory.harness.plugins import PLUGIN
from recall_memory.harness.protocol import Health

HELP = "add the plugin to Codex"
_INSTALLED = f'[plugins."{PLUGIN}"]'
TRUST = (
    "Start Codex, type /hooks and trust Recall's hooks. Codex skips them silently until then, "
    "and again after each update."
)


def install(folder: str) -> list[str]:
    steps = [["plugin", "marketplace", "add", plugins.marketplace(NAME)], ["plugin", "add", PLUGIN]]
    done = "Recall is installed in Codex, for all projects. One step is left:"
    return [*(plugins.run(NAME, steps, folder) or [done]), TRUST]


def uninstall(folder: str) -> list[str]:
    steps = [["plugin", "remove", PLUGIN], ["plugin", "marketplace", "remove", "recall"]]
    if _INSTALLED not in _config():
        return ["Recall is not installed in Codex. Nothing was changed."]
    if left_to_do := plugins.run(NAME, steps, folder):
        return left_to_do
    plugins.discard(NAME)
    return ["Recall is removed from Codex. Its memory of each project is kept."]


def health(project: Project) -> Health | None:
    """Only Codex can tell whether an update has revoked the user's trust in the hooks."""
    if _INSTALLED not in _config():
        return None
    if f'[hooks.state."{PLUGIN}:' not in _config():
        return Health("installed, but its hooks are not trusted", TRUST, is_broken=True)
    detail = "installed; if turns go unlogged after an update, trust it again in /hooks"
    return Health(detail, set_up_at=files.modified(_config_file()))


def _config() -> str:
    return files.read_text(_config_file(), SMALL_FILE, follow=True)


def _config_file() -> str:
    return os.path.join(rollouts.home(), "config.toml")
