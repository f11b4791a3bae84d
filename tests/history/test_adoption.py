"""The same `.recall/` under a new home."""

import shutil

import pytest

from support.memory import binding, id_of
from support.world import World

RULE = "Never push to main."


@pytest.fixture(params=["same path", "another path"])
def moved(request, world, tmp_path):
    world.logged((f"{RULE} Always use npm for installs.", "Noted."))
    world.recall("memory", "drop", id_of(world, "Always use npm for installs."))
    world.recall("note", "Deploys go through staging.")
    if request.param == "same path":
        shutil.rmtree(world.home / ".local")
        return world
    moved = World(tmp_path.resolve())
    shutil.copytree(world.store, moved.store)
    return moved


def test_a_new_home_is_told_and_adopting_makes_the_rules_bind_again(moved):
    context, notice = moved.start()
    assert (binding(context), "/recall:adopt" in notice) == ("", True)
    assert "adopt" not in moved.start()[1]
    assert "recall adopt" in moved.recall("doctor", status=1)

    log = (moved.store / "history.md").read_bytes()
    preview = moved.recall("adopt")
    assert (RULE in preview, "staging" in preview, "npm" in preview) == (True, True, False)
    assert (moved.store / "history.md").read_bytes() == log

    assert "Adopted 1 turn and 2 corrections" in moved.recall("adopt", "--yes")
    bound = binding(moved.start()[0])
    assert (RULE in bound, "staging" in bound, "npm" in bound) == (True, True, False)
    assert "adopt" not in moved.recall("doctor")
    assert "nothing to adopt" in moved.recall("adopt")
    assert "Copied 1 turn" in moved.recall("share", "--author", "Dev")


def test_share_names_the_cause_and_an_agent_cannot_adopt(moved):
    assert "adopt" in moved.recall("share", "--author", "Dev")
    moved.env["CLAUDE_CODE_SESSION_ID"] = moved.logged(("Hello.", "Hello.")).session
    assert "agent's shell" in moved.recall("adopt", "--yes", status=1)


def test_a_log_that_git_brought_is_not_offered(moved):
    moved.init_git()
    moved.git("add", "--force", ".recall/history.md")
    assert "adopt" not in moved.start()[1]
    assert "git tracks" in moved.recall("adopt", "--yes", status=1)
    assert not binding(moved.start()[0])
