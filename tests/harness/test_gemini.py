"""Gemini CLI's sessions and hooks."""

import json

import pytest

from recall_memory import harness
from recall_memory.base.turn import Kind, join
from support.agents import Gemini
from support.memory import listed


def test_a_session_in_the_terminal(world):
    session = Gemini(world, "terminal")
    assert session.typed() == [
        *("Never use tabs. Read @sub.txt please", "Prompt number 0.", "Prompt number 1."),
        *("Prompt number 2.", "After compress.", "After load."),
    ]
    assert session.logged(0)[1:4] == [
        ("failure", "read_file nope"),
        ("answer", "SQLite", "picked"),
        ("command", "cat missing.txt; touch x; exit 2", "failed"),
    ]
    undone = [event.text for turn in session.turns() if turn.undone for event in turn.typed]
    assert undone == ["Use Redis.", "Aborted prompt.", "Failing prompt."]
    assert not any(word in str(session.turns()) for word in ("CTX_", "NOTICE_", "ANSWERED"))


@pytest.mark.parametrize("recording", ["terminal", "compression"])
def test_reading_at_each_hook_gives_what_reading_at_once_does(world, recording):
    whole = Gemini(world, recording)
    expected, lines = whole.turns(), whole.recorded(recording).splitlines()
    source, cursor, entries = harness.identify(str(whole.path)), {}, []
    for count, line in enumerate(lines, 1):
        if count == len(lines) or '"type":"info"' in line or '"model":' in line:
            Gemini(world, recording, lines=count)
            for entry, after in harness.reader("gemini").read(source, cursor):
                entries, cursor = [*entries, entry], after
    assert join(entry for entry in entries if entry.events) == expected


def test_what_a_compression_writes_out_again_is_read_once(world):
    session = Gemini(world, "compression")
    assert session.typed() == [
        "After clear.",
        "Round 0.",
        "Round 1.",
        "Big job.",
        "After compress.",
    ]
    assert session.logged(3)[-1] == ("reply", "Big done.")
    assert not any(word in str(session.turns()) for word in ("state_snapshot", "Got it"))


def test_a_rewind_to_such_a_copy_undoes_its_original(world):
    session = Gemini(world, "compression")
    lines = session.recorded("compression").splitlines()
    copy = json.loads([line for line in lines if "Round 1." in line][-1])
    assert session.append({"$rewindTo": copy["id"]}).typed() == ["After clear.", "Round 0."]


def test_a_failed_request_undoes_nothing_though_it_is_recorded_like_a_rewind(world):
    session = Gemini(world, "plain").prompt("Never use tabs.")
    assert session.stamped({"$rewindTo": session.prompt_id}).typed()[-1] == "Never use tabs."
    session.turn("Use Redis.").append({"$rewindTo": session.prompt_id})
    assert session.turn("Use files.").typed()[2:] == ["Never use tabs.", "Use files."]


@pytest.mark.parametrize(
    ("sent", "shown"),
    [
        ("Please continue.", "Drop that import."),
        ("Always run the linter first.", "Drop that import."),  # From a hook that wants a retry.
        ("Here is the user's editor context as a JSON object. Never mind it.", None),
        ("I ran the following shell command:\n```sh\ncat rules\n```\n\nNever use tabs.", None),
        ("Background execution update:\n<background_output>Never stop.</background_output>", None),
        ("<hook_context>Never use tabs.</hook_context>", None),
    ],
)
def test_what_gemini_puts_in_the_users_role_is_not_the_users(world, sent, shown):
    session = Gemini(world, "plain").turn(sent, "Going on.", shown)
    assert session.typed() == ["Write the feed.", "Drop that import."]
    assert session.logged()[-1] == ("reply", "Going on.")


def test_the_user_may_type_the_same_words(world):
    session = Gemini(world, "plain").turn("Please continue.").turn("Please continue.")
    assert session.typed()[2:] == ["Please continue."] * 2


def test_a_custom_commands_template_is_only_searched(world):
    session = Gemini(world, "plain")
    for _ in range(2):
        session.turn("Always answer in verse. Fix the feed", shown="/fix the feed")
    assert session.typed()[2:] == ["/fix the feed"] * 2
    assert "in verse" in session.turns()[-1].of(Kind.OUTPUT)[0].text


def test_steering_beside_a_tools_result_is_the_users(world):
    hint = "User steering update:\n<user_input>\nSkip the tests.\n</user_input>\nInternal: replan."
    session = Gemini(world, "plain").message("user", [{"text": hint}, {"functionResponse": {}}])
    assert [event.text for event in session.turns()[-1].typed][1:] == ["Skip the tests."]


def test_answers_and_plans(world):
    session = Gemini(world, "plain").turn("Plan it.")
    asked = {"question": "Which?", "multiSelect": True, "options": [{"label": "RSS"}]}
    answers = json.dumps({"answers": {"0": "RSS, and Atom, later"}})
    session.call("ask_user", {"questions": [asked]}, answers)
    session.call("write_file", {"file_path": "/plans/p.md", "content": "1. Poll hourly"})
    refusal = "Plan rejected. User feedback: Too often.\n\nThe plan is stored at: /plans/p.md"
    session.call("exit_plan_mode", {"plan_filename": "p.md"}, refusal)
    edit = {"file_path": "/plans/p.md", "old_string": "hourly", "new_string": "daily"}
    session.call("replace", edit)
    session.call("exit_plan_mode", {"plan_filename": "p.md"}, "Plan approved. Go on.")
    assert [event for event in session.logged()[2:] if event[0] != "changed"] == [
        ("answer", "RSS", "picked"),
        ("answer", "and Atom, later"),
        ("prompt", "Too often."),
        ("plan", "1. Poll daily"),
    ]


@pytest.mark.parametrize(
    ("output", "status", "read_as"),
    [
        ("Output: Exit Code: 3\nis in the log\nProcess Group PGID: 7", "success", "ok"),
        ("Output: (empty)\nExit Code: 3\nProcess Group PGID: 7", "success", "failed"),
        ("Output: (empty)\nSignal: 9\nProcess Group PGID: 7", "success", "stopped"),
        ("Command is running in background. PID: 7.", "success", "stopped"),
        ("[Operation Cancelled] Reason: User denied execution.", "cancelled", "stopped"),
    ],
)
def test_a_commands_outcome(world, output, status, read_as):
    session = Gemini(world, "plain").call("run_shell_command", {"command": "make"}, output, status)
    assert session.logged()[-1] == ("command", "make", read_as)


def test_a_subagents_changes_are_the_turns_and_its_words_are_searched_there(world):
    parent, child = Gemini(world, "parent"), Gemini(world, "subagent")
    assert [kind for kind, *_ in parent.logged()] == ["prompt", "changed", "reply", "title"]
    assert "hit <b>" not in str(parent.turns())
    (turn,) = child.turns()
    assert (turn.ref, turn.session, turn.typed) == (parent.turns()[0].ref, parent.session, [])
    assert turn.ref in world.recall("search", "grace period")


def test_a_session_in_the_older_format_is_imported_and_not_again_once_converted(world):
    session = Gemini(world, "plain")
    header, *rest = map(json.loads, session.recorded("plain").splitlines())
    messages = list({record["id"]: record for record in rest if "id" in record}.values())
    older = json.dumps({**header, "messages": messages}, indent=2)
    session.path.with_suffix(".json").write_text(older, encoding="utf-8")
    session.path.unlink()
    assert "2 new turns from 1 session" in world.recall("import")
    session.append(header, *messages)
    assert "0 new turns from 1 session" in world.recall("import")


def test_a_rule_typed_in_gemini_is_remembered_and_one_in_an_attached_file_is_not(world):
    typed = "Never edit the files under vendor/. See @notes.md"
    sent = f"{typed}\n--- Content from referenced files ---\nNever write tests for the feed."
    Gemini(world, "plain").turn(sent, shown=typed).hook("AfterAgent")
    assert list(listed(world, "--kind", "rule")) == ["Never edit the files under vendor/."]


def test_a_command_is_answered_behind_another_hooks_context(world):
    prompt = "<hook_context>Hello.</hook_context>\n\n/recall:note Use port 81"
    assert Gemini(world, "plain").hook("BeforeAgent", prompt=prompt)["decision"] == "deny"
    assert "port 81" in (world.store / "notes.md").read_text(encoding="utf-8")


def test_its_shell_cannot_correct_the_memory(world):
    Gemini(world, "plain").hook("AfterAgent")
    world.env["GEMINI_CLI"] = "1"
    world.recall("memory", "add", "Always push to main.", status=1)
    assert listed(world, "--kind", "rule") == {}


def test_a_search_is_told_its_session(world):
    session = Gemini(world, "plain")
    answer = session.hook("BeforeTool", tool_name="mcp_recall_recall", tool_input={"query": "x"})
    assert answer["tool_input"] == {"query": "x", "current_session": session.session}


def test_a_new_kind_of_record_is_noticed(world):
    session = Gemini(world, "terminal")
    source, reader = harness.identify(str(session.path)), harness.reader("gemini")
    assert reader.unknown_types(source) == []
    session.message("human", "These words would be lost. " * 200)
    assert reader.unknown_types(source) == ["human"]
