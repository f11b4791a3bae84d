"""Memory follows a project that is moved, and is shared by all of a repository's worktrees."""

import ntpath
import shutil
import unicodedata
from pathlib import Path

import pytest

from recall_memory.base import paths
from recall_memory.base.project import Project
from recall_memory.base.store import outside_folder
from recall_memory.history.log import Log
from support.marks import posix_only
from support.world import World

RULE = "Never log card numbers."


def built(world, client, **options):
    """A session whose tool output, which only its transcript holds, names `client`."""
    session = world.session(**options)
    session.prompt(f"Build the shop. {RULE}")
    session.run("make", f"built the target for client {client}")
    session.reply("The build passes.")
    return session


def finds(world, word, cwd=None):
    return f"client {word}" in world.recall("search", word, "--json", cwd=cwd)


def copy_and_delete(old, new):
    shutil.copytree(old, new, dirs_exist_ok=True)
    Project(str(new))
    shutil.rmtree(old)


def rename(old, new):
    new.rmdir()
    old.rename(new)


def rename_and_link(old, new):
    rename(old, new)
    old.symlink_to(new)


def rename_twice(old, new):
    between = old.rename(old.with_name("between"))
    Project(str(between))
    rename(between, new)


def rename_and_leave_litter(old, new):
    rename(old, new)
    (old / ".idea").mkdir(parents=True)


def rename_without_records(old, new):
    shutil.rmtree(Path(outside_folder(str(old))).parent)
    shutil.rmtree(old / ".recall/.local")
    rename(old, new)


@pytest.mark.parametrize(
    "move",
    [
        rename,
        rename_twice,
        rename_and_leave_litter,
        rename_without_records,
        pytest.param(copy_and_delete, marks=posix_only),
        pytest.param(rename_and_link, marks=posix_only),
    ],
)
def test_a_moved_project_keeps_its_past(world, move):
    world.hook("Stop", built(world, "pelican"))
    (world.root / "api").mkdir()
    built(world, "heron", folder=world.root / "api")
    moved = World(world.home, "elsewhere/store")
    move(world.root, moved.root)

    assert finds(moved, "pelican")
    assert finds(moved, "heron")
    moved.recall("import")
    assert len(moved.turns()) == 2
    assert RULE in moved.start()[0]
    log = Log(moved.project.store)
    assert [turn.proved for turn in log.proved_turns(log.timeline())] == [True, True]
    moved.recall("forget", "--match", "pelican", "--yes")
    assert not finds(moved, "pelican")
    assert b"pelican" not in moved.stored_bytes()


def test_a_project_that_is_renamed_and_cleaned_at_once_is_still_known(world):
    world.init_git()
    world.hook("Stop", built(world, "pelican"))
    Path(outside_folder(str(world.root)), "kept").write_text("turn 1\n")
    moved = World(world.home, "store")
    rename(world.root, moved.root)
    moved.git("clean", "-xdfq")
    assert finds(moved, "pelican")
    assert Path(outside_folder(str(moved.root)), "kept").read_text() == "turn 1\n"


def test_a_project_gets_nothing_from_the_next_one_in_its_old_folder(world):
    world.init_git()
    world.hook("Stop", built(world, "pelican"))
    moved = World(world.home, "store")
    rename(world.root, moved.root)
    assert moved.project.owns(str(world.root))
    successor = World(world.home)
    successor.init_git()
    successor.hook("Stop", built(successor, "heron"))
    assert moved.project.has_left(str(world.root))
    assert finds(moved, "pelican")
    assert not finds(moved, "heron")
    successor.root.rename(world.home / "third")
    assert not finds(moved, "heron")


def test_a_copy_does_not_take_the_originals_sessions(world):
    (world.root / "main.py").touch()
    world.hook("Stop", built(world, "pelican"))
    copy = shutil.copytree(world.root, world.home / "copy")
    assert not Project(str(copy)).owns(str(world.root))
    assert not Project(str(copy)).has_left(str(world.root))


def test_a_log_that_git_brought_names_no_former_folder(world):
    world.hook("Stop", built(world, "pelican"))
    clone = World(world.home, "clone")
    clone.init_git()
    shutil.move(world.store, clone.store)
    shutil.rmtree(world.root)
    clone.git("add", "-f", ".recall/history.md")
    assert not clone.project.owns(str(world.root))


def bare(world, name="shop/.bare"):
    world.git("clone", "-q", "--bare", world.root, world.home / name)
    world.git("worktree", "add", "-q", world.home / "shop/main", "main", cwd=world.home / name)
    return world.home / "shop/main"


def bare_beside(world):
    return bare(world, "shop.git")


def submodule(world):
    outer = World(world.home, "outer")
    outer.init_git()
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", world.root, "lib")
    return outer.root / "lib"


def separate(world):
    main = world.home / "shop"
    world.git("clone", "-q", "--separate-git-dir", world.home / "shop.git", world.root, main)
    return main


@pytest.fixture(params=[bare, bare_beside, submodule, separate])
def checkouts(world, request):
    world.init_git()
    main, linked = request.param(world), world.home / "wrapping"
    world.git("worktree", "add", "-q", "-b", "wrapping", linked, cwd=main)
    return main, linked


def test_removing_a_worktree_loses_nothing(world, checkouts):
    main, linked = checkouts
    world.hook("Stop", built(world, "pelican", folder=linked))
    built(world, "heron", folder=linked)
    world.git("worktree", "remove", linked, cwd=main)
    assert RULE in world.recall("log", cwd=main)
    assert finds(world, "pelican", cwd=main)
    assert finds(world, "heron", cwd=main)


def test_a_store_that_a_worktree_had_to_itself_is_taken_in(world, checkouts):
    for number, folder in enumerate(checkouts):
        apart = World(world.home, f"apart {number}")
        apart.logged((f"Forgotten {number}", "Done."))
        apart.recall("forget", "--match", "Forgotten", "--yes")
        apart.logged((f"Request {number}", "Done."))
        apart.recall("note", f"Note {number}")
        shutil.copytree(apart.store, folder / ".recall")
    main, linked = checkouts
    store = Project(str(main)).store
    world.git("worktree", "remove", linked, cwd=main)
    log = world.recall("log", cwd=main)
    assert [log.count(f"Request {number}") for number in (0, 1)] == [1, 1]
    assert sorted(store.read("notes.md").splitlines()) == ["- Note 0", "- Note 1"]
    assert Project(str(main)).owns(str(linked))
    assert store.read("excluded").count("turn ") == 2


def test_a_bare_repositorys_worktree_keeps_its_settings_and_shares_where_git_sees(world):
    world.init_git()
    main = bare(world)
    (main / "recall.config.json").write_text('{"output_dir": "refs", "summary_sentences": 3}')
    project = Project(str(main))
    assert project.config.summary_sentences == 3
    assert project.store.folder == str(world.home / "shop/.bare/.recall")
    world.hook("Stop", built(world, "pelican", folder=main))
    world.recall("share", "--author", "Test", cwd=main)
    assert "refs/team/" in world.git("status", "--porcelain", "-uall", cwd=main)


def test_shared_memory_is_never_moved_beside_a_log_that_git_tracks(world):
    world.init_git()
    main, public = bare(world), world.home / "public"
    world.git("worktree", "add", "-q", "-b", "public", public, cwd=main)
    world.hook("Stop", built(world, "pelican", folder=main))
    (public / ".recall").mkdir()
    (public / ".recall/history.md").touch()
    world.git("add", ".recall", cwd=public)
    assert Project(str(public)).store.names() == ["history.md"]
    assert RULE in world.recall("log", cwd=main)


def test_a_folder_with_decomposed_accents_owns_sessions_that_compose_them(home):
    world = World(home, unicodedata.normalize("NFD", "café 한글"))
    world.init_git()
    built(world, "pelican", folder=home / "café 한글" / "api")
    assert finds(world, "pelican")


def test_a_drive_letter_counts_in_either_case(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(paths, "os", type("os", (), {"path": ntpath}))
        assert paths.real(r"c:\work\shop") == r"C:\work\shop"
        assert paths.is_within(r"c:\Work\shop\api", r"C:\work\shop")
        assert not paths.is_within(r"c:\work\shop2", r"C:\work\shop")
