"""The user's own folders, which lie outside every project."""

import os

from recall_memory.base.errors import RecallError

# Stands in for a home folder that cannot be found. Nothing can be read or made below it.
_NOWHERE = os.path.abspath(os.devnull)


def home(*parts: str) -> str:
    """Return a path in the home folder. Lacking one, it never falls into the working folder."""
    folder = os.path.expanduser("~")
    return os.path.join(folder if os.path.isabs(folder) else _NOWHERE, *parts)


def state_folder() -> str:
    return _xdg_folder("XDG_STATE_HOME", ".local", "state")


def config_folder() -> str:
    return _xdg_folder("XDG_CONFIG_HOME", ".config")


def create(folder: str) -> None:
    """Make one of the user's folders, or a folder in one, private to the user."""
    if folder.startswith(_NOWHERE):
        raise RecallError(
            "This user has no home folder. Set HOME, or XDG_STATE_HOME and XDG_CONFIG_HOME."
        )
    parent = os.path.dirname(folder)
    if parent != folder and not os.path.exists(parent):
        create(parent)  # makedirs would leave it open to other users.
    os.makedirs(folder, mode=0o700, exist_ok=True)


def _xdg_folder(variable: str, *default: str) -> str:
    base = os.environ.get(variable, "")
    return os.path.join(base if os.path.isabs(base) else home(*default), "recall")
