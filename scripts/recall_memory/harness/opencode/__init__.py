"""OpenCode, where a plugin in TypeScript reports events and hands over sessions."""

from recall_memory.harness.opencode import hooks, reader
from recall_memory.harness.opencode.export import NAME
from recall_memory.harness.protocol import Harness

HARNESS = Harness(
    NAME,
    reader,
    hooks,
    hooks.COMMAND_PREFIX,
    context_cap=10_000,  # It has no limit, but the text is sent with every request.
    has_installer=True,
    compaction_drops_digest=True,
    starts_after_prompt=True,
    announces_end=False,
    resume_command="opencode --session",
)
