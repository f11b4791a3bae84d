import os

import pytest

from recall_memory.cli import checks
from support.marks import posix_only


def problems(world):
    findings = checks.examine(str(world.root), str)
    return " ".join(f"{f.detail} {f.remedy}" for f in findings if f.status == "problem")


@pytest.mark.skipif(os.name != "posix" or os.getuid() != 0, reason="Only root can give files away.")
def test_a_repository_that_git_refuses_is_named(world):
    world.init_git()
    assert not problems(world)
    os.chown(world.root, 12345, 12345)
    assert f"safe.directory '{world.root}'" in problems(world)


@posix_only
def test_a_missing_home_is_named(world, monkeypatch):
    monkeypatch.setattr("os.path.expanduser", str)
    assert "Set HOME" in problems(world)
