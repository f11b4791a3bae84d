"""How a project is known in the user's state folder."""

import os

from recall_memory.base import user
from recall_memory.base.seal import fingerprint


def state_folder(root: str) -> str:
    """Return the folder for what must outlive the project's store. It holds no conversation."""
    return os.path.join(user.state_folder(), "projects", fingerprint(root))
