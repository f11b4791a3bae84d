import json
import os
import shutil
import time

import pytest

SECRET = "ghp_" + "a1B2c3" * 6


def everywhere(world, session):
    """All that Recall keeps or returns, after every way of taking a session in."""
    world.hook("Stop", session)
    said = [world.hook("PreCompact", session), world.start(session, "compact"), world.start()]
    world.hook("PostCompact", session, compact_summary="<summary>They said hidden.</summary>")
    kept = world.stored_bytes()
    shutil.rmtree(world.store / ".local")
    world.recall("import")
    world.recall("save")
    said.append(world.recall("search", "--json", "hidden visible token"))
    return json.dumps(said).encode() + kept + world.stored_bytes()


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("last_hook", ["Stop", "UserPromptSubmit"], ids=["finished", "Esc"])
def test_turns_in_a_pause_never_appear(world, by_hand, last_hook):
    session, marker = world.logged(("Before, visible.", "Yes.")), world.store / ".capture-paused"
    time.sleep(0.02)
    marker.touch() if by_hand else world.recall("pause")
    world.hook(last_hook, session.prompt("hidden prompt").run("echo hidden", "hidden"))
    time.sleep(0.02)  # A file's time is coarser than the clock.
    marker.unlink() if by_hand else world.recall("unpause")
    session.reply("hidden reply, after the pause").turn("After, visible.", "Yes.")
    assert b"hidden" not in everywhere(world, session)
    assert world.said() == ["Before, visible.", "Yes.", "After, visible.", "Yes."]


def test_a_pause_runs_from_the_markers_time(world):
    session = world.session(start="2026-01-01T00:00:00Z").turn("Before.", "Yes.")
    world.store.mkdir()
    (world.store / ".capture-paused").touch()
    os.utime(world.store / ".capture-paused", (session.seconds + 0.5,) * 2)
    world.hook("Stop", session.turn("hidden"))
    assert not (world.store / "history.md").exists()
    world.recall("unpause")
    assert world.said() == ["Before.", "Yes."]


def test_a_pause_in_mid_turn_cuts_the_rest_of_it(world):
    session = world.session().prompt("Before.")
    time.sleep(0.02)
    world.recall("pause")
    session.queue("hidden")
    world.recall("unpause")
    assert b"hidden" not in everywhere(world, session.reply("hidden"))
    assert world.said() == ["Before."]


def test_opting_out_keeps_nothing_of_that_session_and_others_go_on(world):
    session = world.logged(("hidden first prompt", "Keep logging?"))
    world.recall("save")
    world.recall("pause", "--session", session.session)
    world.hook("Stop", session.turn("hidden later"))
    world.logged(("Another, visible.", "Yes."))
    world.hook("Stop", world.session().raw(session.path.read_bytes()).turn("A fork.", "Yes."))
    assert b"hidden" not in world.stored_bytes()
    assert b"hidden" not in everywhere(world, session)
    assert world.said() == ["Another, visible.", "Yes.", "A fork.", "Yes."]


def test_a_session_can_opt_in_again_from_then_on(world):
    session = world.logged(("hidden", "Yes."))
    world.recall("pause", "--session", session.session)
    world.recall("unpause", "--session", session.session)
    world.hook("Stop", session.turn("Now.", "Yes."))
    assert world.said() == ["Now.", "Yes."]


def test_a_secret_reaches_no_file_and_no_result(world):
    session = world.session().prompt(f"Use the token {SECRET}, always.").queue(SECRET)
    session.run(f"curl -H 'X: {SECRET}'", f"{'x' * 225} {SECRET}", failed=True)
    session.run("env", f"A={SECRET[:9]}\x1b[0m{SECRET[9:]}")
    session.call("AskUserQuestion").result("", data={"answers": {"Your password?": "a1B2c3x9!"}})
    session.call("mcp__db__connect", password="a1B2c3y8!").result("ok").reply(f"Got {SECRET}")
    world.recall("note", SECRET)
    found = everywhere(world, session)
    assert b"a1B2c3" not in found
    assert b"[REDACTED]" in found


def test_redaction_can_be_turned_off_and_the_start_says_so(world):
    world.configure(redact=False)
    world.logged((SECRET, "Yes."))
    assert world.said()[0] == SECRET
    assert "turns redaction off" in world.start()[1]


def test_without_capture_history_only_an_explicit_save_writes(world):
    world.configure(capture_history=False, auto_save_context="on_end")
    session = world.session().turn("Write the wombat importer.")
    for event in ("Setup", "SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd"):
        world.hook(event, session, reason="clear")
    world.hook("PostCompact", session, compact_summary="Wombats.")
    assert "wombat" in world.start(session, "compact")[0]
    assert not world.store.exists()
    world.recall("save")
    assert sorted(path.name for path in world.store.iterdir()) == [
        ".context-items",
        ".gitignore",
        "context.md",
    ]
    assert "wombat" in world.start()[0]


def test_nothing_is_captured_while_the_config_is_unreadable(world):
    (world.root / "recall.config.json").write_text('{\n"capture_history" false}')
    session = world.logged(("One.", "1"))
    assert "line 2" in world.start()[1]
    assert not world.store.exists()
    world.configure()
    world.hook("Stop", session)
    assert world.said() == ["One.", "1"]


@pytest.mark.parametrize("command", [["pause"], ["forget", "--yes"]])
def test_a_fork_that_opts_out_leaves_its_parent_whole(world, command):
    parent = world.logged(("Before, visible.", "Yes."))
    fork = world.session().raw(parent.path.read_bytes())
    world.hook("Stop", fork.turn("hidden"))
    world.recall(*command, "--session", fork.session)
    assert b"hidden" not in everywhere(world, fork.turn("hidden too"))
    assert world.said() == ["Before, visible.", "Yes."]
    assert json.loads(world.recall("search", "--json", "visible"))[0]["session"] == parent.session


def test_a_fork_made_in_a_pause_keeps_no_summary(world):
    world.logged(("Before.", "Yes."))
    world.recall("pause")
    fork = world.session()
    world.start(fork, "fork")
    world.recall("unpause")
    world.hook("PostCompact", fork.turn("After."), compact_summary="They said hidden.")
    assert b"hidden" not in world.stored_bytes()


def test_background_work_begun_in_a_pause_stays_out_when_it_reports(world):
    session = world.logged(("Before, visible.", "Yes."))
    world.recall("pause")
    session.prompt("hidden").call("Agent", prompt="hidden").result(data={"isAsync": True})
    world.recall("unpause")
    notice = f"<task-notification><tool-use-id>{session.call_id}</tool-use-id>hidden"
    session.turn("After, visible.", "Yes.").turn(notice, "It found hidden.")
    assert b"hidden" not in everywhere(world, session)


def test_a_resumed_subagent_is_forgotten_with_the_turn_that_resumed_it(world):
    session, agent = world.session(), world.session()
    agent.path = session.path.with_suffix("") / "subagents/agent-1.jsonl"
    agent.path.parent.mkdir(parents=True)
    for asked, found in (("Look around.", "visible"), ("Look at the salaries.", "hidden")):
        session.prompt(asked)
        agent.prompt("Go.", isSidechain=True).reply(found, isSidechain=True)
    world.hook("Stop", session)
    world.recall("forget", "--match", "salaries", "--yes")
    hits = json.loads(world.recall("search", "--json", "visible hidden"))
    assert [hit["snippet"] for hit in hits] == ["visible"]


def test_turns_made_with_capture_off_are_not_caught_up_later(world):
    session = world.logged(("Before.", "Yes."))
    world.configure(capture_history=False)
    world.hook("Stop", session.turn("hidden"))
    world.configure()
    world.hook("Stop", session.turn("After.", "Yes."))
    assert b"hidden" not in world.stored_bytes()
    assert world.said() == ["Before.", "Yes.", "After.", "Yes."]
