"""Handing a file to the desktop's browser.

Python's `webbrowser` will not do: it may start a text browser and wait for it, and its children
keep our output open, which holds up a hook until the browser is closed.
"""

from __future__ import annotations

import os
import shutil
import subprocess  # nosec B404
import sys


def show(path: str) -> bool:
    """Returns at once, with whether there was a desktop to ask."""
    try:
        if sys.platform == "win32":
            if _is_remote():
                return False
            os.startfile(path)  # nosec B606
        elif opener := _opener():
            subprocess.Popen(  # nosec B603
                [opener, path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        else:
            return False
    except OSError:
        return False
    return True


def _opener() -> str | None:
    if sys.platform == "darwin":
        return None if _is_remote() else shutil.which("open")
    if os.environ.get("WSL_DISTRO_NAME") and (bridge := shutil.which("wslview")):
        return bridge
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return shutil.which("xdg-open") if has_display else None


def _is_remote() -> bool:
    return bool(os.environ.get("SSH_CONNECTION"))
