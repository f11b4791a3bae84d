"""`recall save`."""

from recall_memory.cli import launch

launch("save")
