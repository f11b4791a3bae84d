import pytest

from recall_memory.base import checkout
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from support.marks import posix_only


@pytest.mark.parametrize("marker", [".git", ".recall", "recall.config.json"])
def test_the_root_is_the_nearest_marked_folder(world, marker):
    (world.root / marker).touch()
    (world.root / "src/api").mkdir(parents=True)
    assert Project(str(world.root / "src/api")).root == str(world.root)


def test_the_search_never_climbs_to_the_home_folder(world):
    (world.home / ".git").mkdir()
    assert world.project.root == str(world.root)


def test_a_linked_worktree_maps_to_its_main_checkout(world):
    worktree = world.worktree("feature")
    project = Project(str(worktree))
    assert (project.root, project.worktree) == (str(world.root), str(worktree))
    assert checkout.branch(project.worktree) == "feature"
    assert world.project.folders() == [str(world.root), str(worktree)]
    assert world.project.owns(str(worktree))


def test_a_worktrees_own_config_can_turn_capture_off(world):
    worktree = world.worktree("feature")
    (worktree / "recall.config.json").write_text('{"capture_history": false}')
    assert not Project(str(worktree)).config.capture_history


def test_a_shipped_git_file_cannot_claim_another_project(world):
    impostor = world.home / "download"
    impostor.mkdir()
    (impostor / ".git").write_text((world.worktree("feature") / ".git").read_text())
    assert Project(str(impostor)).root == str(impostor)


@pytest.mark.parametrize(
    "output_dir",
    [
        "/tmp/x",
        "C:\\x",
        "../x",
        "a/../b",
        "~/x",
        ".",
        ".git/x",
        ".GIT",
        ".claude/x",
        "a\\..\\..\\b",
    ],
)
def test_an_output_dir_outside_its_place_is_refused(world, output_dir):
    world.configure(output_dir=output_dir)
    with pytest.raises(RecallError, match="output_dir"):
        Project(str(world.root))


def test_a_folder_with_other_uses_is_not_hidden_from_git(world):
    (world.root / "src").mkdir()
    (world.root / "src/main.py").touch()
    (world.root / "src/notes.md").touch()
    world.configure(output_dir="src")
    with pytest.raises(RecallError, match="holds other files"):
        Project(str(world.root))


@posix_only
@pytest.mark.parametrize("target", ["..", ".git"])
def test_an_output_dir_that_is_a_link_out_is_refused(world, target):
    (world.root / ".git").mkdir()
    world.store.symlink_to(target)
    with pytest.raises(RecallError, match="output_dir"):
        Project(str(world.root))
