import os
import subprocess

import pytest

from recall_memory.base import checkout, git


@pytest.fixture(params=["files", "reftable"])
def repository(world, request):
    try:
        world.git("init", "-q", *(["--ref-format=reftable"] if request.param == "reftable" else []))
    except subprocess.CalledProcessError:
        pytest.skip("Reftable needs git 2.45.")
    world.git("commit", "-q", "--allow-empty", "-m", "Start")
    return str(world.root)


def test_the_branch_and_its_switches_are_read(world, repository):
    before = checkout.head_version(repository)
    assert checkout.branch(repository) == "main"
    world.git("switch", "-qc", "fix/vat")
    assert checkout.branch(repository) == "fix/vat"
    assert checkout.head_version(repository) != before
    world.git("switch", "-q", "--detach")
    assert checkout.branch(repository) == ""
    world.git("switch", "-q", "main")
    moves = [(switch.old, switch.new) for switch in checkout.switches(repository)]
    assert moves == [("main", "fix/vat"), ("fix/vat", ""), ("", "main")]


def test_a_linked_worktree_has_its_own_branch(world, repository):
    world.git("worktree", "add", "-q", "-b", "feature", world.home / "feature")
    assert checkout.branch(str(world.home / "feature")) == "feature"


@pytest.mark.skipif(os.name != "posix" or os.getuid() != 0, reason="Only root can give files away.")
def test_another_users_repository_is_known_to_be_refused(world):
    assert not git.is_refused(str(world.root))
    world.init_git()
    assert not git.is_refused(str(world.root))
    os.chown(world.root, 12345, 12345)
    assert git.is_refused(str(world.root))
