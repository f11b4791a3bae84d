import os
import stat
import subprocess
import sys

import pytest

from recall_memory.base.errors import RecallError
from recall_memory.base.store import SESSIONS, session_folder
from support.marks import posix_only
from support.world import SCRIPTS


@posix_only
@pytest.mark.parametrize(
    "name",
    ["history.md", "context.md", "notes.md", "TODO.md", "excluded", ".gitignore", ".local/cursors"],
)
@pytest.mark.parametrize("kind", ["link", "fifo"])
def test_links_and_fifos_are_neither_read_nor_written_through(world, name, kind):
    outside = world.home / "private.md"
    outside.write_text("- [ ] the outside file\n")
    path = world.store / name
    path.parent.mkdir(parents=True)
    path.symlink_to(outside) if kind == "link" else os.mkfifo(path)
    session = world.session().turn("Add a parser for the feed.")
    answers = [world.hook(event, session) for event in ("Stop", "PreCompact", "SessionStart")]
    assert outside.read_text() == "- [ ] the outside file\n"
    assert "outside file" not in str(answers)


@posix_only
@pytest.mark.parametrize("name", [".local", ".local/sessions", ".local/tables", "team"])
def test_a_linked_folder_is_not_written_through(world, name):
    outside = world.home / "elsewhere"
    outside.mkdir()
    (world.store / name).parent.mkdir(parents=True)
    (world.store / name).symlink_to(outside)
    session = world.session().turn("Add a parser for the feed.")
    for event in ("Stop", "PreCompact", "SessionEnd"):
        world.hook(event, session)
    world.recall("share", "--author", "Test", status=0 if name.endswith("sessions") else 1)
    assert list(outside.iterdir()) == []


def test_a_huge_file_is_not_read(world):
    world.store.mkdir()
    (world.store / "context.md").write_text("planted\n" * 200_000)
    assert "planted" not in world.start()[0]
    assert "over the limit" in world.recall("doctor", status=1)


@posix_only
def test_stored_files_are_private(world):
    session = world.logged(("Add a parser for the feed.", "Added."))
    world.hook("PreCompact", session)
    world.hook("PostCompact", session, compact_summary="A parser was added.")
    for command in (
        ["save"],
        ["note", "x"],
        ["search", "feed"],
        ["share", "--author=T"],
        ["pause"],
    ):
        world.recall(*command)
    paths = [world.store, *world.store.rglob("*"), *(world.home / ".local/state").rglob("*")]
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in paths}
    assert modes == {(True, 0o700), (False, 0o600)}


def test_state_that_came_with_a_clone_counts_as_empty(world):
    store = world.project.store
    store.save(".local/state", {"path": "mine"})
    assert store.load(".local/state") == {"path": "mine"}
    path = world.store / ".local/state"
    path.write_text(path.read_text().replace("mine", "theirs"))
    assert store.load(".local/state") == {}


def test_a_bounded_file_drops_its_older_lines_whole(world):
    store = world.project.store
    for number in range(500):
        store.append_line(".local/lines", f"line {number}", limit=400)
    lines = store.read(".local/lines").splitlines()
    assert lines == [f"line {number}" for number in range(500 - len(lines), 500)]
    assert 20 < len(lines) < 46


def test_a_second_writer_waits_and_then_says_why(world):
    with world.project.store.lock(), pytest.raises(RecallError, match="still writing"):
        world.project.store.lock(patience=0.05).__enter__()


def test_a_dead_holder_leaves_no_lock(world):
    hold = (
        "import sys; from recall_memory.base.store import Store; "
        "lock = Store(sys.argv[1]).lock(); lock.__enter__(); print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", hold, world.store], cwd=SCRIPTS, **pipes
    ) as holder:
        holder.stdout.readline()
        with pytest.raises(RecallError), world.project.store.lock(patience=0):
            pass
        holder.kill()
    world.logged(("One.", "1"))
    assert world.said() == ["One.", "1"]


@pytest.mark.parametrize("session", ["../../x", "..", "a/b", "a\\b", "$(id)", "'", "", "x" * 300])
def test_a_session_id_never_becomes_a_path(session):
    assert session_folder(session).removeprefix(f"{SESSIONS}/").isalnum()
    assert len(session_folder(session)) < 50
