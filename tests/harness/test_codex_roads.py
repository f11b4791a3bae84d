"""Every place in a Codex rollout that can hold the user's words, or the turn's work."""

import json
import uuid

import pytest

from recall_memory.base import clock
from recall_memory.base.turn import join
from recall_memory.harness.codex import reader as codex


class Rollout:
    def __init__(self, world, **meta):
        self.id, self.seconds, self.turn_id = str(uuid.uuid4()), 1.8e9, ""
        self.path = world.home / f".codex/sessions/rollout-2027-01-15T08-00-00-{self.id}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.is_old = "history_mode" not in meta
        self.write("session_meta", {"id": self.id, "cwd": "/shop", "source": "cli", **meta})

    def write(self, kind, payload):
        self.seconds += 1
        record = {"timestamp": clock.from_epoch(self.seconds), "type": kind, "payload": payload}
        with self.path.open("a") as file:
            file.write(json.dumps(record) + "\n")
        return self

    def event(self, kind, **fields):
        return self.write("event_msg", {"type": kind, **fields})

    def item(self, kind, **fields):
        item = {"type": kind, "id": str(uuid.uuid4()), **fields}
        return self.event("item_completed", turn_id=self.turn_id, item=item)

    def turn(self, prompt):
        self.turn_id = str(uuid.uuid4())
        self.event("task_started", turn_id=self.turn_id)
        if self.is_old:
            return self.event("user_message", message=prompt)
        return self.item("UserMessage", text=prompt) if prompt else self

    def call(self, name, output, **arguments):
        call = {"type": "function_call", "call_id": str(uuid.uuid4())}
        self.write("response_item", {**call, "name": name, "arguments": json.dumps(arguments)})
        result = {**call, "type": "function_call_output", "output": output}
        return self.write("response_item", result)

    def read(self):
        """Read it as it grows by a line at a time, which must be the same as reading it whole."""
        source, lines = codex.identify(str(self.path)), self.path.read_bytes().splitlines(True)
        whole = join(entry for entry, _ in codex.read(source, {}) if entry.events)
        entries, cursor = [], {}
        for count in range(len(lines)):
            self.path.write_bytes(b"".join(lines[: count + 1]))
            for entry, after in codex.read(source, cursor):
                entries += [entry] if entry.events else []
                cursor = json.loads(json.dumps(after))
        assert [set(turn.events) for turn in join(entries)] == [set(t.events) for t in whole]
        return whole

    def told(self, *kinds):
        return [[(e.text, e.status) for e in turn.of(*kinds)] for turn in self.read()]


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
    assert old.told("command", "changed", "failure") == [
        [
            *(("make", "failed"), ("rm a.py", "ok"), ("/shop/src/a.py", "removed")),
            *(("/shop/b.py", ""), ("apply_patch", "")),
        ]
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
