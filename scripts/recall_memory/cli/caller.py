"""Who is running a command: the user, or an agent through its shell."""

from recall_memory import harness
from recall_memory.base.project import Project
from recall_memory.cli.console import Console
from recall_memory.history.watchlist import watched_sources


def is_agent(project: Project, out: Console) -> bool:
    """Tell whether one of this project's sessions started the command, other than by a hook."""
    return not out.session and any(map(harness.has_started_us, watched_sources(project)))
