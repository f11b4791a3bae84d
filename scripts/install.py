"""`recall install`."""

from recall_memory.cli import launch

launch("install")
