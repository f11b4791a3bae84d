"""`recall install` and `doctor` for Copilot CLI and Gemini CLI, and the files that they install."""

import json
import os
import subprocess
import sys
import time

import pytest

from recall_memory import __version__
from recall_memory.harness import copilot, gemini
from support.agents import Copilot, Gemini
from support.world import ROOT


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8-sig")


def copilot_settings(world, place=ROOT, *, enabled=True, **more):
    marketplaces = {"recall": {"source": {"source": "directory", "path": str(place)}}}
    settings = {
        "extraKnownMarketplaces": marketplaces,
        "enabledPlugins": {"recall@recall": enabled},
    }
    write(world.home / ".copilot/settings.json", "// Mine.\n" + json.dumps({**settings, **more}))


@pytest.fixture
def extension(world):
    world.recall("install", "--gemini")
    return world.home / ".gemini/extensions/recall"


def test_each_hooks_file_has_its_harnesss_events_and_the_lines_that_are_tried_elsewhere():
    manifest = load(ROOT / ".github/plugin/plugin.json")
    assert manifest["version"] == __version__
    copilots = load(ROOT / manifest["hooks"])["hooks"]
    geminis = load(ROOT / "integrations/gemini/hooks/hooks.json")["hooks"]
    assert (set(copilots), set(geminis)) == (set(copilot.hooks.MOMENTS), set(gemini.hooks.MOMENTS))

    codexs = load(ROOT / "integrations/codex/hooks.json")["hooks"]["Stop"][0]["hooks"][0]
    lines = {(codexs["command"], codexs["commandWindows"])}
    for event, (handler,) in copilots.items():
        pair = tuple(handler[key].replace("COPILOT_", "CLAUDE_") for key in ("bash", "powershell"))
        assert event == "SessionStart" or pair in lines
    line = load(ROOT / "hooks/hooks.json")["hooks"]["Stop"][0]["hooks"][0]["command"]
    for root in ("${CLAUDE_PLUGIN_ROOT}", "$env:CLAUDE_PLUGIN_ROOT"):
        line = line.replace(root, "${extensionPath}")
    for event, (group,) in geminis.items():
        assert event == "SessionStart" or group["hooks"][0]["command"] == line
        assert group["hooks"][0]["timeout"] >= 10_000  # Milliseconds.


def test_without_copilot_the_steps_are_printed_and_an_earlier_copy_goes_first(world):
    world.env["PATH"] = ""
    assert "Nothing was changed" in world.recall("install", "--copilot", "--uninstall")
    assert "remove" not in world.recall("install", "--copilot")
    copilot_settings(world, world.home / "old")
    steps = [line.split()[1:4] for line in world.recall("install", "--copilot").splitlines()[1:]]
    assert [" ".join(step) for step in steps] == [
        *("plugin uninstall recall@recall", "plugin marketplace remove"),
        *("plugin marketplace add", "plugin install recall@recall"),
    ]


@pytest.mark.parametrize(
    ("settings", "status", "said"),
    [
        ({}, 0, "installed"),
        ({"enabled": False}, 0, "installed, but disabled"),
        ({"disableAllHooks": True}, 1, "all hooks are off"),
        ({"place": "gone"}, 1, "gone or too old"),
    ],
)
def test_doctor_on_copilot(world, settings, status, said):
    copilot_settings(world, **settings)
    assert said in world.recall("doctor", status=status)


def test_settings_that_cannot_be_read_are_named(world):
    write(world.home / ".copilot/settings.json", "{\n[")
    assert "settings.json is not JSON, at line 2" in world.recall("install", "--copilot", status=1)


def test_the_extension_runs_by_itself(world, extension):
    session = Gemini(world, "plain")
    payload = {"hook_event_name": "AfterAgent", "timestamp": "", "session_id": session.session}
    stdin = json.dumps({**payload, "transcript_path": str(session.path)}).encode()
    hook = [sys.executable, "-E", "-S", extension / "scripts/capture.py"]
    subprocess.run(hook, input=stdin, cwd=world.root, env=world.env, check=True)
    assert "Write the feed." in world.said()


def test_installing_again_replaces_it_and_uninstalling_leaves_nothing(world, extension):
    manifest = extension / "gemini-extension.json"
    write(manifest, json.dumps({**load(manifest), "version": "0.0.1"}))
    assert "as version 0.0.1" in world.recall("doctor")
    (extension / "scripts/capture.py").unlink()
    assert "files of the extension are missing" in world.recall("doctor", status=1)
    world.recall("install", "--gemini")
    assert "installed, but" not in world.recall("doctor")
    world.recall("install", "--gemini", "--uninstall")
    assert [path.name for path in (world.home / ".gemini").rglob("*")] == ["extensions"]


@pytest.mark.parametrize("flags", [(), ("--uninstall",)])
def test_another_extension_of_that_name_is_left_alone(world, flags):
    manifest = world.home / ".gemini/extensions/recall/gemini-extension.json"
    write(manifest, '{"name": "recall"}')
    assert "was not made by Recall" in world.recall("install", "--gemini", *flags, status=1)
    assert list(manifest.parent.iterdir()) == [manifest]


def test_doctor_sees_that_geminis_hooks_are_off(world, extension):
    write(world.home / ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}')
    assert "all hooks are off" in world.recall("doctor", status=1)
    write(world.root / ".gemini/settings.json", '{"hooksConfig": {"enabled": true}}')
    world.recall("doctor")


@pytest.mark.parametrize(("agent", "stop"), [(Copilot, "Stop"), (Gemini, "AfterAgent")])
def test_doctor_fails_while_a_session_since_the_installation_is_not_logged(
    world, extension, agent, stop
):
    copilot_settings(world)
    session = agent(world, "plain")
    os.utime(session.path, (time.time() + 5,) * 2)
    assert "its latest session was not logged" in world.recall("doctor", status=1)
    session.hook(stop)
    world.recall("doctor")
