"""Updating from release 0.1.0, with what it installed and stored, in each harness that it had."""

import shutil
import subprocess
from functools import partial

import pytest

from e2e.conftest import REPOSITORY
from e2e.rig import call, memory
from e2e.rig.memory import fenced, log
from e2e.rig.opencode2 import OpenCode2
from recall_memory import __version__

RELEASE = "e3911df"
RULE = "Never touch the billing tables."
NOTE = "Deploys go through staging."


@pytest.fixture
def copy(tmp_path):
    """The user's copy of Recall, at first that of the release."""
    git = ["git", "-c", f"safe.directory={REPOSITORY}"]
    archive = [*git, "archive", f"--output={tmp_path / 'release.tar'}", RELEASE]
    if subprocess.call(archive, cwd=REPOSITORY):
        pytest.skip(f"needs a clone with commit {RELEASE}")
    shutil.unpack_archive(tmp_path / "release.tar", tmp_path / "recall")
    return tmp_path / "recall"


@pytest.fixture
def recall(sandbox, copy):
    return partial(memory.recall, sandbox, copy)


@pytest.fixture
def work_and_pull(copy, plugin, project, recall):
    def work_and_pull(harness):
        harness.run(f"Write the wombat importer for the feed. {RULE}")
        recall("note", NOTE)
        assert (RULE in log(project), "0.1.0" in recall("--version")) == (True, True)
        shutil.rmtree(copy)
        shutil.copytree(plugin, copy)

    return work_and_pull


def assert_remembered(harness, project, prompt="Now the exporter."):
    harness.run(prompt)
    request = harness.model.turns[-1]
    (binding,) = (block for block in fenced(request) if "## Rules in force" in block)
    assert RULE in binding
    assert all(text in "".join(fenced(request)) for text in (NOTE, "wombat"))
    assert [log(project).count(text) for text in (RULE, prompt)] == [1, 1]


def test_claude_code(claude, copy, project, recall, work_and_pull):
    claude.install(copy)
    work_and_pull(claude)
    claude.cli("plugin", "marketplace", "update", "recall")
    claude.cli("plugin", "update", "recall@recall")
    assert __version__ in claude.cli("plugin", "list").stdout
    assert_remembered(claude, project)
    assert RULE in claude.run("/recall:memory").text
    recall("doctor")

    claude.cli("plugin", "uninstall", "recall@recall")
    claude.cli("plugin", "marketplace", "remove", "recall")
    claude.run("Without it.")
    assert not fenced(claude.model.turns[-1])
    assert (RULE in log(project), "Without it." in log(project)) == (True, False)


def test_codex(codex, project, recall, work_and_pull):
    recall("install", "--codex")
    codex.trust_hooks()
    work_and_pull(codex)
    recall("install", "--codex")
    listing = codex.trust_hooks()
    assert (listing["warnings"], listing["errors"]) == ([], [])
    assert_remembered(codex, project)
    recall("doctor")


def test_opencode_with_the_releases_plugin_and_then_opencode_2(
    opencode, project, recall, sandbox, work_and_pull
):
    recall("install", "--opencode")
    work_and_pull(opencode)
    assert_remembered(opencode, project)
    opencode.model.script(call("recall_recall", query="exporter"))
    opencode.run("What came next?")
    assert "Now the exporter." in fenced(opencode.model.turns[-1])[-1]
    recall("doctor")
    with OpenCode2(sandbox) as upgraded:
        assert "recall install --opencode" in recall("doctor", check=False)
        recall("install", "--opencode")
        assert_remembered(upgraded, project, "Now the report.")
        recall("install", "--opencode", "--uninstall")
    assert not (project / "opencode.json").exists()
