"""Answers questions about past work: which sessions there were, what got done, and why."""
