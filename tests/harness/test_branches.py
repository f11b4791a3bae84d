from recall_memory.base import clock
from recall_memory.harness.branches import Branches


def test_the_reflog_tells_the_branch_at_any_time(world):
    world.init_git()
    commit = world.git("rev-parse", "HEAD").strip()
    for seconds, target in ((2_000_000_000, ["-b", "feature"]), (2_000_000_100, [commit])):
        world.env["GIT_COMMITTER_DATE"] = f"{seconds} +0000"
        world.git("checkout", "-q", *target)
    times = [clock.from_epoch(2_000_000_000 + offset) for offset in (-1, 50, 150)]
    assert list(map(Branches(str(world.root)).at, times)) == ["main", "feature", ""]


def test_a_folder_that_is_gone_keeps_the_recorded_branch(world):
    assert Branches(str(world.root / "gone"), "topic").at(clock.now()) == "topic"
