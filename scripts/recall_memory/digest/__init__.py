"""The handover note, made from the log."""
