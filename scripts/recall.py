"""The `recall` command, for a checkout or a plugin folder."""

import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("Recall needs Python 3.9 or later.")

from recall_memory.cli import launch

launch()
