"""What to do next in a project whose log is empty."""

from recall_memory import harness
from recall_memory.base.project import Project
from recall_memory.cli.console import Console
from recall_memory.history import backlog
from recall_memory.history.exclusions import Exclusions


def advice(project: Project, out: Console) -> str:
    """Point to `import` only if it has something to take in."""
    if Exclusions(project.store).paused_since:
        return f"Capture is paused, until {out.command('unpause')}."
    if any(backlog.unlogged(project, list(harness.sources_of(project)))):
        return f"{out.command('import')} takes in earlier sessions."
    return (
        "There is no earlier session to import. Work with your agent in this folder, and each "
        f"turn is logged; if not, {out.command('doctor')} says why."
    )
