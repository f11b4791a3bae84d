"""The one exception that is meant for people."""


class RecallError(Exception):
    """Its message names the cause and the remedy, and holds no conversation text."""
