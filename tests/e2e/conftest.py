"""Fixtures for the end-to-end tests. Start them with tests/e2e/run."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from e2e.rig.claude import Claude, OldestClaude
from e2e.rig.codex import Codex
from e2e.rig.copilot import Copilot
from e2e.rig.gemini import Gemini
from e2e.rig.opencode import OpenCode
from e2e.rig.opencode2 import OpenCode2
from e2e.rig.sandbox import Sandbox, is_sealed, pinned_binary

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if HERE in item.path.resolve().parents:
            item.add_marker(pytest.mark.e2e)


def require(present, reason):
    if not present:
        stop = pytest.fail if os.environ.get("RECALL_REQUIRE_E2E") else pytest.skip
        stop(reason)


def rig(harness, sandbox):
    reason = f"{harness.name} is not installed: tests/e2e/run installs it if npm is on PATH"
    require(pinned_binary(harness.pin or harness.name), reason)
    return harness(sandbox)


@pytest.fixture
def sandbox(tmp_path_factory):
    """The home and the git project that every harness in a test shares."""
    require(is_sealed(), "needs the network namespace that tests/e2e/run makes on Linux")
    return Sandbox(tmp_path_factory.mktemp("e2e"))


@pytest.fixture
def project(sandbox):
    return sandbox.project


@pytest.fixture
def claude(sandbox):
    with rig(Claude, sandbox) as harness:
        yield harness


@pytest.fixture
def oldest_claude(sandbox):
    with rig(OldestClaude, sandbox) as harness:
        yield harness


@pytest.fixture
def codex(sandbox):
    with rig(Codex, sandbox) as harness:
        yield harness


@pytest.fixture
def copilot(sandbox):
    with rig(Copilot, sandbox) as harness:
        yield harness


@pytest.fixture
def gemini(sandbox):
    with rig(Gemini, sandbox) as harness:
        yield harness


@pytest.fixture
def opencode(sandbox):
    with rig(OpenCode, sandbox) as harness:
        yield harness


@pytest.fixture
def opencode2(sandbox):
    with rig(OpenCode2, sandbox) as harness:
        yield harness


@pytest.fixture
def plugin(tmp_path_factory):
    """What a clone of the working tree would hold, in a path with spaces."""
    copy = tmp_path_factory.mktemp("plugin") / "my plugins" / "recall copy"
    # The throwaway HOME hides the user's own safe.directory setting.
    git = ["git", "-c", f"safe.directory={REPOSITORY}"]
    listing = subprocess.check_output(
        [*git, "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=REPOSITORY
    )
    for name in os.fsdecode(listing).split("\0"):
        if (REPOSITORY / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, copy / name)
    return copy


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """The system's Chromium, headless, driven by Playwright."""
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    require(executable, f"needs one of {', '.join(BROWSERS)} on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        env = {"HOME": str(tmp_path_factory.mktemp("browser")), "PATH": os.environ["PATH"]}
        chromium = playwright.chromium.launch(executable_path=executable, env=env)
        yield chromium
        chromium.close()
