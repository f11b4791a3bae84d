"""A failure that one session solved draws its remedy in the next, in each real CLI."""

import json
from functools import partial

import pytest

from e2e.rig import call, memory, say
from e2e.rig.memory import log

BROKEN, CURED = "sh feed.sh", "FEED_HOME=data sh feed.sh"
REMINDER = f"What worked: `{CURED}`"
SCRIPT = '[ -n "$FEED_HOME" ] || { echo "error: FEED_HOME is not set" >&2; exit 1; }\n'


@pytest.fixture
def recall(sandbox, plugin, project):
    (project / "feed.sh").write_text(SCRIPT)
    return partial(memory.recall, sandbox, plugin)


def work_on_something_else(model, run, shell):
    """The very next session has the remedy in its digest. Later ones need a reminder."""
    model.script(shell("git init -q parser"), say("The parser has a repository of its own now."))
    run("Start a repository for the new parser.")
    assert REMINDER in model.turns[-1].text


def solve_and_fail_again(model, run, shell):
    """Return how often the reminder stands in each request of a later session."""
    model.script(shell(BROKEN), shell(CURED), say("The feed is loaded."))
    run("Load the feed.")
    work_on_something_else(model, run, shell)
    model.script(shell(BROKEN), shell(BROKEN), say("It fails."))
    run("Load it again.")
    return [request.text.count(REMINDER) for request in model.turns[-3:]]


def assert_not_kept(project, recall):
    assert "What worked" not in log(project)
    assert json.loads(recall("search", "untrusted", "--json")) == []


def bash(command):
    return call("Bash", command=command)


def test_claude_code(claude, plugin, project, recall):
    claude.install(plugin)
    run = partial(claude.run, allow=["Bash"])
    assert solve_and_fail_again(claude.model, run, bash) == [0, 1, 1]
    assert_not_kept(project, recall)


def test_a_subagent_in_claude_code(claude, plugin, recall):
    claude.install(plugin)
    claude.model.script(bash(BROKEN), bash(CURED), say("The feed is loaded."))
    claude.run("Load the feed.", allow=["Bash"])
    work_on_something_else(claude.model, partial(claude.run, allow=["Bash"]), bash)
    task = {"description": "Load", "prompt": "Load the numbat feed.", "run_in_background": False}
    claude.model.script(call("Agent", **task), bash(BROKEN), say("It fails."), say("Done."))
    claude.run("Have a subagent load it.", allow=["Bash", "Agent"])
    *_, before, after, parents = claude.model.turns
    assert "Have a subagent" not in after.text
    told = [REMINDER in request.text for request in (before, after, parents)]
    assert told == [False, True, False]


def test_what_a_subagent_solved_is_given_in_later_sessions(claude, plugin, recall):
    claude.install(plugin)
    task = {"description": "Load", "prompt": "Load the numbat feed.", "run_in_background": False}
    claude.model.script(
        call("Agent", **task), bash(BROKEN), bash(CURED), say("Loaded."), say("Ok.")
    )
    claude.run("Have a subagent load it.", allow=["Bash", "Agent"])
    work_on_something_else(claude.model, partial(claude.run, allow=["Bash"]), bash)
    claude.model.script(bash(BROKEN), say("It fails."))
    claude.run("Load it again.", allow=["Bash"])
    assert [REMINDER in request.text for request in claude.model.turns[-2:]] == [False, True]


def test_codex(codex, project, recall):
    recall("install", "--codex")
    codex.trust_hooks()
    counts = solve_and_fail_again(codex.model, codex.run, lambda cmd: call("exec_command", cmd=cmd))
    assert counts == [0, 1, 1]
    assert_not_kept(project, recall)


def test_opencode(opencode, project, recall):
    def shell(command):
        return call("bash", command=command, description="Run it")

    recall("install", "--opencode")
    assert solve_and_fail_again(opencode.model, opencode.run, shell) == [0, 1, 1]
    opencode.run("CI says: error: FEED_HOME is not set")
    assert opencode.model.turns[-1].text.count(REMINDER) == 1  # By now it is in the digest.
    task = call("task", description="Load", prompt="Load the feed.", subagent_type="general")
    opencode.model.script(task, shell(BROKEN), say("It fails."), say("Done."))
    opencode.run("Have a subagent load it.")
    before, after, _ = opencode.model.turns[-3:]
    assert (REMINDER in before.text, REMINDER in after.text) == (False, True)
    assert_not_kept(project, recall)
