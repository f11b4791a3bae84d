from unittest import mock

import pytest

from recall_memory.briefing import in_hand, saved
from support.quick import QuickWorld


@pytest.fixture
def ended(home):
    world = QuickWorld(home)
    session = world.logged(
        ("Write the wombat importer.", "The importer now reads the whole feed."),
        ("Add a quokka filter.", "The filter now drops empty rows. Next, add a test for it."),
    )
    world.hook("SessionEnd", session)
    return world


def test_a_start_after_an_end_reads_no_turns_and_says_the_same(ended):
    fresh = saved.build(ended.project).text
    with mock.patch.object(in_hand, "read", side_effect=AssertionError):
        assert saved.current(ended.project).text == fresh
    assert "quokka" in fresh


def test_what_happens_after_the_end_is_not_missed(ended):
    ended.logged(("Write the numbat exporter.", "The exporter now writes CSV."))
    assert saved.current(ended.project).text == saved.build(ended.project).text
    assert "numbat" in ended.start()[0]


def test_words_that_are_edited_out_of_the_log_do_not_linger(ended):
    log = ended.store / "history.md"
    log.write_bytes(log.read_bytes().replace(b"quokka", b"row"))
    assert "quokka" not in ended.start()[0]
    assert b"quokka" not in ended.stored_bytes()
