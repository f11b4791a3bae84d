"""Most hooks. Failing here lets hooks.json try the next interpreter."""

import gc
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("Recall needs Python 3.9 or later.")

gc.disable()  # The process is short, and makes no cycles worth looking for.

from recall_memory.hooks import main  # noqa: E402

main("Stop")
