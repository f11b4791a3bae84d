"""The facts that can be had without ranking. Each function gives the most important first."""

from recall_memory.digest.commands import open_failures
from recall_memory.digest.decisions import decisions
from recall_memory.digest.fact import Fact
from recall_memory.digest.paths import files_in_hand
from recall_memory.digest.requests import latest_request
from recall_memory.digest.rules import standing_rules
from recall_memory.digest.tasks import open_tasks

__all__ = [
    "Fact",
    "decisions",
    "files_in_hand",
    "latest_request",
    "open_failures",
    "open_tasks",
    "standing_rules",
]
