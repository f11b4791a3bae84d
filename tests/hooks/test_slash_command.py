import pytest

from recall_memory.hooks.slash_command import ANSWERED_HERE
from support.world import ROOT


def typed(world, session, line):
    name, _, arguments = line.lstrip("/").partition(" ")
    return world.hook("UserPromptExpansion", session, command_name=name, command_args=arguments)


def test_every_command_file_but_search_and_review_is_answered_without_the_model():
    assert {path.stem for path in (ROOT / "commands").iterdir()} == {
        *ANSWERED_HERE,
        "search",
        "review",
    }


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("/recall:save", "summarizer path: python"),
        ("/recall:show", "wombat"),
        ("/recall:log", "> Write the wombat importer."),
        ("/recall:pause", "/recall:unpause"),
        ("/recall:pause --session", "Nothing of that session is kept"),
        ("/recall:unpause", "was not paused"),
        ("/recall:import", "from 1 session"),
        ("/recall:forget --match the wombat", "would erase 1 turn"),
        ('/recall:forget --match "the wombat" --yes', "Erased 1 turn"),
        ("/recall:forget --match don't", "Nothing matches"),
        ("/recall:forget --bogus", "/recall:forget --help"),
        ("/recall:share --author T", "Copied 1 turn"),
        ("/recall:view --no-open", "view.html"),
        ("/recall:doctor", "1 turn in 1 session"),
    ],
)
def test_a_command_is_answered_in_the_hook(world, line, expected):
    answer = typed(world, world.session().turn("Write the wombat importer."), line)
    assert answer["decision"] == "block"
    assert expected in answer["reason"]


@pytest.mark.parametrize("line", ["/recall:search x", "/other:save", "/save", "/recall:mcp"])
def test_other_commands_go_on_to_the_model(world, line):
    assert typed(world, world.session(), line) == {}


def test_arguments_stay_text(world):
    text = '--cwd ../ don\'t "quote" $(touch ran) `touch ran` C:\\dir'
    typed(world, world.session(), f"/recall:note {text}")
    assert (world.store / "notes.md").read_text() == f"- {text}\n"
    assert text in world.start()[0]


def test_doctor_answers_when_the_config_is_broken(world):
    (world.root / "recall.config.json").write_text("{")
    assert "line 1" in typed(world, world.session(), "/recall:doctor")["reason"]
