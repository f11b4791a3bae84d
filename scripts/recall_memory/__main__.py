"""Recall run by its path, which works however it was installed and needs no `python -m`."""

import os
import re
import sys

if __name__ == "__main__":
    # This folder's modules must not pass for top-level ones, as `mcp` or `config` would.
    package = os.path.dirname(os.path.realpath(__file__))
    others = [entry for entry in sys.path if os.path.realpath(entry) != package]
    sys.path[:] = [os.path.dirname(package), *others]

    if re.fullmatch(r"--\w+-hook", " ".join(sys.argv[1:])):  # An installed plugin's call.
        from recall_memory.hooks import main

        main("Stop")
    else:
        from recall_memory.cli import launch

        launch()
