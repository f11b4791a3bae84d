"""Starts a sync that the session does not wait for, and that outlives it."""

import sys

from recall_memory.base import installation
from recall_memory.base.project import Project
from recall_memory.base.store import SYNC_LINK


def sync(project: Project) -> None:
    if not project.store.outside.exists(SYNC_LINK):
        return
    import subprocess  # nosec B404

    subprocess.Popen(  # nosec B603
        [sys.executable, "-E", "-S", installation.MAIN, "sync", "--cwd", project.worktree],
        cwd=installation.PACKAGE,  # On Windows, a folder that is in use cannot be deleted.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
