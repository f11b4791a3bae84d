import os

import pytest
from hypothesis import HealthCheck, settings

from support.world import World

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the real home folder, or the agent that may be running it."""
    folder = tmp_path_factory.mktemp("home").resolve()
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "CODEX", "COPILOT", "GEMINI", "OPENCODE", "XDG_", "GIT_")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    return folder


@pytest.fixture
def world(home):
    return World(home)
