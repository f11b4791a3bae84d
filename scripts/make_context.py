"""`recall save`."""

import sys

from recall_memory.cli import main

sys.exit(main(["save", *sys.argv[1:]]))
