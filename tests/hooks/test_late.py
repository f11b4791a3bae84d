"""A start's text, where it has to come with a later prompt or tool result."""

import pytest

from support.agents import Copilot, Gemini
from support.memory import binding, reference

RULE = "Never edit the files under vendor/."
SUMMARY = "The user and the assistant worked on the project."


@pytest.fixture(autouse=True)
def earlier_work(world):
    world.logged((f"Write the importer. {RULE}", "The importer is written."))


def started(world, source="startup"):
    session = Gemini(world, "compression", lines=3)
    assert "additionalContext" not in session.hook("SessionStart", source=source)
    return session


def context(session, event="BeforeAgent", prompt="Go on.", **fields):
    return session.hook(event, prompt=prompt, **fields).get("additionalContext", "")


def compacted(session):
    return session.event("session.compaction_complete", summaryContent=SUMMARY)


def test_it_comes_once_with_the_first_prompt_that_reaches_the_model(world):
    session = started(world)
    assert context(session, prompt="/recall:log") == ""
    given = context(session)
    assert given.startswith("What follows dates from before the user's latest message")
    assert RULE in binding(given)
    assert "Write the importer" in reference(given)
    assert context(session.turn("Go on.")) == ""


def test_it_comes_again_if_that_prompt_is_taken_back_but_not_if_a_later_one_is(world):
    session = started(world)
    context(session)
    session.prompt("Go on.").stamped({"$rewindTo": session.prompt_id})
    assert RULE in context(session)
    session.turn("Go on.").turn("Use Redis.").append({"$rewindTo": session.prompt_id})
    assert context(session) == ""


def test_clear_hands_over_the_windows_work(world):
    Gemini(world, "plain").hook("SessionEnd", reason="clear")
    handed = reference(context(started(world, "clear")))
    assert ("Write the feed" in handed, "Write the importer" in handed) == (True, False)


def test_a_resume_is_read_from_its_own_file_and_not_the_one_that_the_hook_names(world):
    session = Gemini(world, "plain")
    passing = session.path.with_name(f"session-2027-01-01T00-00-{session.session[:8]}.jsonl")
    session.hook("SessionStart", source="resume", transcript_path=str(passing))
    assert "Write the feed." in world.said()


def test_a_compression_is_made_up_for_once(world):
    session = Gemini(world, "compression")
    given = context(session, "AfterTool", tool_name="read_file")
    assert "After compress." in binding(given)
    assert RULE in binding(given)
    assert "Write the importer" in reference(given)
    assert SUMMARY.encode() in world.stored_bytes()
    assert context(session, "AfterTool", tool_name="read_file") == ""


def test_each_compaction_is_made_up_for_and_not_to_a_subagent(world):
    session = Copilot(world, "plain")
    for _ in range(2):
        assert context(session, "PostToolUse") == ""
        within = {"agent_id": "a1", "parent_agent_id": session.session}
        assert context(compacted(session), "PostToolUse", **within) == ""
        assert "Drop that import." in binding(context(session, "PostToolUse"))


def test_one_is_seen_in_a_transcript_that_a_rewind_has_shortened(world):
    context(Copilot(world, "before-rewind"), "PostToolUse")
    session = Copilot(world, "before-rewind", lines=5)
    context(session, "UserPromptSubmit")
    assert RULE in binding(context(compacted(session), "PostToolUse"))


def test_copilot_is_given_it_again_after_a_rewind_and_a_resume(world):
    assert context(Copilot(world, "before-rewind"), "UserPromptSubmit") == ""
    session = Copilot(world, "before-rewind", lines=5).event("session.info", infoType="rewind")
    assert RULE in binding(context(session.turn("$recall:log"), "UserPromptSubmit"))
    assert context(session.turn("Go on."), "PostToolUse") == ""
    assert RULE in binding(context(session, "SessionStart", source="resume"))


def test_with_no_log_recovery_still_comes_and_stores_no_text(world):
    world.configure(capture_history=False)
    assert "Drop that import." in context(compacted(Copilot(world, "plain")), "PostToolUse")
    kept = world.stored_bytes()
    assert (b"Drop that" in kept, SUMMARY.encode() in kept) == (False, False)
