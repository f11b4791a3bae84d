import os

import pytest

from recall_memory.base import seal, user
from recall_memory.base.errors import RecallError
from support.marks import posix_only


@pytest.fixture
def no_home(world, monkeypatch):
    """A container's user: no HOME, and no entry in the password file."""

    def no_entry(uid):
        raise KeyError(uid)

    monkeypatch.delenv("HOME")
    monkeypatch.setattr("pwd.getpwuid", no_entry)
    monkeypatch.chdir(world.root)


@posix_only
def test_without_a_home_no_key_falls_into_the_project(world, no_home):
    assert seal.machine_key(create=True) == b""
    assert seal.sealed("state", create=True) == seal.sealed("state")
    assert os.listdir(world.root) == []


@posix_only
def test_without_a_home_the_remedy_is_named(no_home):
    with pytest.raises(RecallError, match="Set HOME"):
        user.create(user.config_folder())


@posix_only
def test_an_xdg_folder_serves_without_a_home(world, no_home, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(world.home / "state"))
    assert seal.machine_key(create=True) == (world.home / "state/recall/key").read_bytes()
