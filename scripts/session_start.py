"""The SessionStart hook. Failing here lets hooks.json try the next interpreter."""

import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("Recall needs Python 3.9 or later.")

from recall_memory.hooks import main

main("SessionStart")
