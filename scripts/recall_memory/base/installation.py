"""Where this copy of Recall lies: in a checkout or a plugin folder, or installed by pip."""

import os
import re
import sys

from recall_memory.base import files

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
MAIN = os.path.join(PACKAGE, "__main__.py")
_BUNDLED = os.path.join(PACKAGE, "plugin")  # A wheel's copy of the manifests and templates.


def version_on_disk() -> str:
    """Return a mark that changes when this copy is removed, or replaced by an update."""
    return files.version(os.path.join(PACKAGE, "__init__.py"))


def code_version(*packages: str) -> str:
    """Return a mark that changes with any file of these packages."""
    versions = []
    for package in packages:
        with os.scandir(os.path.join(PACKAGE, package)) as entries:
            versions += [files.version(entry.path) for entry in entries if entry.is_file()]
    return " ".join(sorted(versions))


def is_wheel() -> bool:
    return os.path.isdir(_BUNDLED)


def plugin_folder() -> str:
    return _BUNDLED if is_wheel() else os.path.dirname(os.path.dirname(PACKAGE))


def command_line(*arguments: str) -> str:
    """Return a command that runs Recall in a shell whose PATH may have no `recall`."""
    script = MAIN if is_wheel() else os.path.join(os.path.dirname(PACKAGE), "recall.py")
    words = (sys.executable, script, *arguments)
    return " ".join(_quoted(word.replace(os.sep, "/")) for word in words)


def _quoted(word: str) -> str:
    """Quote a path for both sh and PowerShell, as in C:/'Program Files/python.exe'.

    PowerShell takes a word that begins with a quote for a string, and would not run it. It also
    takes a curly quote for a straight one.
    """
    if re.fullmatch(r"[\w./:-]+", word, re.ASCII):
        return word
    root = word[: word.find("/") + 1] if re.match(r"(\w:)?/", word) else ""
    rest = re.sub("['‘’‚‛]", lambda quote: f"'\"{quote[0]}\"'", word.removeprefix(root))
    return f"{root}'{rest}'"
