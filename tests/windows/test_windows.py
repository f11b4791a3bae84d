"""What only Windows does. tests/windows/run runs these under Wine."""

import os
import subprocess
import sys
import threading

import pytest

from recall_memory.base import files
from support.world import SCRIPTS

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


def hold_briefly(path):
    threading.Timer(2, path.open("rb").close).start()


def test_forget_waits_for_a_reader_of_the_log(world):
    world.logged(("Rename the wombat.", "Done."), ("Add the quokka.", "Added."))
    hold_briefly(world.store / "history.md")
    world.recall("forget", "--match", "wombat", "--yes")
    assert world.said() == ["Add the quokka.", "Added."]


def test_save_waits_for_a_reader_of_the_digest(world):
    world.logged(("Write the wombat importer for the feed.", "Done."))
    world.recall("save")
    world.recall("note", "Deploys go through staging.")
    hold_briefly(world.store / "context.md")
    world.recall("save")
    assert "staging" in (world.store / "context.md").read_text("utf-8")


def test_stop_waits_for_a_reader_of_its_cursors(world):
    session = world.logged(("Rename the wombat.", "Done."))
    hold_briefly(world.store / ".local/cursors")
    world.hook("Stop", session.turn("Add the quokka.", "Added."))
    world.recall("doctor")
    assert world.said()[-1] == "Added."


def test_a_file_that_stays_open_is_named_and_left_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_SECONDS_TO_WAIT_FOR_READERS", 0.1)
    path = tmp_path / "held"
    path.write_bytes(b"old")
    with path.open("rb"), pytest.raises(PermissionError, match=r"open in another program.*held"):
        files.replace(str(path), [b"new"])
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_closed_pipe_ends_a_command_quietly(world):
    world.logged(("Rename the wombat.", "Done."))
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, SCRIPTS / "recall.py", "log"]
    done = subprocess.run(
        command, cwd=world.root, env=world.env, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_mcp_servers_launcher_passes_over_the_stores_stub(world):
    stubs = world.home / "stubs"
    stubs.mkdir()
    (stubs / "python3.cmd").write_text("@exit /b 9009")
    path = os.pathsep.join([str(stubs), os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(
        [SCRIPTS / "find-python.cmd", "-E", SCRIPTS / "recall.py", "mcp"],
        input=b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n',
        cwd=world.root,
        env={**world.env, "PATH": path},
        capture_output=True,
    )
    assert b'"result"' in done.stdout, done.stderr
