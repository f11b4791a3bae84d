"""Who is running a command: the user, or an agent through its shell."""

from recall_memory import harness
from recall_memory.base.project import Project
from recall_memory.cli.console import Console
from recall_memory.history.capture import watched_sources


def is_agent(project: Project, out: Console) -> bool:
    """Tell whether one of this project's sessions started the command, other than by a hook."""
    session = harness.running_session()
    if out.session or not session:
        return False
    return any(source.session == session for source in watched_sources(project))
