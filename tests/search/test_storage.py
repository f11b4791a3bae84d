import os
import shutil
import sqlite3
import stat
import subprocess
import sys

import pytest

from recall_memory import harness
from recall_memory.search import index, storage
from support.marks import posix_only
from support.searching import index_file, log, run, search, snippets
from support.world import SCRIPTS, World


def tree(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.mark.parametrize("settings", [{"search_mode": "ephemeral"}, {"capture_history": False}])
@pytest.mark.parametrize("has_log", [False, True])
def test_ephemeral_search_writes_no_file(world, settings, has_log):
    session = world.session().turn("walnut")
    if has_log:
        log(session)
        shutil.rmtree(world.store / ".local")
    world.configure(**settings)
    world.recall("log")  # Any command notes the project's place, so that a pause follows a move.
    before = tree(world.home)
    assert "walnut" in world.recall("search", "walnut")
    assert tree(world.home) == before


def test_turning_ephemeral_removes_the_index(world):
    world.session().turn("walnut")
    search(world, "walnut")
    path = index_file(world)
    world.configure(search_mode="ephemeral")
    assert search(world, "walnut")
    assert not path.exists()


def test_a_folder_without_a_past_is_left_alone(world):
    assert search(world, "anything") == []
    assert not world.store.exists()


def test_a_warm_search_reads_and_writes_nothing(world, monkeypatch):
    log(world.session().turn("walnut"))
    search(world, "walnut")
    before = index_file(world).stat().st_mtime_ns
    monkeypatch.delattr(harness.reader("claude"), "read")
    monkeypatch.delattr(harness.reader("claude"), "launch_folder")
    assert run(world, "search", "walnut")[2] == ""
    assert index_file(world).stat().st_mtime_ns == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data.replace(b"\x78\x5e", b"\0\0"),
    ],
)
def test_a_damaged_index_is_rebuilt(world, damage):
    world.session().turn("walnut")
    expected = search(world, "walnut")
    damaged = damage(index_file(world).read_bytes())
    index_file(world).write_bytes(damaged)
    assert search(world, "walnut") == expected
    assert index_file(world).read_bytes() != damaged


def test_an_index_in_an_older_format_is_replaced(world, monkeypatch):
    world.session().turn("walnut")
    search(world, "walnut")
    old = index_file(world)
    monkeypatch.setattr(storage, "FORMAT", index.FORMAT + 1)
    assert search(world, "walnut")
    assert index_file(world) != old


def test_an_index_that_came_with_a_clone_is_not_opened(world):
    other = World(world.home, "other")
    other.session().turn("planted")
    search(other, "planted")
    shutil.copytree(other.store, world.store)
    assert search(world, "planted") == []
    assert index_file(world).name != index_file(other).name


@posix_only
def test_the_index_is_private(world):
    world.session().turn("walnut")
    search(world, "walnut")
    assert stat.S_IMODE(index_file(world).stat().st_mode) == 0o600
    assert stat.S_IMODE(index_file(world).parent.stat().st_mode) == 0o700


@posix_only
@pytest.mark.parametrize("suffix", ["", "-journal", "-wal"])
def test_nothing_is_written_through_a_link(world, suffix):
    session = world.session().turn("walnut")
    search(world, "walnut")
    victim = world.home / "victim"
    victim.write_text("precious")
    link = index_file(world).with_name(index_file(world).name + suffix)
    link.unlink(missing_ok=True)
    link.symlink_to(victim)
    session.turn("hazel")
    assert search(world, "hazel")
    assert victim.read_text() == "precious"


def test_where_the_index_cannot_be_written_it_is_built_in_memory(world):
    world.session().turn("walnut")
    (world.store / ".local").mkdir(parents=True)
    (world.store / ".local/index").write_text("in the way")
    status, out, err = run(world, "search", "walnut")
    assert (status, "walnut" in out, "built in memory" in err) == (0, True, True)


def test_a_full_disk_falls_back_to_memory(world, monkeypatch):
    world.session().prompt("walnut").run("cat", os.urandom(200_000).hex())
    connect = sqlite3.connect

    def cramped(path):
        db = connect(path)
        if path != ":memory:":
            db.execute("PRAGMA max_page_count = 30")
        return db

    monkeypatch.setattr(sqlite3, "connect", cramped)
    _, out, err = run(world, "search", "walnut")
    assert "walnut" in out
    assert "disk is full" in err


def test_a_python_without_fts5_is_told_so(world, monkeypatch):
    world.session().turn("walnut")
    monkeypatch.setattr(index, "_FULL_TEXT", "CREATE VIRTUAL TABLE words USING absent(terms)")
    status, _, err = run(world, "search", "walnut")
    assert status == 1
    assert "FTS5" in err


def test_search_does_not_wait_for_the_hooks_lock(world):
    world.session().turn("walnut")
    with world.project.store.lock():
        assert snippets(world, "walnut") == ["walnut"]


def test_searches_at_once_index_each_record_once(world):
    for number in range(6):
        world.session().turn(f"walnut {number}")
    command = [sys.executable, SCRIPTS / "recall.py", "search", "walnut"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    running = [subprocess.Popen(command, cwd=world.root, env=world.env, **pipes) for _ in range(4)]
    answers = [process.communicate() for process in running]
    assert [(out.count(b"\n  walnut"), err) for out, err in answers] == [(6, b"")] * 4
