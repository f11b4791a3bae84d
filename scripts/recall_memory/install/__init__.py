"""Setting Recall up in the harnesses that do not take the plugin as Claude Code does."""
