import json
import shutil

import pytest

from support.world import ROOT

NEWER = "<!-- recall-format 2 -->\n# Recall history\n\nSomething else entirely.\n"


@pytest.mark.parametrize("stored", sorted((ROOT / "tests/fixtures/formats").iterdir()), ids=str)
def test_what_a_release_stored_opens_whole(world, stored):
    """The folders under fixtures/formats are never edited."""
    shutil.copytree(stored / "store", world.store)
    expected = json.loads((stored / "turns.json").read_text(encoding="utf-8"))
    turns = json.loads(world.recall("log", "--json", "--limit", 99))
    assert [{key: turn[key] for key in expected[0]} for turn in turns] == expected
    assert "Deploys go through staging" in world.start()[0]
    assert json.loads(world.recall("search", "--json", "quokka"))[0]["author"] == "Teammate"
    world.hook("Stop", world.session("opted-out").turn("Left out."))
    world.logged(("New.", "Yes."))
    assert len(world.turns()) == len(expected) + 1
    backup = next(stored.rglob("*.gz"))
    world.recall("save", "--transcript", backup)
    assert "wombat" in (world.store / "context.md").read_text(encoding="utf-8")


def test_a_log_from_a_newer_version_is_left_untouched(world):
    world.store.mkdir()
    (world.store / "history.md").write_text(NEWER)
    world.logged(("One.", "1"))
    assert "newer Recall" in world.start()[1]
    assert "newer Recall" in world.recall("forget", "--match", "else", "--yes", status=1)
    assert (world.store / "history.md").read_text() == NEWER


def test_a_teammates_newer_file_costs_only_itself(world):
    (world.store / "team").mkdir(parents=True)
    (world.store / "team/other.md").write_text(NEWER)
    world.logged(("One.", "1"))
    assert world.said() == ["One.", "1"]
    assert "newer Recall" in world.recall("doctor", status=1)
