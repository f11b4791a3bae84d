"""Claude Code, which installs the plugin by itself."""

from recall_memory.harness.claude import hooks, reader
from recall_memory.harness.protocol import Harness

HARNESS = Harness(
    reader.NAME,
    reader,
    hooks,
    hooks.COMMAND_PREFIX,
    context_cap=10_000,
    resume_command="claude --resume",
    session_variable="CLAUDE_CODE_SESSION_ID",
    folder_variable="CLAUDE_PROJECT_DIR",
)
