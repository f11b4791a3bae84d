import json

import pytest

from recall_memory.base.turn import By, Kind, Status
from recall_memory.harness.opencode import installer
from recall_memory.harness.opencode.export import Export
from support.fake_opencode import FakeOpenCode, recorded
from support.marks import posix_only


@pytest.fixture
def export(world):
    return json.loads(recorded("opencode/version2.json", world.root))


def after(export, message):
    time = {"created": export["messages"][-1]["time"]["created"] + 1000}
    export["messages"].append({"id": "msg_last", "time": time, **message})
    return Export(export).turns()[-1]


def calling(name, state):
    return {"type": "assistant", "content": [{"type": "tool", "name": name, "state": state}]}


def test_an_export_gives_the_prompt_the_work_and_the_subagent(export, world):
    (turn,) = Export(export).turns()
    assert (turn.by, turn.folder) == (By.SCRIPT, str(world.root))
    assert [event.text for event in turn.of(Kind.PROMPT)] == ['Say "two words"']
    assert [event.text for event in turn.of(Kind.CHANGED)] == [str(world.root / "a.py")]
    assert [event.status for event in turn.of(Kind.COMMAND)] == [Status.FAILED, Status.OK]
    assert len(turn.of(Kind.FAILURE)) == len(Export(export).subagents()) == 1


def test_a_saved_export_is_logged(export, world):
    (world.home / "export.json").write_text(json.dumps(export))
    world.recall("save", "--transcript", world.home / "export.json")
    assert 'Say "two words"' in world.recall("log")


@pytest.mark.parametrize(
    ("reason", "said"), [("Use the staging file.", 1), ("Permission denied: edit", 0)]
)
def test_the_reason_for_a_refusal_is_the_users(export, reason, said):
    state = {"status": "error", "error": {"type": "permission.rejected", "message": reason}}
    turn = after(export, calling("edit", state))
    assert [event.text for event in turn.of(Kind.PROMPT)].count(reason) == said


def test_what_opencode_says_to_the_model_is_no_prompt(export):
    for kind in ("synthetic", "system", "skill"):
        assert len(after(export, {"type": kind, "text": "Never push."}).of(Kind.PROMPT)) == 1


def test_the_users_own_command_and_an_interruption(export):
    turn = after(export, {"type": "shell", "command": "make", "status": "exited", "exit": 2})
    assert [(e.text, e.status) for e in turn.events if e.status] == [("make", Status.FAILED)]
    assert after(export, {"type": "assistant", "error": {"type": "aborted"}}).of(Kind.INTERRUPT)


@posix_only
@pytest.mark.parametrize(("version", "status"), [("1.19.5", 0), ("opencode v2.2.5", 1)])
def test_doctor_knows_a_plugin_that_version_2_cannot_load(world, monkeypatch, version, status):
    FakeOpenCode(world, monkeypatch, version=version)
    installer.install(str(world.root))
    world.recall("doctor")
    shim = world.root / installer.SHIM
    shim.write_text(shim.read_text().replace('"versions": [1, 2], ', ""))
    assert ("2 does not load it" in world.recall("doctor", status=status)) == bool(status)
