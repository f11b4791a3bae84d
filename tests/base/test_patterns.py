import pytest

from recall_memory.base import patterns


def test_the_first_match_in_each_text_is_found():
    with patterns.matcher(r"^é\d+") as first_matches:
        assert first_matches(["\ud800\né12 é3", "none"]) == [(2, 5), None]
        assert first_matches([]) == []


def test_a_runaway_pattern_is_given_up(monkeypatch):
    monkeypatch.setattr(patterns, "PATIENCE_SECONDS", 0.1)
    with patterns.matcher(r"(\w+\s?)+:") as first_matches, pytest.raises(TimeoutError):
        first_matches(["a sentence of quite ordinary length that has no colon in it at all"])
