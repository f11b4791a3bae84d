"""GitHub Copilot CLI, which finds a manifest of its own in the plugin."""

from recall_memory.harness.copilot import hooks, reader
from recall_memory.harness.copilot.sessions import NAME
from recall_memory.harness.protocol import Harness

HARNESS = Harness(
    NAME,
    reader,
    hooks,
    hooks.COMMAND_PREFIX,
    context_cap=9000,  # After a tool call it passes on 10,000, and a reminder may follow.
    has_installer=True,
    compaction_drops_digest=True,
    lapse_after=reader.lapse_after,
    starts_after_prompt=True,  # It does not wait for the start's hook to record the first prompt.
    resume_command="copilot --resume",
    session_variable="COPILOT_AGENT_SESSION_ID",
)
