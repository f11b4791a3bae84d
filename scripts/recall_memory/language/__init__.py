"""Sentences, terms and shell commands, as memory and search both read them."""
