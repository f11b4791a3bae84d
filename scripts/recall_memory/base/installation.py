"""Where this copy of Recall lies: in a checkout or a plugin folder, or installed by pip."""

import os
import shlex
import sys

from recall_memory.base import files

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
MAIN = os.path.join(PACKAGE, "__main__.py")
_BUNDLED = os.path.join(PACKAGE, "plugin")  # A wheel's copy of the manifests and templates.


def version_on_disk() -> str:
    """Return a mark that changes when this copy is removed, or replaced by an update."""
    return files.version(os.path.join(PACKAGE, "__init__.py"))


def is_wheel() -> bool:
    return os.path.isdir(_BUNDLED)


def plugin_folder() -> str:
    return _BUNDLED if is_wheel() else os.path.dirname(os.path.dirname(PACKAGE))


def command_line(*arguments: str) -> str:
    """Return a command that runs Recall in a shell whose PATH may have no `recall`."""
    script = MAIN if is_wheel() else os.path.join(os.path.dirname(PACKAGE), "recall.py")
    return shlex.join(word.replace(os.sep, "/") for word in (sys.executable, script, *arguments))
