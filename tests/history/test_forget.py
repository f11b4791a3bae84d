import json
import shutil
from unittest import mock

import pytest

from recall_memory.base import files
from recall_memory.cli import erasing
from recall_memory.history import forget
from recall_memory.history.selection import Criteria


@pytest.fixture
def private(world):
    """A session whose one turn has got into every kind of file."""
    session = world.session(start="2026-01-01T00:00:00Z").prompt("Always bill Zanzibar Ltd first.")
    world.hook("Stop", session.run("cat invoice", "Zanzibar owes 5").reply("Zanzibar is billed."))
    world.hook("PreCompact", session)
    world.hook("PostCompact", session, compact_summary="They bill an island firm.")
    world.hook("SessionEnd", session, reason="clear")
    (world.store / "history.md").rename(world.store / "history-1.md")
    world.hook("PreCompact", world.logged(("Write the wombat importer.", "Written.")))
    for command in (
        ["save"],
        ["search", "Zanzibar"],
        ["share", "--author=T"],
        ["view", "--no-open"],
    ):
        world.recall(*command)
    return session


def is_gone(world):
    stored = world.stored_bytes().lower()
    return b"zanzibar" not in stored and b"island" not in stored


@pytest.mark.parametrize("way", ["--session", "--ref", "--match", "--before"])
def test_forgotten_bytes_are_gone_and_stay_gone(world, private, way):
    ref = world.turns()[0].ref
    values = {"--session": private.session[:8], "--ref": ref, "--match": "ZANZIBAR  ltd"}
    said = world.recall("forget", way, values.get(way, "2026-02-01"), "--yes")
    assert "Erased 1 turn" in said
    assert "transcripts, git history" in said
    assert is_gone(world)
    assert "wombat" in (world.store / "context.md").read_text(encoding="utf-8")

    shutil.rmtree(world.store / ".local")
    world.recall("import")
    world.hook("PreCompact", private)
    world.hook("PostCompact", private, compact_summary="They bill an island firm.")
    world.hook("Stop", world.session().raw(private.path.read_bytes()))
    assert json.loads(world.recall("search", "--json", "Zanzibar")) == []
    assert is_gone(world)
    assert world.said() == ["Write the wombat importer.", "Written."]


def test_a_preview_changes_nothing(world, private):
    before = world.stored_bytes()
    said = world.recall("forget", "--match", "Zanzibar")
    assert "Always bill Zanzibar" in said
    assert "--yes" in said
    assert world.stored_bytes() == before


def test_text_that_only_a_tool_printed_is_found(world, private):
    world.recall("forget", "--match", "owes 5", "--yes")
    assert is_gone(world)


def test_text_outside_any_turn_is_removed_and_the_rest_stays(world, private):
    world.recall("note", "Zanzibar pays late")
    world.recall("note", "Deploy on Mondays")
    for name in ("history.md", "context.md"):
        with (world.store / name).open("a") as file:
            file.write("Ask Zanzibar.\nMy own remark.\n")
    world.recall("forget", "--match", "zanzibar", "--yes")
    assert is_gone(world)
    assert world.stored_bytes().count(b"My own remark.") == 2
    assert (world.store / "notes.md").read_text() == "- Deploy on Mondays\n"


def test_a_killed_forget_is_finished_at_the_next_start(world, private):
    real = files.replace
    plan = forget.plan(erasing.select(world.project, Criteria(text="Zanzibar")))

    def dying(path, chunks):
        if path.endswith("history-1.md"):
            raise KeyboardInterrupt
        real(path, chunks)

    with mock.patch.object(files, "replace", dying), pytest.raises(KeyboardInterrupt):
        erasing.erase(world.project, plan)
    assert "Zanzibar" not in world.recall("log")
    assert "interrupted" in world.recall("doctor", status=1)
    assert "Zanzibar" not in world.start()[0]
    assert is_gone(world)


@pytest.mark.parametrize("arguments", [[], ["--before", "yesterday"], ["--match", " "]])
def test_an_unclear_request_erases_nothing(world, arguments):
    world.logged(("One.", "1"))
    world.recall("forget", *arguments, "--yes", status=2 if " " in arguments else 1)
    assert world.said() == ["One.", "1"]


def test_copies_of_the_log_a_moved_clones_file_and_wrapped_notes_are_reached(world, private):
    for name in ("history.md.1", "history.md~", "history.md.orig"):
        shutil.copy(world.store / "history-1.md", world.store / name)
    (world.store / "notes.md").write_text("- Keep\n- We bill Zanzibar\n  Ltd late\n")
    world.root = world.root.rename(world.home / "moved")
    world.store = world.root / ".recall"
    world.recall("forget", "--match", "Zanzibar Ltd", "--yes")
    assert is_gone(world)
    assert (world.store / "notes.md").read_text() == "- Keep\n"


def test_files_from_a_pull_cannot_start_a_purge(world):
    world.logged(("Mine.", "Yes."))
    (world.store / "excluded").write_text("before 2099\n")
    (world.store / ".local/purge-pending").write_text("x\n{}")
    world.start()
    assert b"Mine." in (world.store / "history.md").read_bytes()
