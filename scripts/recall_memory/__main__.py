"""Recall run by its path, which works however it was installed and needs no `python -m`."""

import os
import sys

if __name__ == "__main__":
    # This folder's modules must not pass for top-level ones, as `mcp` or `config` would.
    package = os.path.dirname(os.path.realpath(__file__))
    others = [entry for entry in sys.path if os.path.realpath(entry) != package]
    sys.path[:] = [os.path.dirname(package), *others]

    if sys.argv[1:] == ["--opencode-hook"]:
        from recall_memory.hooks import opencode

        opencode.main()
    else:
        from recall_memory.cli import launch

        launch()
