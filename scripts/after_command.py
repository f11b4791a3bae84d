"""Claude Code's hook after a command that exited with 0. It loads Recall only for a failure.

The agent waits for this after every command, and loading Recall takes as long as Python's start.
"""

import json
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("Recall needs Python 3.9 or later.")

from recall_memory.language.verdict import hidden_failure

stdin = sys.stdin.buffer.read()
try:
    call = json.loads(stdin)
    output = "\n".join(call["tool_response"].get(name, "") for name in ("stdout", "stderr"))
    has_passed = not hidden_failure(call["tool_input"]["command"], output)
except (ValueError, LookupError, TypeError, AttributeError):
    has_passed = False  # The full hook reads other agents' payloads, and reports a broken one.

if not has_passed:
    from recall_memory.hooks import main

    main("PostToolUse", stdin)
