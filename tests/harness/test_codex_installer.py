import os

import pytest

from support.world import ROOT


def test_without_codex_the_steps_are_printed(world):
    world.env["PATH"] = ""
    said = world.recall("install", "--codex")
    for step in (
        "codex plugin marketplace add",
        str(ROOT),
        "codex plugin add recall@recall",
        "/hooks",
    ):
        assert step in said


@pytest.mark.skipif(os.name == "nt", reason="the stand-in needs a #! line")
def test_a_failure_gives_codexs_reason_and_the_steps(world):
    program = world.home / "bin/codex"
    program.parent.mkdir()
    program.write_text("#!/bin/sh\necho no such command >&2; exit 2\n")
    program.chmod(0o755)
    world.env["PATH"] = str(program.parent)
    said = world.recall("install", "--codex", status=1)
    assert "no such command" in said
    assert "codex plugin add" in said


def test_a_harness_must_be_named(world):
    assert "--opencode or --codex" in world.recall("install", status=1)
