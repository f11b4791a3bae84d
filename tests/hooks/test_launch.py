"""The hooks as hooks.json starts them."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from recall_memory.harness import claude, codex
from recall_memory.hooks import HANDLERS
from support.marks import posix_only
from support.world import ROOT, SCRIPTS

pytestmark = posix_only
HOOKS = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]


@pytest.fixture
def launch(world):
    plugin, programs = world.home / "the plugin", world.home / "bin"
    shutil.copytree(SCRIPTS, plugin / "scripts")
    programs.mkdir()

    def run(event, session, stdin=None, **env):
        done = subprocess.run(
            ["/bin/sh", "-c", HOOKS[event][0]["hooks"][0]["command"]],
            input=stdin or json.dumps(world.payload(event, session), ensure_ascii=False).encode(),
            cwd=world.root,
            env={**world.env, "PATH": str(programs), "CLAUDE_PLUGIN_ROOT": str(plugin), **env},
            capture_output=True,
        )
        assert done.returncode == 0
        return done.stdout.decode("ascii")

    def install(name, script=f'exec "{sys.executable}" "$@"'):
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)

    run.install, run.plugin = install, plugin
    return run


def test_claude_code_is_given_only_its_own_events():
    """Older versions load none of a plugin's hooks if one event is unknown to them."""
    assert set(HOOKS) == set(claude.hooks.MOMENTS)
    assert "Interrupt" not in HOOKS


def test_codex_has_a_hooks_file_of_its_own():
    manifest = json.loads((ROOT / ".codex-plugin/plugin.json").read_text())
    declared = json.loads((ROOT / manifest["hooks"]).read_text())
    assert list(declared) == ["hooks"]  # Any other key costs every hook.
    assert set(declared["hooks"]) == set(codex.hooks.MOMENTS)


def test_every_moment_has_a_handler():
    assert set((claude.hooks.MOMENTS | codex.hooks.MOMENTS).values()) <= set(HANDLERS)


@pytest.mark.parametrize("python3", [None, "exit 9009"], ids=["absent", "a store stub"])
def test_a_plain_windows_install(world, launch, python3):
    launch.install("python")
    if python3:
        launch.install("python3", python3)
    narrow = {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    launch("Stop", world.session().turn("Add the rocket 🚀 to the café page."), **narrow)
    answer = json.loads(launch("SessionStart", world.session(), **narrow))
    assert "rocket 🚀 to the café" in answer["hookSpecificOutput"]["additionalContext"]
    world.env.update(narrow)
    assert "🚀" in world.recall("show")


@pytest.mark.parametrize("is_old", [False, True], ids=["none", "too old"])
def test_without_a_usable_python_the_start_says_what_to_install(world, launch, is_old):
    if is_old:
        pretend = "import runpy, sys; sys.version_info = (3, 8); runpy.run_path(sys.argv[3])"
        launch.install("python3", f'exec "{sys.executable}" -c "{pretend}" "$@"')
    session = world.session().turn("Hello.")
    assert "Python 3.9" in json.loads(launch("SessionStart", session))["systemMessage"]
    assert {launch(event, session) for event in HOOKS if event != "SessionStart"} == {""}


def test_nothing_in_the_project_is_imported(world, launch):
    launch.install("python3")
    for name in ("json", "numpy", "re", "shlex", "sitecustomize", "recall_memory"):
        (world.root / f"{name}.py").write_text("open('ran', 'w')")
    session = world.session().turn("Write the importer.")
    for event in HOOKS:
        launch(event, session, PYTHONPATH=".")
    world.recall("save")
    assert world.said() == ["Write the importer.", "Done."]
    assert not (world.root / "ran").exists()


@pytest.mark.parametrize("stdin", [b"not json", b"[]", b"\xff\xfe", b'{"session_id": 7, "cwd": 8}'])
def test_no_input_makes_a_hook_block(world, launch, stdin):
    launch.install("python3")
    assert launch("PreCompact", None, stdin) == ""


def test_a_broken_install_fails_open(world, launch):
    launch.install("python3")
    (launch.plugin / "scripts/recall_memory/hooks/stop.py").write_text(
        "raise ValueError('private')"
    )
    launch("Stop", world.session().turn("Hello."))
    report = world.recall("doctor", status=1)
    assert "ValueError at stop.py:1" in report
    assert "private" not in report


def test_stop_imports_nothing_slow(world):
    done = subprocess.run(
        [sys.executable, "-S", "-X", "importtime", SCRIPTS / "capture.py"],
        input=json.dumps(world.payload("Stop", world.session().turn("Hello."))),
        env={**os.environ, **world.env},
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    slow = {"dataclasses", "hashlib", "datetime", "argparse", "subprocess", "sqlite3", "pathlib"}
    assert "recall_memory.history.capture" in imported
    assert not imported & slow
