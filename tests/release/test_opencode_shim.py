"""The protocol of the shim that release 0.1.0 installed in OpenCode projects.

An update of Recall does not rewrite that file, so the old shim goes on calling the new code.
"""

import json
import os
import threading

import pytest

from release import story
from release.machine import REPOSITORY, output_of
from release.surface import SLASH_COMMANDS

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-in unlinks open files")

# How many of the recording's messages exist at each moment.
FIRST_PROMPT, FIRST_TURN, SUMMARIZING, AFTER_SUMMARY = 1, 6, 9, 11


class Shim:
    """Does what that release's `recall.ts` does: reports events, and answers in the mailbox."""

    def __init__(self, machine):
        recording = (REPOSITORY / "tests/fixtures/opencode/export.json").read_text(encoding="utf-8")
        self.export = json.loads(recording.replace("/home/dev/project", str(machine.project)))
        self.session = self.export["info"]["id"]
        self.message_count = 0
        self.machine = machine
        self.mailbox = machine.home / "mailbox"
        self.mailbox.mkdir()
        self.closed = threading.Event()
        machine.env["RECALL_OPENCODE_MAILBOX"] = str(self.mailbox)
        machine.env["RECALL_OPENCODE_PID"] = str(os.getpid())

    def call(self, event, **more):
        session = "" if event == "config" else self.session
        report = {"event": event, "session_id": session, **more, "cwd": str(self.machine.project)}
        main = "recall_memory/__main__.py"
        process = self.machine.script(main, "--opencode-hook", stdin=json.dumps(report))
        return json.loads(output_of(process))

    def watch_mailbox(self):
        while not self.closed.wait(0.005):
            for question in self.mailbox.glob("*.*"):
                with question.open("r+") as file:
                    question.unlink()
                    file.write(json.dumps(self._look_up(question.name.split(".")[1])) + "\n")

    def _look_up(self, session):
        if not session:
            return [self.export["info"]]
        if session != self.session:
            return {}
        return {**self.export, "messages": self.export["messages"][: self.message_count]}


@pytest.fixture
def shim(upgraded):
    shim = Shim(upgraded)
    watcher = threading.Thread(target=shim.watch_mailbox)
    watcher.start()
    yield shim
    shim.closed.set()
    watcher.join()


def test_config_gives_the_commands_and_a_server_that_runs(shim):
    answer = shim.call("config")
    for name in SLASH_COMMANDS:
        assert answer["commands"][f"recall-{name}"]["template"]
    search = ("tools/call", {"name": "recall", "arguments": {"query": "migrations"}})
    assert story.RULE in json.dumps(shim.machine.mcp([search], answer["server"]))


def test_a_session_gets_the_digest_and_is_logged(shim):
    assert isinstance(shim.call("prompt"), dict)
    shim.message_count = FIRST_PROMPT
    answer = shim.call("context")
    assert story.NOTE in answer["text"]
    assert isinstance(answer["notice"], str)
    assert answer["until"] == "compaction"
    assert shim.call("searching")["session"] == shim.session
    shim.message_count = FIRST_TURN
    shim.call("idle")
    assert "Added greet.py" in shim.machine.logged_text()


def test_a_compaction_passes_on_the_rules_and_restores_the_request(shim):
    shim.message_count = SUMMARIZING
    assert story.RULE in shim.call("compacting")["text"]
    for_summarizer = shim.call("context")
    assert (for_summarizer.get("text") or "", for_summarizer["until"]) == ("", "request")
    shim.message_count = AFTER_SUMMARY
    shim.call("compacted")
    assert "greet.py was added" in shim.machine.stored_text()
    restored = shim.call("context")
    assert "Find: greeting" in restored["text"]
    assert restored["until"] == "turn"


def test_a_command_is_run_with_what_was_typed(shim):
    shim.call("command", command="recall-note", arguments="Prices are in euros")
    assert (
        "Prices are in euros" in shim.call("command", command="recall-show", arguments="")["text"]
    )
    assert not shim.call("command", command="recall-search", arguments="prices").get("text")
