"""Holds the docs to the real commands, tools and settings."""

import json
import re

import pytest

from recall_memory.base.config import Config
from recall_memory.cli import COMMANDS
from recall_memory.mcp import schemas
from support.marks import posix_only
from support.world import ROOT

PAGES = {
    path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}
MANUAL = "\n".join(PAGES.values())


def flags(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_flags_are_documented_and_no_others(world, name):
    real = flags(world.recall(name, "--help").partition("examples:")[0])
    assert re.search(rf"^\| (`\w+`, )?`{name}\b", PAGES[ROOT / "docs/commands.md"], re.M)
    assert real <= flags(MANUAL)
    shown = re.findall(rf"(?:recall |recall\.py |/recall:){name}\b([^`\n#|]*)", MANUAL)
    assert flags(" ".join(shown)) <= real


def test_every_command_that_is_named_exists():
    assert set(re.findall(r"(?:`|^)recall ([a-z]+)", MANUAL, re.M)) <= set(COMMANDS)
    assert set(re.findall(r"/recall:([a-z]+)", MANUAL)) <= {p.stem for p in ROOT.glob("commands/*")}


def test_the_settings_table_has_every_key_with_its_default():
    rows = re.findall(r"^\| `([a-z_]+)` \| `(.+?)` \|", PAGES[ROOT / "docs/configuration.md"], re.M)
    assert {key: json.loads(default) for key, default in rows} == Config()._asdict()


@posix_only
@pytest.mark.parametrize("command", ["memory", "review", "sessions", "recap", "why a.py"])
def test_include_git_keeps_git_out_as_the_settings_table_says(world, tmp_path, command):
    world.init_git()
    world.hook("Stop", world.session().prompt("Write the importer.").edit("a.py").reply("Done."))
    git, ran = tmp_path / "bin/git", tmp_path / "ran"
    git.parent.mkdir(exist_ok=True)
    git.write_text(f"#!/bin/sh\n: > '{ran}'\n", encoding="utf-8")
    git.chmod(0o755)
    world.env["PATH"] = str(git.parent)
    for is_included in (False, True):
        world.configure(include_git=is_included)
        world.recall(*command.split())
        assert ran.exists() == is_included


def test_the_tools_table_has_every_tool_with_its_arguments():
    rows = re.findall(r"^\| `(recall\w*)` \| (.+?) \|", PAGES[ROOT / "docs/search.md"], re.M)
    assert {name: set(re.findall(r"`(\w+)`", cell)) for name, cell in rows} == {
        tool["name"]: set(tool["inputSchema"]["properties"]) for tool in schemas.TOOLS
    }


def test_the_readmes_digest_is_an_excerpt_of_the_demos(world):
    excerpt = re.search(r"```markdown\n(.*?)\n```", PAGES[ROOT / "README.md"], re.S)[1]
    assert set(excerpt.splitlines()) <= set(world.recall("demo").splitlines())


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.M)
        anchors = [
            re.sub(r"[^\w -]", "", heading).replace(" ", "-").lower() for heading in headings
        ]
        assert not anchor or anchor in anchors, f"{target}#{anchor}"
