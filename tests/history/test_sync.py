"""Two homes, with the project at different paths, and a folder that both can see."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from support.memory import binding, id_of, listed
from support.quick import QuickWorld, disk_full_after
from support.world import SCRIPTS, World

RULE = "Never push to main."
KILLED_AT_A_WRITE = """
import os, sys
from recall_memory import cli
from recall_memory.base import files

left = iter(range(int(sys.argv[1])))
def deadly(write):
    return lambda *args: os._exit(9) if next(left, None) is None else write(*args)
os.replace, files.append = deadly(os.replace), deadly(files.append)
sys.exit(cli.main(["sync"]))
"""


class Machine(QuickWorld):
    """Its hooks start no sync of their own, so that a test decides the order."""

    @contextmanager
    def here(self):
        home = mock.patch.dict(os.environ, HOME=str(self.home), USERPROFILE=str(self.home))
        with home, mock.patch("recall_memory.hooks.background.sync"):
            yield

    def hook(self, *args, **fields):
        with self.here():
            return super().hook(*args, **fields)

    def recall(self, *args, **options):
        with self.here():
            return super().recall(*args, **options)

    def bound(self):
        return binding(self.start()[0])

    def log(self):
        return self.recall("log", "--limit", 100)


def machines(place):
    pair = Machine(place / "laptop", "work/shop"), Machine(place / "desktop", "src/the shop")
    for machine in pair:
        machine.recall("sync", place / "drive")
    return *pair, place / "drive"


@pytest.fixture
def synced(home):
    return machines(home)


def settle(*pair):
    for machine in (*pair, *pair):
        machine.recall("sync")


def held_in(drive):
    return b"\n".join(path.read_bytes() for path in drive.iterdir()).lower()


def test_turns_notes_and_corrections_travel_and_rules_bind_on_both(synced):
    laptop, desktop, drive = synced
    (laptop.root / "api").mkdir()
    laptop.logged((f"{RULE} Always use npm for installs.", "Noted."), folder=laptop.root / "api")
    laptop.recall("note", "Deploys go through staging.")
    desktop.logged(("Never edit the generated files.", "Noted."))
    settle(laptop, desktop)
    desktop.recall("memory", "drop", id_of(desktop, "Always use npm for installs."))
    desktop.recall("memory", "add", "Keep commits small.")
    settle(desktop, laptop)
    for machine in (laptop, desktop):
        bound = machine.bound()
        assert all(text in bound for text in (RULE, "staging", "generated", "commits small"))
        assert "npm" not in bound
        assert "through" in machine.recall("doctor")
    assert listed(laptop) == listed(desktop)
    assert desktop.turns()[0].folder == str(desktop.root / "api")
    assert held_in(drive).count(b"> never push to main") == 1


def test_each_machine_writes_its_own_file_and_only_when_there_is_news(synced):
    laptop, desktop, drive = synced
    settle(laptop, desktop)
    before = {path: path.stat().st_mtime_ns for path in drive.iterdir()}
    laptop.logged((RULE, "Noted."))
    settle(laptop, desktop)
    changed = [path.name for path, then in before.items() if path.stat().st_mtime_ns != then]
    assert [name.startswith("recall-shop-") for name in changed] == [True]


def test_a_turn_that_grows_after_it_was_sent_arrives_whole(synced):
    laptop, desktop, _ = synced
    session = laptop.logged((RULE, "The first half."))
    settle(laptop, desktop)
    session.reply("The second half.")
    laptop.hook("Stop", session)
    settle(laptop, desktop)
    assert desktop.said() == [RULE, "The first half.", "The second half."]


@pytest.mark.parametrize("forgetter", [0, 1])
def test_what_either_forgets_is_erased_from_both_and_from_the_folder(synced, forgetter):
    laptop, desktop, drive = synced
    laptop.logged(("Never mention the quokka deal.", "Noted."), ("Tidy up.", "Done."))
    laptop.recall("note", "The quokka deal closes soon.")
    laptop.recall("memory", "add", "Keep quokka quiet.")
    settle(laptop, desktop)
    assert "quokka" in desktop.recall("search", "quokka") + desktop.recall("save")
    said = synced[forgetter].recall("forget", "--match", "quokka", "--yes")
    assert "until its machine syncs" in said
    assert "until its machine syncs" not in synced[1 - forgetter].recall("sync")
    laptop.recall("import")
    for kept in (held_in(drive), laptop.kept_anywhere(), desktop.kept_anywhere()):
        assert (b"quokka" in kept, b"tidy up" in kept) == (False, True)


def test_a_note_that_is_deleted_stays_deleted_until_it_is_pinned_again(synced):
    laptop, desktop, _ = synced
    laptop.recall("note", "Deploys go through staging.")
    settle(laptop, desktop)
    (desktop.store / "notes.md").write_text("# Mine\n")
    settle(laptop, desktop)
    assert "staging" not in laptop.bound() + desktop.bound()
    laptop.recall("note", "Deploys go through staging.")
    settle(laptop, desktop)
    assert (desktop.store / "notes.md").read_text() == "# Mine\n- Deploys go through staging.\n"


def test_a_lost_store_is_restored_and_removes_nothing_elsewhere(synced):
    laptop, desktop, _ = synced
    laptop.logged((RULE, "Noted."))
    laptop.recall("note", "Deploys go through staging.")
    settle(laptop, desktop)
    shutil.rmtree(laptop.store)
    shutil.rmtree(laptop.home / ".claude")
    settle(laptop, desktop)
    for machine in (laptop, desktop):
        assert all(text in machine.bound() for text in (RULE, "staging"))


def test_a_note_stays_one_note_where_only_one_machine_redacts(synced):
    laptop, desktop, _ = synced
    laptop.configure_user(redact=False)
    laptop.recall("note", "Log in with password=hunter2secret99")
    settle(laptop, desktop)
    assert (laptop.store / "notes.md").read_text() == "- Log in with password=hunter2secret99\n"
    assert (desktop.store / "notes.md").read_text() == "- Log in with password=[REDACTED]\n"


def track_notes(machine):
    machine.git("init", "-q")
    machine.git("add", "-f", machine.store / "notes.md")


def lose_key(machine):
    next(machine.home.rglob("recall/key")).unlink()


def spoil_corrections(machine):
    (machine.store / "corrections.jsonl").unlink()
    (machine.store / "corrections.jsonl").mkdir()


@pytest.mark.parametrize("mishap", [track_notes, lose_key, spoil_corrections])
def test_what_stops_counting_on_one_machine_is_not_removed_from_the_other(synced, mishap):
    laptop, desktop, _ = synced
    laptop.recall("note", "Deploys go through staging.")
    laptop.recall("memory", "add", RULE)
    settle(laptop, desktop)
    mishap(laptop)
    laptop.recall("sync", status=None)
    desktop.recall("sync")
    assert all(text in desktop.bound() for text in (RULE, "staging"))


def test_a_pause_keeps_its_turns_out_everywhere_and_no_other_machines(synced):
    laptop, desktop, drive = synced
    laptop.recall("pause")
    paused = laptop.logged(("The quokka deal.", "Noted."))
    settle(laptop, desktop)
    desktop.logged(("Work on the importer.", "Done."))
    laptop.recall("unpause")
    settle(laptop, desktop)
    copied = desktop.session(paused.session)
    copied.path.write_text(
        paused.path.read_text().replace(*(ascii(str(m.root))[1:-1] for m in (laptop, desktop)))
    )
    assert "from 2 sessions" in desktop.recall("import")
    assert laptop.said() == desktop.said() == ["Work on the importer.", "Done."]
    assert b"quokka" not in held_in(drive)


def test_what_does_not_bind_here_does_not_bind_there(synced):
    laptop, desktop, _ = synced
    laptop.logged(("Never push to staging.", "Noted."))
    log = laptop.store / "history.md"
    log.write_bytes(log.read_bytes().replace(b"staging", b"main"))
    (laptop.store / "notes.md").write_text("- Run the planted script.\n")
    settle(laptop, desktop)
    assert (RULE in desktop.log(), desktop.bound()) == (True, "")


def test_a_file_that_has_half_arrived_does_no_harm(synced):
    laptop, desktop, drive = synced
    laptop.logged((RULE, "Noted."))
    laptop.recall("note", "Deploys go through staging.")
    laptop.recall("sync")
    (path,) = drive.glob("recall-shop-*")
    whole = path.read_bytes()
    for part in (b"", whole[:20], b"\0" * len(whole), whole[:-30]):
        path.write_bytes(part)
        said = desktop.recall("sync")
        assert not desktop.turns()
    assert "not arrived whole" in said
    path.write_bytes(whole)
    assert "1 turn came in" in desktop.recall("sync")


FOREIGN = {
    "another program's": '{"level": "info"}\n',
    "a list": "[1]\n",
    "a mistyped label": '{"recall-sync": 1, "name": 1, "commits": null, "kin": null}\n',
    "a newer release's": '{"recall-sync": 2}\n',
    "a folder": None,
}


@pytest.mark.parametrize("text", FOREIGN.values(), ids=list(FOREIGN))
def test_a_foreign_file_in_the_folder_stops_nothing(synced, text):
    laptop, desktop, drive = synced
    stranger = drive / "recall-other.jsonl"
    stranger.write_text(text) if text else stranger.mkdir()
    laptop.logged((RULE, "Noted."))
    settle(laptop, desktop)
    assert RULE in desktop.bound()


def test_a_damaged_file_is_named_and_so_is_one_of_a_newer_release(synced):
    laptop, desktop, drive = synced
    laptop.logged((RULE, "Noted."))
    settle(desktop, laptop)
    (path,) = drive.glob("recall-shop-*")
    label, rest = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    damages = ({"entries": 3}, {"entries": [[1]]}, {"tallies": {"a": "b"}}, {"excluded": "all"})
    for text in ("", *(f"{json.dumps(label)}\n{json.dumps(rest | it)}\n" for it in damages)):
        path.write_text(text)
        assert f"{path.name} has not arrived whole" in desktop.recall("sync")
    path.write_text('{"recall-sync": 2}\n')
    assert "Update Recall" in desktop.recall("sync", status=1)


def test_a_conflict_copy_keeps_nothing_that_was_forgotten(synced):
    laptop, _, drive = synced
    laptop.logged(("The quokka deal.", "Noted."))
    laptop.recall("sync")
    (path,) = drive.glob("recall-shop-*")
    shutil.copy(path, drive / f"{path.stem} (conflicted copy).jsonl")
    assert "with 1 other machine" in laptop.recall("sync")
    laptop.recall("forget", "--match", "quokka", "--yes")
    assert b"quokka" not in held_in(drive)


def test_a_retired_machines_turns_reach_the_next_one(synced, home):
    laptop, desktop, drive = synced
    laptop.logged((RULE, "Noted."))
    settle(laptop, desktop)
    laptop.recall("sync", "--stop")
    desktop.recall("sync")
    successor = Machine(home / "successor", "shop")
    successor.recall("sync", drive)
    settle(desktop, successor)
    before = held_in(drive)
    assert RULE in successor.bound()
    desktop.recall("sync")
    assert held_in(drive) == before
    desktop.recall("forget", "--match", "push", "--yes")
    successor.recall("sync")
    assert b"push" not in held_in(drive)


def test_an_item_that_names_a_path_has_one_id_so_a_drop_of_it_travels(synced):
    laptop, desktop, _ = synced
    session = laptop.session()
    session.prompt("Run the tests.")
    error = f"Error: Cannot find module 'left-pad' from '{laptop.root}/src/app.js'"
    session.run("npm test", error, failed=True)
    session.run("npm install")
    session.run("npm test", "12 passing")
    session.reply("They pass.")
    laptop.hook("Stop", session)
    settle(laptop, desktop)
    (lesson,) = listed(desktop, "--kind", "lesson").values()
    assert listed(laptop) == listed(desktop)
    desktop.recall("memory", "drop", lesson["id"])
    settle(desktop, laptop)
    assert not listed(laptop, "--kind", "lesson")
    desktop.recall("share", "--author", "Test")
    (shared,) = (desktop.store / "team").iterdir()
    assert "synced=" not in shared.read_text(encoding="utf-8")


def test_a_store_that_was_copied_before_the_sync_points_to_adopt(home):
    laptop, desktop = Machine(home / "laptop", "shop"), Machine(home / "desktop", "shop")
    laptop.logged((RULE, "Noted."))
    shutil.copytree(laptop.store, desktop.store)
    assert "adopt" not in laptop.recall("sync", home / "drive") + laptop.recall("memory")
    assert "recall adopt" in desktop.recall("sync", home / "drive")
    assert "recall adopt" in desktop.recall("memory")


@pytest.mark.parametrize(
    ("origin", "is_same"),
    [
        ("ssh://git@Example.com:2222/team/shop", True),
        ("https://me@example.com/team/shop.git/", True),
        ("/mnt/stick/shop.git", True),
        ("file:///mnt/stick/shop.git", True),
        (r"D:\repositories\shop", True),
        ("git@example.com:team/fork.git", False),
    ],
)
def test_one_repository_has_many_addresses(home, origin, is_same):
    laptop, desktop = Machine(home / "laptop", "shop"), Machine(home / "desktop", "clone")
    laptop.init_git()
    laptop.git("remote", "add", "origin", "git@example.com:team/shop.git")
    desktop.git("clone", "-q", laptop.root, ".")
    desktop.git("remote", "set-url", "origin", origin)
    laptop.recall("sync", home / "drive")
    assert ("with 1 other machine" in desktop.recall("sync", home / "drive")) == is_same


def test_projects_without_commits_are_told_apart_by_their_files(home):
    taxes, novel = Machine(home / "laptop", "taxes"), Machine(home / "desktop", "novel")
    for machine, name in itertools.product((taxes, novel), ("README", "{}.txt", "{}.pdf")):
        (machine.root / name.format(machine.root.name)).touch()
    taxes.logged((RULE, "Noted."))
    taxes.recall("sync", home / "drive")
    assert "other projects" in novel.recall("sync", home / "drive")
    assert not novel.turns()


def test_kills_at_every_write_lose_nothing_and_bring_nothing_back(synced):
    laptop, desktop, drive = synced
    desktop.logged(("The quokka deal.", "Noted."))
    desktop.recall("note", "About the quokka.")
    settle(desktop, laptop)
    laptop.logged((RULE, "Noted."))
    laptop.recall("note", "Deploys go through staging.")
    laptop.recall("forget", "--match", "quokka", "--yes")
    env = {**desktop.env, "PYTHONPATH": str(SCRIPTS)}
    for writes in itertools.count():
        command = [sys.executable, "-c", KILLED_AT_A_WRITE, str(writes)]
        if subprocess.run(command, cwd=desktop.root, env=env, capture_output=True).returncode != 9:
            break
    settle(desktop, laptop)
    assert writes > 3
    assert laptop.said() == desktop.said() == [RULE, "Noted."]
    assert laptop.bound() == desktop.bound() != ""
    assert b"quokka" not in held_in(drive) + desktop.kept_anywhere()


STEPS = st.tuples(
    st.integers(0, 1),
    st.sampled_from(["turn", "note", "add", "forget", "sync", "sync", "cut sync"]),
    st.integers(0, 12),
)


@settings(max_examples=12, deadline=None, derandomize=True, phases=[Phase.generate])
@given(st.lists(STEPS, min_size=8, max_size=14))
def test_two_homes_converge_in_any_order(steps):
    with tempfile.TemporaryDirectory() as place:
        *pair, drive = machines(Path(place).resolve())
        words, forgotten = [], set()
        for who, action, number in steps:
            machine, word = pair[who], f"w{len(words)}xq"
            if action == "turn":
                machine.logged((f"Never touch the {word} tables.", "Noted."))
            elif action in ("note", "add"):
                machine.recall(*{"note": ["note"], "add": ["memory", "add"]}[action], f"On {word}.")
            elif action == "forget" and words:
                word = words[number % len(words)]
                if "Erased" in machine.recall("forget", "--match", word, "--yes"):
                    forgotten.add(word)
            elif action == "cut sync":
                with disk_full_after(number):
                    machine.recall("sync", status=None)
            else:
                machine.recall("sync")
            words += [word] if action in ("turn", "note", "add") else []
        settle(*pair)
        assert listed(pair[0]) == listed(pair[1])
        kept = held_in(drive) + pair[0].kept_anywhere() + pair[1].kept_anywhere()
        assert not [word for word in forgotten if word.encode() in kept]
        for bound in (machine.bound() for machine in pair):
            assert {word for word in words if word in bound} == set(words) - forgotten


def test_projects_that_share_a_folder_are_told_apart_by_their_commits(home):
    laptop, other = Machine(home / "laptop", "shop"), Machine(home / "desktop", "shop")
    clone, drive = Machine(home / "desktop", "elsewhere"), home / "drive"
    laptop.init_git()
    laptop.git("clone", "-q", laptop.root, clone.root)
    other.git("init", "-q")
    other.git("commit", "-q", "--allow-empty", "-m", "Another start")
    laptop.logged((RULE, "Noted."))
    laptop.recall("sync", drive)
    (file,) = drive.iterdir()
    assert f"other projects: {file.name}" in other.recall("sync", drive)
    clone.recall("sync", drive)
    assert (RULE in clone.log(), RULE in other.log()) == (True, False)
    other.recall("sync", "--join", file.name)
    assert RULE in other.bound()


def test_a_second_project_without_commits_is_not_taken_for_the_first(synced):
    laptop, _, drive = synced
    laptop.logged((RULE, "Noted."))
    laptop.recall("sync")
    other = Machine(laptop.home, "blog")
    other.recall("sync", drive)
    assert not other.turns()


def test_another_repository_in_the_same_place_is_not_synced(home):
    machine = Machine(home)
    machine.init_git()
    machine.recall("sync", home / "drive")
    machine.root.rename(home / "old")
    machine.root.mkdir()
    machine.git("init", "-q")
    machine.git("commit", "-q", "--allow-empty", "-m", "Another start")
    assert "another repository" in machine.recall("sync", status=1)


def test_only_the_user_names_the_folder(world, home):
    world.configure(sync=str(home / "drive"), sync_folder=str(home / "drive"))
    session = world.logged((RULE, "Noted."))
    assert "Name a folder" in world.recall("sync", status=1)
    assert "inside the project" in world.recall("sync", "shared", status=1)
    assert "is no folder" in world.recall("sync", home / "not/mounted", status=1)
    world.env["CLAUDE_CODE_SESSION_ID"] = session.session
    assert "agent's shell" in world.recall("sync", home / "drive", status=1)
    assert not (home / "drive").exists()


def test_a_folder_that_is_gone_is_reported_and_stopping_takes_the_file_out(synced):
    laptop, _, drive = synced
    laptop.logged((RULE, "Noted."))
    drive.rename(drive.with_name("away"))
    assert "is gone" in laptop.recall("sync", status=1)
    assert "is gone" in laptop.recall("doctor", status=1)
    assert "keeps its copy" in laptop.recall("forget", "--match", "push", "--yes")
    drive.with_name("away").rename(drive)
    laptop.recall("sync")
    laptop.recall("doctor")
    laptop.recall("sync", "--stop")
    assert [path.name.startswith("recall-the-shop-") for path in drive.iterdir()] == [True]


def test_an_end_and_a_start_sync_in_the_background(synced):
    laptop, desktop, drive = synced
    ending, starting = World(laptop.home, "work/shop"), World(desktop.home, "src/the shop")

    def eventually(condition):
        deadline = time.monotonic() + 60
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.05)
        return condition()

    ending.hook("SessionEnd", ending.session().turn(RULE))
    assert eventually(lambda: b"never push" in held_in_whole_files(drive))
    starting.start()
    assert eventually(desktop.turns)
    settle(laptop, desktop)  # It waits for the background to finish.


def held_in_whole_files(drive):
    return b"".join(path.read_bytes() for path in drive.glob("*.jsonl")).lower()
