"""Gemini: an extension that holds a copy of Recall, for all of the user's projects.

Gemini reads `hooks/hooks.json` and no other file, and in the repository that is Claude Code's.
"""

from __future__ import annotations

import json
import os
import shutil
import tempfile

from recall_memory import __version__
from recall_memory.base import files, installation
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.harness import plugins
from recall_memory.harness.gemini import chats
from recall_memory.harness.jsonl import all_text, object_at, text_at
from recall_memory.harness.protocol import Health

HELP = "add the extension to Gemini CLI"
_MANIFEST = "gemini-extension.json"
_PARTS = ("hooks/hooks.json", "scripts/capture.py", "scripts/recall_memory/__init__.py")
_REINSTALL = "Run `recall install --gemini`."


def install(folder: str) -> list[str]:
    """Build it aside, so that a failure leaves the earlier one working."""
    _require_ours()
    template = os.path.join(installation.plugin_folder(), "integrations", chats.NAME)
    if not os.path.isdir(template):
        raise RecallError("This copy of Recall cannot install itself. Run the one it came from.")
    os.makedirs(os.path.dirname(_extension()), exist_ok=True)
    with tempfile.TemporaryDirectory(dir=chats.home()) as aside:
        draft = shutil.copytree(template, os.path.join(aside, "new"))
        plugins.copy_scripts(draft)
        manifest = {**plugins.settings(os.path.join(draft, _MANIFEST)), "version": __version__}
        files.replace(os.path.join(draft, _MANIFEST), [json.dumps(manifest, indent=2).encode()])
        if os.path.isdir(_extension()):
            os.rename(_extension(), os.path.join(aside, "old"))
        os.rename(draft, _extension())
    return [
        "Recall is installed in Gemini CLI, for all projects, from its next session on.",
        f"{_extension()} holds a copy, so run this again after updating Recall.",
    ]


def uninstall(folder: str) -> list[str]:
    if not os.path.lexists(_extension()):
        return ["Recall is not installed in Gemini CLI. Nothing was changed."]
    _require_ours()
    shutil.rmtree(_extension())
    return ["Recall is removed from Gemini CLI. Its memory of each project is kept."]


def health(project: Project) -> Health | None:
    if not _is_ours():
        return None
    if not all(os.path.isfile(os.path.join(_extension(), part)) for part in _PARTS):
        return Health("installed, but files of the extension are missing", _REINSTALL, True)
    if _is_disabled_in(project.root):
        return Health("installed, but disabled here", "Run `gemini extensions enable recall`.")
    if path := _where_hooks_are_off(project.root):
        remedy = f"Remove hooksConfig.enabled from {path}."
        return Health("installed, but all hooks are off", remedy, is_broken=True)
    manifest = os.path.join(_extension(), _MANIFEST)
    version, since = text_at(plugins.settings(manifest), "version"), files.modified(manifest)
    if version != __version__:
        return Health(f"installed, but as version {version}", _REINSTALL, set_up_at=since)
    return Health("installed", set_up_at=since)


def _extension() -> str:
    return os.path.join(chats.home(), "extensions", "recall")


def _is_ours() -> bool:
    server = object_at(plugins.settings(os.path.join(_extension(), _MANIFEST)), "mcpServers")
    return "/scripts/recall.py" in all_text(server) and not os.path.islink(_extension())


def _require_ours() -> None:
    if os.path.lexists(_extension()) and not _is_ours():
        raise RecallError(f"{_extension()} was not made by Recall. Move it away, and try again.")


def _is_disabled_in(folder: str) -> bool:
    """Each rule is a folder, with `!` before it to disable and `*` after it for those below."""
    choices = plugins.settings(
        os.path.join(chats.home(), "extensions", "extension-enablement.json")
    )
    here, is_disabled = f"/{folder.replace(os.sep, '/').strip('/')}/", False
    for rule in all_text(object_at(choices, "recall").get("overrides")).split("\n"):
        place = rule.removeprefix("!")
        if here == place or (place.endswith("*") and here.startswith(place[:-1])):
            is_disabled = rule.startswith("!")
    return is_disabled


def _where_hooks_are_off(root: str) -> str:
    """The project's settings outrank the user's."""
    for folder in (os.path.join(root, ".gemini"), chats.home()):
        path = os.path.join(folder, "settings.json")
        enabled = object_at(plugins.settings(path), "hooksConfig").get("enabled")
        if enabled is not None:
            return "" if enabled else path
    return ""
