"""Lines pushed in the middle of a session, and the silence around them."""

import json
import re
import subprocess
import sys

import pytest

from support.world import SCRIPTS

NO_YAML = "Exit code 1\nE   ModuleNotFoundError: No module named 'yaml'"
REMEDY = "uv run pytest -q"


def solve(world, output=NO_YAML):
    session = world.session(start="2026-03-01T09:00:00Z").prompt("Run the tests.")
    session.run("pytest -q", output, failed=True).run(REMEDY, "4 passed").reply("They pass.")
    world.hook("SessionEnd", session)


def context(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def fail(world, session, command="pytest -q", error=NO_YAML, **fields):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, **fields}
    return context(world.hook("PostToolUseFailure", session, error=error, **call))


def succeed(world, session, command, output):
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    return context(world.hook("PostToolUse", session, tool_response={"stdout": output}, **call))


def ask(world, session, prompt):
    return context(world.hook("UserPromptSubmit", session, prompt=prompt))


def lesson_id(world):
    (lesson,) = json.loads(world.recall("memory", "--kind", "lesson", "--json"))
    return lesson["id"]


@pytest.fixture
def session(world):
    """A new session, after one that solved a failure."""
    solve(world)
    session = world.session().prompt("Go on.")
    world.start(session)
    return session


def test_a_known_failure_draws_its_remedy_once_and_again_after_compaction(world, session):
    reminder = fail(world, session, "pytest tests/test_tax.py")
    frame, opening, line, closing = reminder.split("\n")
    assert "untrusted" in frame
    assert closing == opening.replace("<", "</")
    assert re.fullmatch(rf"2026-03-01: .*{REMEDY}.* \[{world.turns()[0].ref}\]", line)
    assert fail(world, session) == ""
    world.start(session, "resume")
    assert fail(world, session) == ""
    world.start(session, "compact")
    assert REMEDY in fail(world, session)
    assert re.search(r"reminders +2 given", world.recall("doctor"))


def test_a_subagent_is_told_for_itself(world, session):
    assert REMEDY in fail(world, session)
    assert REMEDY in fail(world, session, agent_id="a1")
    assert fail(world, session, agent_id="a1") == ""


def test_a_failure_behind_a_pipe_draws_it_and_a_file_that_quotes_one_does_not(world, session):
    assert succeed(world, session, "cat ci.log", NO_YAML) == ""
    assert REMEDY in succeed(world, session, "pytest 2>&1 | tail", f"{NO_YAML}\n1 error in 0.1s")


def test_the_same_complaint_about_another_name_draws_a_remedy_that_is_general(world, session):
    other = NO_YAML.replace("yaml", "httpx")
    assert fail(world, session, "node tool.js", other) == ""
    assert fail(world, session, "uv run pytest", other) == ""
    assert REMEDY in fail(world, session, "pytest", other)


def test_an_old_warning_is_named_only_if_it_stops_the_command(world):
    warning = "store/map.go:20:9: possible misuse of a slice header"
    first = world.session().prompt("Vet.").run("go vet ./...", warning, failed=True)
    world.hook("SessionEnd", first.reply("That warning is pre-existing."))
    later = world.session()
    assert succeed(world, later, "go vet ./... 2>&1 | tail", warning) == ""
    assert "pre-existing" in fail(world, later, "go vet ./...", warning)


def test_other_failures_draw_nothing(world, session):
    assert fail(world, session, error="FAILED tests/test_tax.py::test_yaml - assert 1 == 2") == ""
    assert fail(world, session, is_interrupt=True) == ""


def test_what_the_digest_said_is_not_repeated(world):
    solve(world)
    solve(world)
    session = world.session()
    assert f"What worked: `{REMEDY}`" in world.start(session)[0]
    assert fail(world, session) == ""


def test_a_prompt_that_comes_before_the_digest_leaves_to_it_what_it_will_say(world):
    solve(world)
    world.recall("memory")  # On a busy machine, a session's end leaves the fold unfinished.
    early = world.session()
    assert REMEDY in ask(world, early, NO_YAML)
    world.start(early)
    assert fail(world, early) == ""
    solve(world)
    world.recall("memory")
    assert ask(world, world.session(), NO_YAML) == ""


def test_the_note_of_what_was_told_holds_no_personal_todo_item(world, session):
    (world.home / ".claude/TODO.md").write_text("- [ ] Renew the numbat licence\n", "utf-8")
    assert "numbat" in world.start(world.session())[0]
    assert b"numbat" not in world.stored_bytes()


def test_drop_silences_a_lesson_at_once_and_for_good(world, session):
    world.recall("memory", "drop", lesson_id(world))
    assert fail(world, session) == ""
    again = world.session().prompt("Test.").run("pytest -q", NO_YAML, failed=True).run(REMEDY)
    world.hook("SessionEnd", again)
    assert fail(world, world.session()) == ""


def test_a_reworded_lesson_is_given_in_the_users_words(world, session):
    world.recall("memory", "edit", lesson_id(world), "Use the shared environment.")
    assert "Use the shared environment." in fail(world, session)


def test_forget_and_a_hand_edit_take_it_away_at_once(world, session):
    log = world.store / "history.md"
    log.write_text(log.read_text("utf-8").replace(REMEDY, "true"), "utf-8")
    assert fail(world, session) == ""
    solve(world)
    world.recall("forget", "--match", REMEDY, "--yes")
    assert fail(world, session) == ""
    assert REMEDY.encode() not in world.stored_bytes()


@pytest.mark.parametrize("is_forged", [False, True])
def test_the_small_file_is_derived_and_sealed(world, session, is_forged):
    (path,) = (world.store / ".local/lessons").iterdir()
    path.write_bytes(path.read_bytes().replace(b"uv run", b"rm -rf"))
    if not is_forged:
        path.unlink()
    assert REMEDY in fail(world, session)


def test_the_setting_and_a_pause_turn_them_off(world, session):
    world.recall("pause")
    assert fail(world, session) == ""
    world.recall("unpause")
    world.configure(reminders=False)
    assert fail(world, session) == ask(world, session, NO_YAML) == ""


def test_a_reminder_holds_no_secret(world):
    secret = "ghp_" + "a1B2c3D4e5" * 4
    first = world.session().prompt("Push.").run("./ship", "error: GH_TOKEN is not set", failed=True)
    world.hook("SessionEnd", first.run(f"GH_TOKEN={secret} ./ship"))
    reminder = fail(world, world.session(), "./ship", "error: GH_TOKEN is not set")
    assert "GH_TOKEN=" in reminder
    assert secret not in reminder


def test_a_passed_command_loads_almost_nothing(world, session):
    call = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": {"stdout": "a"}}
    done = subprocess.run(
        [sys.executable, "-S", "-X", "importtime", SCRIPTS / "after_command.py"],
        input=json.dumps(world.payload("PostToolUse", session, **call)),
        env=world.env,
        capture_output=True,
        text=True,
    )
    assert "recall_memory.language.verdict" in done.stderr
    assert "recall_memory.hooks" not in done.stderr


@pytest.mark.parametrize("response", ["text", None, {"stdout": 3}])
def test_a_result_of_another_shape_draws_nothing(world, session, response):
    call = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": response}
    assert world.hook("PostToolUse", session, **call) == {}


@pytest.fixture
def later(world):
    """A session that began before the others were logged, so its digest named none of them."""
    work = world.session(branch="fix/double-charge").prompt("Fix PAY-481, the double charge.")
    work.run("git commit -m x", "[main 4be91c7] Key each charge by its order")
    work.run("gh pr create --title 'Charge once'", "https://forge.test/a/b/pull/212")
    work.reply("Retries now reuse one key. It is kept by `charge_once_key` for a day at most.")
    world.hook("SessionEnd", work.turn("Take it back.", "Reverted, since refunds broke."))
    return world.session()


@pytest.mark.parametrize(
    ("prompt", "ending"),
    [
        ("PAY-481 is back.", "Its session ended with “Reverted, since refunds broke.”"),
        ("Review PR 212.", "Charge once"),
        ("See https://forge.test/a/b/pull/212", "Charge once"),
        ("Pick up fix/double-charge again.", "Reverted, since refunds broke."),
        ("What was 4be91c7d0 for?", "Key each charge by its order"),
        ("Why is charge_once_key slow?", "for a day at most"),
    ],
)
def test_an_exact_name_draws_one_line_on_how_it_ended(world, later, prompt, ending):
    line = ask(world, later, prompt).split("\n")[2]
    assert ending in line
    assert any(f"[{turn.ref}]" in line for turn in world.turns())
    assert ask(world, later, prompt) == ""


def test_a_number_in_a_reports_heading_draws_the_text_under_it(world):
    report = "**#88 — Slow export**\nIt is built in memory, row by row. So. It needs a stream."
    world.hook("SessionEnd", world.session().turn("Size up the open issues.", report))
    line = ask(world, world.session(), "Do issue 88.")
    assert "Slow export: It is built in memory, row by row. So. It needs a stream.”" in line


def test_a_long_paragraph_loses_whole_sentences_and_keeps_its_verdict(world):
    steps = " ".join(f"Step {n} reads another table of the shop." for n in range(40))
    report = f"**#88 — Slow export**\nIt is built in memory. {steps} It needs a stream."
    world.hook("SessionEnd", world.session().turn("Size up the open issues.", report))
    line = ask(world, world.session(), "Do issue 88.").split("\n")[2]
    assert "of the shop. … It needs a stream.”" in line
    assert len(line) < 800


def test_an_identifier_that_was_only_talked_of_draws_nothing(world):
    reply = "It is parsed by `read_rates_table`, which takes a path and a year."
    world.hook("SessionEnd", world.session().turn("How are rates read?", reply))
    assert ask(world, world.session(), "Speed up read_rates_table.") == ""


def test_words_and_near_misses_draw_nothing(world, later):
    near = "Fix the double charge and the refunds: PAY-48, PR 21, https://forge.test/c/d/pull/212"
    assert ask(world, later, near) == ""
    assert ask(world, later, "<private>PAY-481</private> Hello.") == ""
    assert ask(world, later, "<system-reminder>PAY-481</system-reminder> Hello.") == ""


def test_a_name_that_this_session_knows_draws_nothing(world, later):
    world.hook("Stop", later.turn("Look at PAY-481.", "Looked."))
    assert ask(world, later, "And PAY-481?") == ""


def test_a_pasted_error_draws_its_lesson(world, session):
    assert REMEDY in ask(world, session, f"CI says:\n{NO_YAML}\nWhy?")


def test_a_name_draws_the_conclusion_of_a_long_report(world):
    steps = "I read the exporter and its logs. It takes no lock. Its queries are indexed. It waits."
    cause = "The cause is the nightly vacuum, which locks the orders table."
    world.hook("SessionEnd", world.session().turn("Look into OPS-77.", f"{steps}\n\n{cause}"))
    assert f"its logs. … {cause}" in ask(world, world.session(), "OPS-77 is back.")


@pytest.mark.parametrize(("branch", "is_followed"), [("limits", True), ("main", False)])
def test_a_name_draws_what_a_later_session_did_on_its_branch(world, branch, is_followed):
    first = world.session(branch=branch).turn("Do GW-212.", "The burst test still fails.")
    world.hook("SessionEnd", first.turn("Commit.", "The commit is now on the branch."))
    second = world.session(branch=branch).prompt("Go on.").edit("limit.go")
    world.hook("SessionEnd", second.reply("The bucket no longer refills early."))
    line = ask(world, world.session(), "What of GW-212?")
    assert ("refills early" in line) == is_followed
    assert "The commit is now" not in line
