import json
import os
import subprocess
import sys

import pytest

from recall_memory.cli import COMMANDS
from support.world import SCRIPTS

NO_SOCKETS = """
import os, runpy, sys
def audit(event, arguments):
    if event.startswith("socket."):
        os._exit(99)
sys.addaudithook(audit)
sys.argv = sys.argv[1:]
sys.path.insert(0, os.path.dirname(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(world, name):
    assert COMMANDS[name] in world.recall(name, "--help")
    assert name in world.recall("--help")


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        (["serach"], 2, "Did you mean search?"),
        (["log", "--limit", "0"], 2, "whole number"),
        (["log", "--cwd", "nowhere"], 1, "not a folder"),
        (["save", "--transcript", "nowhere"], 1, "There is no file"),
        (["save", "--transcript", __file__], 1, "no conversation"),
        (["pause", "--session"], 1, "needs an id"),
        (["share", "--session", "nothing", "--author", "T"], 1, "no session"),
        (["note", " "], 1, "empty"),
    ],
)
def test_bad_input_names_the_cause(world, arguments, status, advice):
    assert advice in world.recall(*arguments, status=status)


def test_make_context_digests_a_transcript_from_anywhere(world, tmp_path):
    transcript = world.session(folder=tmp_path).turn("Write the wombat importer.").path
    command = [SCRIPTS / "make_context.py", "--cwd", world.root, "--transcript", transcript]
    assert subprocess.check_output([sys.executable, *command, "--quiet"]) == b""
    assert "wombat" in (world.store / "context.md").read_text(encoding="utf-8")


def test_save_takes_the_newest_transcript_and_leaves_the_rest_for_import(world):
    os.utime(world.session().turn("Older.").path, (1, 1))
    world.session().turn("Newest.")
    world.recall("save")
    assert world.said() == ["Newest.", "Done."]


def test_log_prints_the_end(world):
    world.logged(("One.", "1"), ("Two.", "2"), ("Three.", "3"))
    turns = json.loads(world.recall("log", "--json", "--limit", 2))
    assert [turn["events"][0]["text"] for turn in turns] == ["Two.", "Three."]
    assert "<!--" not in world.recall("log")


def test_without_include_git_git_is_never_run(world):
    world.init_git()
    world.logged(("Write the wombat importer.", "Written."))
    assert "Start" in world.recall("show")
    world.configure(include_git=False)
    assert "Start" not in world.recall("show")


def test_no_code_path_opens_a_socket(world, tmp_path):
    def run(script, *arguments, stdin=""):
        command = [sys.executable, "-c", NO_SOCKETS, script, *arguments]
        return subprocess.run(command, input=stdin, cwd=world.root, text=True).returncode

    (tmp_path / "control.py").write_text("import socket; socket.socket()")
    assert run(tmp_path / "control.py") == 99

    world.init_git()
    session = world.logged(("Write the wombat importer.", "Written."))
    for event in json.loads((SCRIPTS.parent / "hooks/hooks.json").read_text())["hooks"]:
        payload = world.payload(event, session, reason="clear", compact_summary="Wombats.")
        assert run(SCRIPTS / "capture.py", stdin=json.dumps(payload)) == 0
    arguments = {
        "note": ["x"],
        "view": ["--no-open"],
        "search": ["wombat"],
        "why": ["wombat.py"],
        "get": [world.turns()[0].ref],
        "forget": ["--match", "x", "--yes"],
        "share": ["--author", "T"],
        "sync": [tmp_path / "drive"],
        "install": ["--opencode"],
    }
    call = {"name": "recall", "arguments": {"query": "wombat"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    for name in COMMANDS:
        assert run(SCRIPTS / "recall.py", name, *arguments.get(name, []), stdin=request) == 0, name


def test_no_module_imports_a_network_library():
    source = "\n".join(path.read_text(encoding="utf-8") for path in SCRIPTS.rglob("*.py"))
    for name in ("socket", "ssl", "http", "urllib.request", "asyncio", "smtplib", "ftplib"):
        assert f"import {name}" not in source
        assert f"from {name}" not in source
