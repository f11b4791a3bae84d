"""Every place in a Codex rollout that can hold the user's words, or the turn's work."""

import json
import os

import pytest

from support.rollout import Rollout


@pytest.fixture
def rollout(world):
    return Rollout(world, history_mode="paginated").turn("Build it.")


@pytest.mark.parametrize(
    ("counts", "undone"), [([1], 1), ([2], 2), ([1, 1], 2), ([9], 3), ([0], 0)]
)
def test_a_rollback_at_the_end_undoes_that_many_turns(world, counts, undone):
    old = Rollout(world).turn("One.").turn("Two.").turn("Three.")
    for count in counts:
        old.event("thread_rolled_back", num_turns=count)
    assert [turn.undone for turn in old.read()] == [False] * (3 - undone) + [True] * undone


def test_the_older_format_tells_of_commands_and_patches(world):
    old = Rollout(world).turn("Build it.")
    old.call("exec_command", "Process exited with code 2\nOutput:\nno rule", cmd="make")
    ran = json.dumps({"output": "", "metadata": {"exit_code": 0}})
    old.call("shell", ran, command=["bash", "-lc", "rm a.py"], workdir="/shop/src")
    old.call("apply_patch", ran, input="*** Begin Patch\n*** Add File: b.py\n+x")
    old.call("apply_patch", "apply_patch verification failed: no such lines", input="")
    (told,) = old.told("command", "changed", "failure")
    assert [(text.replace(os.sep, "/"), status) for text, status in told] == [
        *(("make", "failed"), ("rm a.py", "ok"), ("/shop/src/a.py", "removed")),
        *(("/shop/b.py", ""), ("apply_patch", "")),
    ]


def test_answers_are_picked_or_typed(rollout):
    asked = [{"id": "db", "question": "Which?", "options": [{"label": "SQLite"}]}]
    given = {"answers": {"db": {"answers": ["SQLite", "user_note: Keep it small."]}}}
    rollout.call("request_user_input", json.dumps(given), questions=asked)
    assert rollout.told("answer") == [[("SQLite", "picked"), ("Keep it small.", "")]]


def test_a_goal_opens_one_turn(rollout):
    rollout.event("thread_goal_updated", goal={"objective": "All tests pass"}).turn("")
    rollout.item("AgentMessage", text="They do.")
    rollout.event("thread_goal_updated", goal={"objective": "All tests pass", "status": "complete"})
    assert rollout.told("prompt", "reply")[1:] == [[("/goal All tests pass", ""), ("They do.", "")]]


def test_an_accepted_plan_is_an_approved_plan(rollout):
    rollout.item("Plan", text="1. Never block.").turn("Implement the plan.")
    assert [(e.kind, e.text) for e in rollout.read()[1].events] == [("plan", "1. Never block.")]


def test_a_failed_tool_is_logged(rollout):
    rollout.item("McpToolCall", server="db", tool="query", error={"message": "No such table."})
    assert [(e.text, e.detail) for e in rollout.read()[0].of("failure")] == [
        ("mcp__db__query", "No such table.")
    ]


def test_the_name_comes_from_the_index(world, rollout):
    names = [(rollout.id, "Old"), (rollout.id, "Gifts"), ("other", "Theirs")]
    lines = (json.dumps({"id": thread, "thread_name": name}) + "\n" for thread, name in names)
    (world.home / ".codex/session_index.jsonl").write_text("".join(lines))
    assert rollout.told("title") == [[("Gifts", "named")]]


def test_a_subagents_files_are_the_turns(world, rollout):
    child = Rollout(world, history_mode="paginated", source={"subagent": {}}).turn("Never ask.")
    child.item("FileChange", status="completed", changes={"/shop/a.py": {"type": "add"}})
    rollout.item("CollabAgentToolCall", receiver_thread_ids=[child.id]).turn("Next.")
    assert rollout.told("prompt", "changed") == [
        [("Build it.", ""), ("/shop/a.py", "")],
        [("Next.", "")],
    ]
