"""`recall install`."""

import sys

from recall_memory.cli import main

sys.exit(main(["install", *sys.argv[1:]]))
