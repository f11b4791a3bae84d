import contextlib
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_memory.base import files
from recall_memory.harness.protocol import Source
from recall_memory.history import capture
from recall_memory.history.condense import MAX_TEXT_CHARS
from support.marks import posix_only
from support.world import World


def test_each_turn_is_logged_once(world):
    session = world.logged(("One.", "1"), ("Two.", "2"))
    before = (world.store / "history.md").read_bytes()
    world.hook("Stop", session, last_assistant_message="2")
    world.hook("SessionEnd", session)
    assert world.said() == ["One.", "1", "Two.", "2"]
    assert (world.store / "history.md").read_bytes() == before


@pytest.mark.parametrize("written", [0, 40], ids=["absent", "mid-line"])
def test_a_late_reply_is_logged_once(world, written):
    session = world.session().prompt("Name it.")
    size = session.path.stat().st_size
    whole = session.reply("It is a wombat.").path.read_bytes()
    session.path.write_bytes(whole[: size + written])
    world.hook("Stop", session, last_assistant_message="It is a wombat.")
    assert world.said() == ["Name it.", "It is a wombat."]
    session.path.write_bytes(whole)
    world.hook("SessionEnd", session)
    assert (world.store / "history.md").read_text(encoding="utf-8").count("wombat") == 1


def test_a_reply_is_not_filed_under_the_next_prompt(world):
    session = world.session().turn("One.", "First.")
    first = session.prompt_id
    world.hook("Stop", session.prompt("Two."), last_assistant_message="First.", prompt_id=first)
    assert world.said() == ["One.", "First.", "Two."]


def test_a_prompt_typed_mid_turn_is_the_users_in_order(world):
    session = world.session().prompt("Build the importer.").run("make")
    world.hook("Stop", session.queue("Never overwrite the ledger file.").reply("Built."))
    assert world.said() == ["Build the importer.", "Never overwrite the ledger file.", "Built."]
    assert "Never overwrite the ledger file." in world.start()[0]
    assert json.loads(world.recall("search", "--json", "ledger"))[0]["role"] == "user"


@pytest.mark.parametrize("event", ["Stop", "SessionStart", "PreCompact"])
def test_the_next_hook_catches_up_a_session_that_died(world, event):
    dead = world.session()
    world.start(dead)
    dead.turn("Cut short.", "Half")
    world.hook(event, world.session().turn("Later.", "Yes"))
    assert world.said() == ["Cut short.", "Half", "Later.", "Yes"]


def test_a_fork_does_not_repeat_its_parent(world):
    parent = world.logged(("One.", "1"))
    fork = world.session().raw(parent.path.read_bytes()).turn("Two.", "2")
    world.hook("Stop", fork)
    assert [turn.session for turn in world.turns()] == [parent.session, fork.session]
    assert (world.store / "history.md").read_text(encoding="utf-8").count("One.") == 1


def shrink(world, session):
    session.path.write_bytes(b"")


def replace(world, session):
    session.path.write_bytes(b'{"type":"other"}\n' * 3 + session.path.read_bytes())


def delete(world, session):
    session.path.unlink()
    world.hook("Stop", session)


def rotate(world, session):
    (world.store / "history.md").rename(world.store / "history-old.md")
    shutil.rmtree(world.store / ".local")


def save_as_utf16(world, session):
    path = world.store / "history.md"
    path.write_bytes(path.read_bytes().decode().replace("\n", "\r\n").rstrip().encode("utf-16"))
    assert world.said() == ["Öne.", "1"]


def save_with_bom(world, session):
    path = world.store / "history.md"
    path.write_bytes(path.read_bytes().decode().replace("\n", "\r\n").rstrip().encode("utf-8-sig"))


def save_with_bare_crs(world, session):
    path = world.store / "history.md"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))


def delete_local(world, session):
    shutil.rmtree(world.store / ".local")


def damage_local(world, session):
    for path in (world.store / ".local").rglob("*"):
        if path.is_file():
            path.write_bytes(b"\x00garbage\xff" + path.read_bytes()[15:])


@pytest.mark.parametrize(
    "upset",
    [
        shrink,
        replace,
        delete,
        rotate,
        save_as_utf16,
        save_with_bom,
        save_with_bare_crs,
        delete_local,
        damage_local,
    ],
)
def test_capture_goes_on_and_nothing_repeats(world, upset):
    session = world.logged(("Öne.", "1"))
    upset(world, session)
    world.hook("Stop", session.turn("Two.", "2"))
    assert world.said() == ["Öne.", "1", "Two.", "2"]
    logs = b"".join(path.read_bytes() for path in world.store.glob("history*.md"))
    assert logs.count(b"<!-- turn ") == 2


def test_a_record_with_a_lone_surrogate_in_its_id_is_logged_once(world):
    world.hook("Stop", world.session().prompt("One.", uuid="a\ud83d"))
    world.recall("import")
    assert (world.store / "history.md").read_text(encoding="utf-8").count("One.") == 1


def test_old_turns_that_are_appended_last_are_read_first(world):
    world.logged(("New.", "2"))
    world.session(start="2020-01-01T00:00:00Z").turn("Old.", "1")
    assert "1 new turn" in world.recall("import")
    assert "0 new turns" in world.recall("import")
    assert world.said() == ["Old.", "1", "New.", "2"]


@pytest.mark.parametrize("sessions", [1, 16])
def test_sixteen_hooks_at_once(world, sessions):
    transcripts = [world.session().turn(f"Ask {n}.", f"Reply {n}.") for n in range(sessions)]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: world.hook("Stop", transcripts[n % sessions]), range(16)))
    log = (world.store / "history.md").read_text(encoding="utf-8")
    assert log.count("<!-- turn ") == log.count("<!-- end ") == sessions
    assert len(set(world.said())) == 2 * sessions


def test_a_20_mb_line_is_cut_with_a_mark(world):
    world.logged(("start " + "word " * 4_000_000 + "end", "Seen."))
    prompt, reply = world.said()
    assert (prompt[:5], prompt[-3:], reply) == ("start", "end", "Seen.")
    assert "characters cut" in prompt
    assert len(prompt) <= MAX_TEXT_CHARS


def test_escapes_and_odd_characters_never_reach_a_terminal(world):
    world.logged(("a\x00b \x1b[2Jc \ud83d d\u2028e", "\x1b]52;c;AAAA\x07ok"))
    assert world.said() == ["ab c ? d\u2028e", "ok"]
    with (world.store / "history.md").open("ab") as log:
        log.write(b"<!-- turn ref=x time=9 -->\n**User** <!-- prompt -->\n> \x1b[2Jplanted\n")
    assert "planted" in world.recall("log")
    assert "\x1b" not in world.recall("log") + world.recall("show")


def test_a_failure_keeps_its_telling_lines(world):
    output = "\n".join([*(f"step {n}" for n in range(99)), "TypeError: no total", *"abcdefghijk"])
    world.hook("Stop", world.session().prompt("Test.").run("make", output, failed=True))
    lines = world.turns()[0].of("command")[0].detail.split("\n")
    assert len(lines) == 8
    assert {"TypeError: no total", "k"} <= set(lines)


def test_work_in_a_subfolder_has_one_store_and_git_stays_clean(world):
    world.init_git()
    (world.root / "src/api").mkdir(parents=True)
    moved = world.session().prompt("Edit the routes.").edit("src/api/routes.py")
    world.hook("Stop", moved, cwd=str(world.root / "src/api"))
    world.hook("Stop", world.session(folder=world.root / "src/api").prompt("More.").edit("app.py"))
    world.recall("save", cwd=world.root / "src/api")
    assert list(world.root.rglob(".recall")) == [world.store]
    assert world.git("status", "--porcelain") == ""
    changed = [turn.of("changed")[0].text for turn in world.turns()]
    assert changed == ["src/api/routes.py", "src/api/app.py"]


def test_a_removed_worktree_loses_nothing(world):
    worktree = world.worktree("feature")
    session = world.logged(("Add the quokka flag.", "Added."), folder=worktree, branch="feature")
    session.turn("And its docs.", "Killed before Stop")
    world.git("worktree", "remove", worktree)
    world.start()
    assert [turn.branch for turn in world.turns()] == ["feature", "feature"]
    assert json.loads(world.recall("search", "--json", "quokka"))[0]["branch"] == "feature"


def test_cursors_from_a_clone_cannot_name_a_transcript(home):
    private, clone = World(home, "private"), World(home, "clone")
    private.logged(("One.", "1")).turn("Secret plans.")
    shutil.copytree(private.store / ".local", clone.store / ".local")
    clone.logged(("Mine.", "2"))
    assert clone.said() == ["Mine.", "2"]


@posix_only
def test_a_full_disk_leaves_the_log_whole_and_the_turn_for_later(world):
    session = world.logged(("One.", "1")).turn("Two.", "2" * 5000)
    before, real_write = (world.store / "history.md").read_bytes(), os.write

    def write(descriptor, data):
        real_write(descriptor, data[:100])
        raise OSError(28, "No space left on device")

    with mock.patch("os.write", write), pytest.raises(OSError, match="No space"):
        capture.catch_up(world.project, Source("claude", session.session, str(session.path)))
    assert (world.store / "history.md").read_bytes() == before
    world.start()
    assert len(world.said()) == 4


class Killed(BaseException):
    pass


@contextlib.contextmanager
def killed_at(step, share):
    """The write with this number stops part-way, and none follows it."""
    writes = iter(range(step))

    def dying(real):
        def write(path, data):
            if next(writes, None) is not None:
                return real(path, data)
            if isinstance(data, bytes):
                real(path, data[: int(len(data) * share)])
            raise Killed

        return write

    with (
        mock.patch.multiple(files, append=dying(files.append), replace=dying(files.replace)),
        contextlib.suppress(Killed),
    ):
        yield


def eventful(session):
    session.turn("One.", "First.").prompt("Two.").run("make", "error: no", failed=True)
    session.queue("Also this.").edit("a.py").reply("Second.")
    parent = session.last_id
    session.prompt("<command-name>/review</command-name>").user("Body.", isMeta=True).reply("Fine.")
    session.prompt("Instead.", parentUuid=parent).call("Bash", command="sleep 99")
    return session.prompt("<command-name>/usage</command-name>").turn("Last.", "Third.")


@settings(max_examples=120)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), st.floats(0, 1)), max_size=8))
def test_any_cuts_and_kills_give_the_same_turns(tmp_path_factory, calls):
    folder = tmp_path_factory.mktemp("cuts")
    cut, straight = World(folder, "cut"), World(folder, "straight")
    session = eventful(cut.session(start="2026-01-01T00:00:00Z"))
    source, whole = Source("claude", session.session, str(session.path)), session.path.read_bytes()
    capture.catch_up(straight.project, source)
    for reach, step, share in sorted(calls):
        session.path.write_bytes(whole[: int(len(whole) * reach)])
        with killed_at(step, share):
            capture.catch_up(cut.project, source)
    session.path.write_bytes(whole)
    capture.catch_up(cut.project, source)
    assert [t._replace(seal="") for t in cut.turns()] == [
        t._replace(seal="") for t in straight.turns()
    ]
    log = (cut.store / "history.md").read_text(encoding="utf-8")
    assert log.count("<!-- turn ") == log.count("<!-- end ")
    assert log.count("Also this.") == 1
