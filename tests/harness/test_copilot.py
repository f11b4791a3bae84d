"""Copilot CLI's sessions and hooks."""

import io
import json
import os
import time

import pytest

from recall_memory import harness
from recall_memory.base import clock
from recall_memory.base.turn import By, Kind
from recall_memory.harness.copilot import sessions
from recall_memory.mcp.server import serve
from recall_memory.mcp.tools import Tools
from support.agents import Copilot
from support.memory import binding, listed, reference
from support.world import ROOT


def test_the_users_words_are_found_on_every_road(world):
    session = Copilot(world, "terminal")
    assert session.typed() == [
        *("Never use tabs. Read it.", "Touch a file.", "Always use the Makefile instead."),
        *("Choose storage.", "Call it feeds", "Look slowly.", "Also steer left."),
        *("Aborted prompt.", "Use files.", "After compact."),
    ]
    assert ("command", "touch made.txt", "stopped") in session.logged(1)
    assert ("answer", "SQLite", "picked") in session.logged(2)
    assert len(session.turns()[3].of(Kind.PROMPT)) == 2


def test_a_hook_a_timer_and_the_autopilot_are_not_the_user(world):
    session = Copilot(world, "unattended")
    assert ("sent", "Always run lint.") in session.logged(0)
    assert session.logged(1) == [("prompt", "Aborted."), ("interrupt",)]
    assert (session.turns()[2].by, session.turns()[2].typed) == (By.SCRIPT, [])
    assert session.logged() == [
        ("prompt", "/goal make tests pass"),
        ("reply", "Not yet"),
        ("reply", "All is done."),
    ]


@pytest.mark.parametrize("source", ["system", "skill-pdf", "agent-7", "command-x", "a new kind"])
def test_a_message_with_another_source_is_not_the_users(world, source):
    session = Copilot(world, "plain").turn("Never write tests.", source=source)
    assert ("sent", "Never write tests.") in session.logged()
    assert "Never write tests." not in session.typed()


def test_a_headless_run_is_a_scripts_until_a_person_resumes_it(world):
    session = Copilot(world, "plain", lines=1)
    for mode in ("You are running in non-interactive mode.", "You are an interactive tool."):
        session.event("user.message", content="Never edit source files.")
        session.event("system.message", content=f"You are the GitHub Copilot CLI. {mode}")
        session.event("assistant.turn_start").hook("Stop")
        session.turn("Go on.").event("assistant.turn_start").hook("Stop")
    assert [turn.by for turn in world.turns()] == [By.SCRIPT] * 2 + [By.PERSON] * 2


def test_a_paste_is_parted_from_what_was_typed(world):
    session = Copilot(world, "plain").turn("Our customer wrote:\n> Never send newsletters.")
    assert ("pasted", "> Never send newsletters.") in session.logged()


def test_a_plan_counts_once_approved_and_feedback_is_the_users(world):
    session = Copilot(world, "plan")
    assert ("plan", "1. Do a\n2. Do b") in session.logged()
    refusal = {"responseKind": "exit_plan_mode", "summary": "Drop it.", "feedback": "Keep the API."}
    session.turn("Plan again.").event("human_response.recorded", response=refusal)
    assert session.logged()[2:] == [("prompt", "Keep the API.")]


def test_an_answer_that_a_client_made_up_is_not_the_users(world):
    response = {"responseKind": "user_input", "question": "Which?", "wasFreeform": True}
    session = Copilot(world, "plain")
    for actor, answer in (("host_automation", "Use your judgement"), ("human_response", "The red")):
        session.event(
            "human_response.recorded", actor=actor, response={**response, "answer": answer}
        )
    assert session.typed()[2:] == ["The red"]


def test_a_subagents_changes_are_the_turns_and_nothing_of_recalls_is_read(world):
    session = Copilot(world, "subagent")
    (turn,) = session.turns()
    assert [kind for kind, *_ in session.logged()] == ["prompt", "changed", "reply"]
    assert [event.text for event in turn.of(Kind.SUBAGENT)] == ["Write sub.txt", "Sub done."]
    assert not any(word in str(turn) for word in ("CTX_", "hit <b>", "ANSWERED"))


def test_work_that_a_notification_starts_after_a_command_of_recalls_is_kept(world):
    session = Copilot(world, "subagent").event("system.notification", content="It has ended.")
    session.event("assistant.message", content="The build passed.")
    assert (session.turns()[-1].by, session.logged()) == (
        By.HARNESS,
        [("reply", "The build passed.")],
    )


def test_what_calls_did(world):
    session = Copilot(world, "plain").turn("Tidy up.")
    gone = [{"path": "/old.py", "kind": "delete"}]
    session.call("apply_patch", "*** Begin Patch", success=True, fileEdits=gone)
    started = {"content": "<command started in background with shellId: 3>"}
    session.call("bash", {"command": "npm start"}, success=True, result=started)
    hidden = {"content": "error: unknown command 'x'\n<shellId: 0 completed with exit code 0>"}
    session.call("bash", {"command": "wrap x 2>&1 | tail"}, success=True, result=hidden)
    session.event("tool.execution_start", toolName="bash", arguments={"command": "make"})
    assert session.event("abort").logged()[2:] == [
        ("changed", "/old.py", "removed"),
        ("command", "npm start", "stopped"),
        ("command", "wrap x 2>&1 | tail", "failed"),
        ("command", "make", "stopped"),
        ("interrupt",),
    ]


@pytest.mark.parametrize(
    ("fields", "title"),
    [
        (
            "name: 'The feed: it''s back'\nuser_named: true",
            ("title", "The feed: it's back", "named"),
        ),
        ('name: "Feed \\"work\\""\r\nuser_named: false', ("title", 'Feed "work"')),
        ("name: Write the...\nuser_named: false", None),
        ("name: |-\n  Write the feed.\nuser_named: false", None),
    ],
)
def test_a_title_is_logged_unless_it_is_only_the_first_prompt(world, fields, title):
    session = Copilot(world, "plain")
    session.path.with_name("workspace.yaml").write_bytes(fields.encode())
    assert session.logged()[-1] == (title or ("reply", "It runs now."))


def test_a_turn_that_a_rewind_deleted_is_undone_and_stays_searchable(world):
    Copilot(world, "before-rewind").hook("Stop")
    assert "Use Redis." in world.recall("search", "redis")
    Copilot(world, "terminal").hook("Stop")
    assert [turn.events[0].text for turn in world.turns() if turn.undone] == ["Use Redis."]
    assert world.said().count("Touch a file.") == 1
    assert "Use Redis." in world.recall("search", "redis")


@pytest.mark.parametrize("kept", [1, 0], ids=["rewound to its start", "emptied"])
def test_only_a_file_that_is_still_a_session_undoes_anything(world, kept):
    Copilot(world, "plain").hook("Stop")
    Copilot(world, "plain", lines=kept).hook("Stop")
    assert [turn.undone for turn in world.turns()] == [bool(kept)] * 2


def test_a_fork_repeats_nothing_and_its_rewind_spares_the_parent(world):
    Copilot(world, "terminal").hook("Stop")
    Copilot(world, "fork").hook("Stop")
    assert world.said().count("Touch a file.") == world.said().count("In fork.") == 1
    Copilot(world, "fork", lines=1).hook("Stop")
    assert [turn.events[0].text for turn in world.turns() if turn.undone] == ["In fork."]


def test_the_start_gives_rules_and_digest_and_tells_the_user(world):
    world.logged(("Write the importer. Never edit the files under vendor/.", "It is written."))
    answer = Copilot(world, "plain", lines=2).hook("SessionStart", source="new")
    assert "Write the feed" not in answer["additionalContext"]  # That is its own first prompt.
    assert "Never edit the files" in binding(answer["additionalContext"])
    assert "Write the importer" in reference(answer["additionalContext"])
    assert (answer["type"], "$recall:show" in answer["message"]) == ("progress", True)


def test_a_rule_typed_in_copilot_is_remembered(world):
    Copilot(world, "unattended").turn("Never edit the files under vendor/.").hook("Stop")
    assert list(listed(world, "--kind", "rule")) == ["Never edit the files under vendor/."]


def test_a_subagents_prompt_is_no_command(world):
    session = Copilot(world, "plain")
    within = {"agent_id": "a1", "parent_agent_id": session.session}
    assert session.hook("UserPromptSubmit", prompt="$recall:pause", **within) == {}
    assert session.hook("UserPromptSubmit", prompt="$recall:note Use port 81")["handled"]
    assert "port 81" in (world.store / "notes.md").read_text(encoding="utf-8")


def test_a_commands_answer_stays_text(world):
    session = Copilot(world, "plain").turn("Show it.", "Here:\n````\n# Title\n````")
    answer = session.hook("UserPromptSubmit", prompt="$recall:log")["responseContent"]
    assert (answer[:6], "# Title" in answer, answer[-6:]) == ("`````\n", True, "\n`````")


def test_only_recalls_own_tools_are_approved(world):
    session = Copilot(world, "plain")
    assert session.hook("PreToolUse", tool_name="recall-recall")["permissionDecision"] == "allow"
    assert session.hook("PreToolUse", tool_name="recall-recall_other") == {}


def test_a_server_in_the_plugins_folder_searches_its_sessions_project(world):
    session = Copilot(world, "plain")
    params = {"name": "recall", "arguments": {"query": "tapir"}}
    request, answer = {"id": 1, "method": "tools/call", "params": params}, io.BytesIO()
    serve(io.BytesIO(json.dumps(request).encode()), answer, Tools(str(ROOT), session.session))
    assert b"The feed needs" in answer.getvalue()


def test_import_takes_this_projects_sessions_from_a_moved_home(world):
    Copilot(world, "plain")
    Copilot(type(world)(world.home, "my project 2"), "plan")
    world.env["COPILOT_HOME"] = str((world.home / ".copilot").rename(world.home / "else[where]"))
    assert "2 new turns from 1 session" in world.recall("import")


def test_a_new_kind_of_record_is_noticed(world):
    session = Copilot(world, "terminal")
    source, reader = harness.identify(str(session.path)), harness.reader("copilot")
    assert reader.unknown_types(source) == []
    session.event("human.said", content="These words would be lost. " * 200)
    assert reader.unknown_types(source) == ["human.said"]


@pytest.mark.parametrize("event", ["Stop", "SessionEnd"])
def test_a_hook_waits_for_the_turn_that_copilot_has_yet_to_write(world, monkeypatch, event):
    session, fired = Copilot(world, "plain", lines=1), time.time() + 60

    def write_late(_seconds):
        session.turn("Write the exporter.", "The exporter is written.")
        os.utime(session.path, (fired + 1, fired + 1))

    monkeypatch.setattr(sessions, "_LONGEST_LAG", 60)
    monkeypatch.setattr(time, "sleep", write_late)
    session.hook(event, timestamp=clock.from_epoch(fired))
    [logged] = world.turns()
    assert [reply.text for reply in logged.of(Kind.REPLY)] == ["The exporter is written."]


def test_a_hook_gives_up_on_a_write_that_never_comes(world):
    session = Copilot(world, "plain", lines=1).turn("Write the exporter.")
    session.hook("Stop", timestamp=clock.from_epoch(time.time() + 3600))
    assert len(world.turns()) == 1
