import json
import os
import shlex

import pytest

from recall_memory.base import installation, jsonc
from recall_memory.harness.opencode import installer

SHIM, COMMAND = ".opencode/plugins/recall.ts", ".opencode/commands/recall-save.md"
CONFIGS = [
    "",
    "// Nothing yet",
    "{}",
    "{\n}\n",
    "{ // why\n}",
    '{"model":"x"}',
    '{ "model": "x" }',
    '\ufeff{\r\n\t"model": "x" // the usual\r\n}\r\n',
    '{\n    "a": "// not a comment }",\n    /* "instructions": [] */\n    "b": [1, {}],\n}\n',
    '{"agent": {"instructions": ["nested.md"]}}',
    '{"instructions": []}',
    '{"instructions": ["a.md"], "b": 1}',
    '{\n  "instructions": [\n    "a.md", // first\n    "b.md" // last\n  ]\n}',
    '{\n  "instructions": [\n    "a.md",\n    // "b.md",\n  ],\n}',
    '{"instructions": [".recall/context.md"]}',
]


def everything(folder):
    """But for the state folder, where every command notes where the project is."""
    paths = (path for path in folder.rglob("*") if ".local" not in path.relative_to(folder).parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.mark.parametrize("name", ["opencode.json", "opencode.jsonc"])
@pytest.mark.parametrize("text", CONFIGS)
def test_install_repeats_and_uninstall_restores_every_byte(world, name, text):
    (world.root / name).write_bytes(text.encode())
    before = everything(world.home)
    installer.install(str(world.root))
    installed = everything(world.home)
    edited = (world.root / name).read_bytes().decode()
    settings, earlier = (jsonc.loads(t.lstrip("\ufeff")) for t in (edited, text))
    entries = dict.fromkeys([*earlier.get("instructions", []), ".recall/context.md"])
    assert settings == {**earlier, "instructions": list(entries)}
    remaining = iter(edited)
    assert all(character in remaining for character in text)
    installer.install(str(world.root))
    assert everything(world.home) == installed
    installer.uninstall(str(world.root))
    assert everything(world.home) == before


def test_a_new_project_is_left_with_only_its_memory(world):
    world.logged(("Write the importer.", "Done."))
    before = everything(world.root)
    world.recall("install", "--opencode", "--project", world.root, cwd=world.home)
    assert set(everything(world.root)) >= {world.root / SHIM, world.root / COMMAND}
    assert "not heard from yet" in world.recall("doctor")
    world.recall("install", "--opencode", "--uninstall")
    assert everything(world.root) == before


def test_what_the_user_added_since_is_kept(world):
    installer.install(str(world.root))
    config = world.root / "opencode.json"
    config.write_text(config.read_text().replace('.md"]', '.md", "mine.md"], "model": "x"'))
    (world.root / ".opencode/commands/mine.md").write_text("Mine.")
    installer.uninstall(str(world.root))
    settings = json.loads(config.read_text())
    assert (settings["instructions"], settings["model"]) == (["mine.md"], "x")
    assert (world.root / ".opencode/commands/mine.md").exists()


def test_the_entry_follows_output_dir(world):
    installer.install(str(world.root))
    world.configure(output_dir="memory")
    installer.install(str(world.root))
    settings = json.loads((world.root / "opencode.json").read_text())
    assert settings["instructions"] == ["memory/context.md"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (SHIM, "// Mine."),
        (COMMAND, "Mine."),
        ("opencode.json", '{"a": 1'),
        ("opencode.json", "[]"),
        ("opencode.json", '{"instructions": "a.md"}'),
    ],
)
def test_a_file_that_cannot_be_used_stops_it_before_any_write(world, name, text):
    (world.root / name).parent.mkdir(parents=True, exist_ok=True)
    (world.root / name).write_text(text)
    before = everything(world.root)
    assert name in world.recall("install", "--opencode", status=1)
    world.recall("install", "--opencode", "--uninstall")
    assert everything(world.root) == before


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
@pytest.mark.parametrize("name", [".opencode", "opencode.json"])
def test_a_link_out_of_the_project_is_refused(world, name):
    (world.root / name).symlink_to(world.home / "elsewhere")
    assert "leads out" in world.recall("install", "--opencode", status=1)
    assert not (world.home / "elsewhere").exists()
    assert os.listdir(world.root) == [name]


@pytest.mark.skipif(os.name == "nt", reason="no such names there")
def test_awkward_paths_stay_text(world, monkeypatch):
    python = '/o\'dd "place"/back\\slash/${x}`/python'
    with monkeypatch.context() as patch:
        patch.setattr("sys.executable", python)
        installer.install(str(world.root))
    assert installer.record(str(world.root))["python"] == python
    words = shlex.split((world.root / COMMAND).read_text().splitlines()[-1])
    assert (words[0], words[2:]) == (python, ["save", "--harness", "opencode"])
    assert "which is gone" in world.recall("doctor", status=1)


def test_the_template_names_a_script_that_runs(world):
    installer.install(str(world.root))
    assert installer.record(str(world.root))["main"] == installation.MAIN
    assert os.path.isfile(shlex.split(installation.command_line())[1])
