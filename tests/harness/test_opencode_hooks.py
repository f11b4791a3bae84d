"""The plugin's calls, answered from a stand-in for OpenCode."""

import json
import os

import pytest

from recall_memory import hooks
from recall_memory.harness.opencode import client
from support.fake_opencode import FakeOpenCode, recorded

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in needs a #! line")


@pytest.fixture
def export(world):
    return json.loads(recorded("opencode/export.json", world.root))


@pytest.fixture
def report(world, monkeypatch, export):
    fake = FakeOpenCode(world, monkeypatch)

    def report(event, messages=None, **fields):
        fake.serve({**export, "messages": export["messages"][:messages]})
        ids = {"session_id": export["info"]["id"], "cwd": str(world.root)}
        payload = json.dumps({"event": event, **ids, **fields})
        return json.loads(hooks.respond(payload.encode(), "Stop"))

    return report


def test_the_first_prompt_is_not_earlier_work(world, report):
    report("prompt", messages=0)
    assert report("context", messages=1)["text"] == ""
    report("idle")
    assert world.said()[0] == "Add a greeting script"


def test_the_summarizer_gets_no_digest_and_the_next_request_gets_the_brief(report):
    assert report("context", messages=9) == {"until": "request"}
    after = report("context", messages=11)
    assert (after["until"], "Find: greeting" in after["text"]) == ("turn", True)


def test_a_subagent_gets_no_digest_and_is_not_logged(world, report, export):
    world.logged(("Write the importer.", "Done."))
    report("prompt")
    export["info"] = {**export["info"], "id": "ses_child", "parentID": export["info"]["id"]}
    listed = [export["info"], {**export["info"], "id": export["info"]["parentID"], "parentID": ""}]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "sessions", lambda folder: listed)
        assert "text" not in report("context")
        report("idle")
    assert world.said() == ["Write the importer.", "Done."]


def test_notices_name_commands_as_opencode_takes_them(world, report):
    world.recall("pause")
    assert "/recall-unpause" in report("context", messages=1)["notice"]
    assert "/recall-unpause" in report("command", command="recall-doctor")["text"]


def test_a_plugin_that_does_not_answer_shows_in_doctor(world, report, monkeypatch, tmp_path):
    monkeypatch.setenv(client.MAILBOX_VARIABLE, str(tmp_path))
    monkeypatch.setenv(client.PID_VARIABLE, str(os.getpid()))
    monkeypatch.setattr(client, "_PLUGIN_SECONDS", 0.01)
    assert report("idle") == {}
    assert list(tmp_path.iterdir()) == []
    assert "did not answer" in world.recall("doctor", status=1)
