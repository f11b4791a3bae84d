"""The ground that every layer stands on: turns, settings, files, git, seals and redaction."""
