"""Codex, which finds a manifest and hooks of its own in the plugin."""

from recall_memory.harness.codex import hooks, reader
from recall_memory.harness.codex.conversation import NAME
from recall_memory.harness.protocol import Harness

HARNESS = Harness(
    NAME,
    reader,
    hooks,
    hooks.COMMAND_PREFIX,
    context_cap=10_000,  # hooks.json asks for 32,000 bytes, and a unit takes up to three.
    has_installer=True,
    compaction_drops_digest=True,
    resume_command="codex resume",
    session_variable="CODEX_THREAD_ID",
)
