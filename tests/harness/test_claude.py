import json

import pytest

from recall_memory import harness
from recall_memory.base.turn import UNLOGGED, join
from recall_memory.harness import jsonl
from support.world import ROOT, World

RECORDED = next((ROOT / "tests/fixtures/claude").rglob("interactive.jsonl")).parent


def read(path):
    source = harness.identify_or_refuse(str(path))
    return join(e for e, _ in harness.reader("claude").read(source, {}) if e.events)


def logged(path):
    events = (event for turn in read(path) for event in turn.events)
    return [(event.kind, event.text) for event in events if event.kind not in UNLOGGED]


def prompts(path):
    return [text for kind, text in logged(path) if kind == "prompt"]


def test_a_terminal_session_yields_the_users_words_and_no_boilerplate():
    assert prompts(RECORDED / "interactive.jsonl") == [
        *("Say hello.", "Second prompt.", "Third prompt.", "Build it."),
        *("Also update the changelog.", "Explain the design.", "This one meets an API error."),
        *("!echo hi", "/probe:greet Ada"),
    ]


def test_tools_become_files_and_commands_with_outcomes():
    (turn,) = read(RECORDED / "tools-with-errors.jsonl")
    assert [e.kind for e in turn.of("read", "changed")] == ["changed", "read", "changed"]
    assert [(e.status, e.detail) for e in turn.of("command")] == [
        ("failed", "Exit code 1\n1 test failed"),
        ("ok", ""),
    ]
    assert turn.by == "script"


def test_a_notification_is_no_prompt(world):
    unmarked = world.session().turn("<task-notification>Done</task-notification>\nSee the file.")
    assert prompts(unmarked.path) == []
    assert prompts(RECORDED / "subagent.jsonl") == ["Survey the code."]


def test_a_branch_does_not_repeat_the_end_of_its_parents_turn():
    path = RECORDED / "interactive-branch.jsonl"
    assert logged(path) == [("prompt", "In the branch."), ("reply", "OK.")]


def test_a_rewind_undoes_the_prompt_and_all_after_it(world):
    session = world.session().turn("Keep this.")
    parent = session.last_id
    session.turn("Use Postgres.").turn("Add an index.")
    session.prompt("Use SQLite.", parentUuid=parent)
    assert [turn.undone for turn in read(session.path)] == [False, True, True, False]


def test_wrapping_is_removed_and_the_users_own_markup_stays(world):
    text = (
        "<system-reminder>\nBe nice.\n</system-reminder>\nFix <system-design>this</system-design>"
    )
    assert prompts(world.session().turn(text).path) == ["Fix <system-design>this</system-design>"]


def test_what_the_user_says_on_refusing_a_call_is_a_prompt(world):
    refusal = "The user doesn't want to proceed. To tell you how to proceed, the user said:\n"
    session = world.session().prompt("Clean up.")
    session.run("rm -r build", refusal + "Keep the build folder.", failed=True)
    session.run("ls", refusal + "The user wants to clarify these questions.", failed=True)
    assert prompts(session.path) == ["Clean up.", "Keep the build folder."]
    assert {event.status for event in read(session.path)[0].of("command")} == {"stopped"}


def test_answers_plans_tasks_commits_and_pull_requests(world):
    session = world.session().prompt("Ship it.")
    session.call("AskUserQuestion").result("", data={"answers": {"Which?": "A", "When?": "Now"}})
    session.call("ExitPlanMode", plan="1. Test\n2. Ship").result("Approved.")
    session.call("TaskCreate", subject="Test").result("Task #1 created successfully: Test")
    session.call("TaskUpdate", taskId="1", status="completed").result("Updated.")
    session.call("TodoWrite", todos=[{"content": "Ship", "status": "pending"}]).result("Done.")
    session.run("git commit -m Ship", "[main 1a2b3c4] Ship\n 1 file changed")
    session.run('gh pr create --title "Ship it"', "https://example.com/o/r/pull/7\n")
    assert [pair for pair in logged(session.path) if pair[0] not in ("prompt", "command")] == [
        *(("answer", "A"), ("answer", "Now"), ("plan", "1. Test\n2. Ship")),
        *(("task", "#1 Test"), ("task", "#1"), ("tasks", "- [ ] Ship")),
        *(("commit", "1a2b3c4 Ship"), ("pull-request", "https://example.com/o/r/pull/7 Ship it")),
    ]


def test_a_pipe_does_not_hide_failing_tests(world):
    session = world.session().prompt("Test.").run("pytest | tail -1", "2 failed, 8 passed")
    session.run("pytest | tail -1", "10 passed, 0 failed")
    assert [e.detail for e in read(session.path)[0].of("command")] == ["2 failed, 8 passed", ""]


def test_recalls_own_output_is_never_read(world):
    session = world.session().turn("/x").prompt("<command-name>/recall:search</command-name>")
    session.reply("OWN").prompt("Look it up.")
    session.call("mcp__plugin_recall_recall__recall", query="OWN").result("OWN")
    session.call("Read", file_path=str(world.store / "history.md")).result("OWN")
    session.run("python3 '/a b/scripts/recall.py' search OWN", "OWN").run("recall show", "OWN")
    session.run("cat memory/context.md", "OWN\n<!-- recall-digest 1 2 3 -->")
    session.turn("<recall-data-0a1b>\nOWN\n</recall-data-0a1b>\nGo on.")
    assert "OWN" not in str(read(session.path))
    assert prompts(session.path) == ["/x", "Look it up.", "Go on."]


def test_one_of_recalls_commands_that_goes_on_to_work_is_kept(world):
    command = (
        "<command-name>/recall:search</command-name><command-args>it, and fix it</command-args>"
    )
    session = world.session().prompt(command).reply("OWN").edit("a.py").reply("Fixed.")
    assert [kind for kind, _ in logged(session.path)] == ["prompt", "changed", "reply"]


@pytest.mark.parametrize(
    "command",
    [
        'git commit -m "Make recall search faster"',
        "pytest tests/test_recall.py",
        "echo recall log",
        "ruff check . --exclude .recall",
    ],
)
def test_work_that_only_mentions_recall_is_kept(world, command):
    assert ("command", command) in logged(world.session().prompt("Go.").run(command).path)


def test_odd_records_cost_only_themselves(world):
    session = world.session().prompt("Before\u2028\ud83d")
    for line in (b"{broken", b"[1]", b"\xff\xfe\x00", b'{"type":"novel"}', b"[" * 100_000):
        session.raw(line + b"\n")
    session.record("assistant", message=7).record("user", message={"content": [3, {"type": 4}]})
    assert logged(session.reply("After").path) == [
        ("prompt", "Before\u2028\ud83d"),
        ("reply", "After"),
    ]


def test_a_line_past_the_limit_is_marked_as_cut(world, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE_BYTES", 1000)
    session = world.session().prompt("Dump it.").reply("x" * 5000).reply("Done.")
    assert [kind for kind, _ in logged(session.path)] == ["prompt", "error", "reply"]


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_transcript_saved_by_an_editor_reads_the_same(tmp_path, codec):
    original = RECORDED / "plain.jsonl"
    text = original.read_text(encoding="utf-8").replace("\n", "\r\n").rstrip()
    (tmp_path / "plain.jsonl").write_bytes(text.encode(codec))
    assert read(tmp_path / "plain.jsonl") == read(original)


def test_a_cursor_holds_no_conversation_text(world):
    session = world.session().prompt("PRIVATE").call("Bash", command="PRIVATE")
    source = harness.identify(str(session.path))
    assert "PRIVATE" not in json.dumps([c for _, c in harness.reader("claude").read(source, {})])


def test_projects_that_share_a_transcript_folder_are_kept_apart(home):
    ours, theirs = World(home, "a/b-c"), World(home, "a-b/c")
    mine, other = ours.session().turn("Mine."), theirs.session().turn("Theirs.")
    assert mine.path.parent == other.path.parent
    assert [source.session for source in harness.sources_of(ours.project)] == [mine.session]
    ours.recall("import")
    ours.recall("save")
    assert b"Mine." in ours.stored_bytes()
    assert b"Theirs." not in ours.stored_bytes()


def test_claude_config_dir_is_honoured(world, monkeypatch):
    world.session().turn("Hello.")
    (world.home / ".claude").rename(world.home / "other")
    assert not list(harness.sources_of(world.project))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(world.home / "other"))
    assert len(list(harness.sources_of(world.project))) == 1
