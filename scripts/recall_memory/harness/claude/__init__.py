"""Claude Code, which installs the plugin by itself."""

from recall_memory.harness.claude import hooks, reader
from recall_memory.harness.protocol import Harness

HARNESS = Harness(reader.NAME, reader, hooks, hooks.COMMAND_PREFIX, context_cap=10_000)
