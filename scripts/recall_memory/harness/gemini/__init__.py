"""Gemini CLI, which runs Recall as an extension."""

from recall_memory.harness.gemini import hooks, reader
from recall_memory.harness.gemini.chats import NAME
from recall_memory.harness.protocol import Harness

HARNESS = Harness(
    NAME,
    reader,
    hooks,
    hooks.COMMAND_PREFIX,
    context_cap=10_000,
    has_installer=True,
    compaction_drops_digest=True,
    lapse_after=reader.lapse_after,
    # It drops a start's context after /clear and /rewind. With -p it glues that to the prompt,
    # which then is no slash command any more, and is left out when the session is resumed.
    opens_with_prompt=True,
    resume_command="gemini --resume",
    marker_variable="GEMINI_CLI",
)
