"""Only `harness/` tells one harness from another, and it knows when it meets a new one."""

import ast
import json
import subprocess
import sys

import pytest

from recall_memory import harness, hooks
from support.agents import Copilot, Gemini
from support.world import SCRIPTS

FOREIGN = {
    "events": '{"type": "user.message", "id": "1", "data": {"content": "Hello."}}\n',
    "a header": '{"sessionId": "1", "projectHash": "2"}\n{"type": "user", "content": "Hello."}\n',
    "a near copy": '{"type": "user", "uuid": "1", "message": {"parts": [{"text": "Hello."}]}}\n',
    "plain text": "user: Hello.\nagent: Hi.\n",
}


def named_harnesses(source):
    """The harnesses that this code imports, reaches by attribute, or has as a string or a flag."""
    words = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            words.add(node.value.lower().removeprefix("--").removesuffix("-hook"))
        for field in ("module", "name", "attr", "id"):
            words.update(str(getattr(node, field, "")).split("."))
    return words & set(harness.HARNESSES)


def test_no_harness_is_named_outside_its_package():
    assert named_harnesses("from a.claude import b\nb.codex == 'opencode'") == {
        "claude",
        "codex",
        "opencode",
    }
    outside = [p for p in SCRIPTS.rglob("*.py") if "harness" not in p.relative_to(SCRIPTS).parts]
    assert outside
    assert [path.name for path in outside if named_harnesses(path.read_bytes())] == []


@pytest.mark.parametrize("event", ["SessionStart", "Stop"])
def test_claude_codes_hooks_load_no_code_of_the_agents_that_share_its_project(world, event):
    Copilot(world, "plain").hook("Stop")
    Gemini(world, "plain").hook("AfterAgent")
    payload = json.dumps(world.payload(event, world.session().turn("Write the importer.")))
    script = f"""if True:
        import sys
        from recall_memory import hooks
        hooks.respond(sys.stdin.buffer.read(), {event!r})
        print(*sys.modules)"""
    run = [sys.executable, "-c", script]
    loaded = subprocess.check_output(run, input=payload, cwd=SCRIPTS, env=world.env, text=True)
    assert {turn.harness for turn in world.turns()} == {"claude", "copilot", "gemini"}
    assert "harness.claude" in loaded
    assert [name for name in ("copilot", "gemini", "hooks.late", "plugins") if name in loaded] == []


def fire(world, event, session):
    return hooks.respond(json.dumps(world.payload(event, session)).encode(), event)


@pytest.mark.parametrize("text", FOREIGN.values(), ids=FOREIGN)
def test_an_unknown_harness_fails_doctor_though_others_go_on(world, text):
    unknown = world.session().raw(text.encode())
    assert fire(world, "Stop", unknown) == ""
    assert harness.identify(str(unknown.path)) is None
    fire(world, "Stop", world.session().turn("Write the importer."))
    assert world.said() == ["Write the importer.", "Done."]
    report = world.recall("doctor", status=1)
    assert f"{unknown.path.name} is in no format that Recall reads" in report
    assert "all are logged" not in report
    assert "Hello" not in report


def test_an_unknown_harness_gets_the_digest_and_its_user_is_told(world):
    fire(world, "Stop", world.session().turn("Write the importer."))
    answer = json.loads(fire(world, "SessionStart", world.session().raw(b"user: Hello.\n")))
    assert "Write the importer" in answer["hookSpecificOutput"]["additionalContext"]
    assert "cannot read this agent's transcripts" in answer["systemMessage"]


@pytest.mark.parametrize(
    "start", [b"", b"\n", b'{"type": "us', b'{"type": "queue-operation", "sessionId": "1"}\n']
)
def test_a_transcript_that_has_no_message_yet_is_not_unknown(world, start):
    payload = world.payload("Stop", world.session().raw(start))
    assert hooks.receive(json.dumps(payload).encode(), "Stop").source.harness == "claude"
