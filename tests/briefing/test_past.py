"""What the digest says of earlier sessions, and what it stops saying."""

import pytest

from support.turns import digest, edit, event, failed, passed, section, turn

TRAP = "Note that the carrier sends times without a zone, so they must always be converted first."


def latest():
    return turn("Restyle the settings page", edit("settings.css"), "Restyled.", session="last")


def commit(text):
    return event("commit", text)


@pytest.mark.parametrize(
    ("command", "is_shown"),
    [
        ("git tag v1.4.0 && git push origin v1.4.0", True),
        ('git tag -a v1.4.0 -m "Release"', True),
        ("git tag -d v1.4.0", False),
        ("git tag --contains v1.4.0", False),
    ],
)
def test_a_sessions_line_names_the_version_that_it_tagged(command, is_shown):
    released = turn("Release the signatures", edit("version.py"), passed(command))
    assert ("Tagged v1.4.0" in section(digest(released, latest()), "Other sessions")) == is_shown


def test_a_trap_outlasts_its_session():
    found = turn("Fix the tracking order", edit("events.py"), f"Fixed.\n\n{TRAP}")
    assert TRAP in section(digest(found, latest()), "Worth knowing")


def test_a_trap_goes_with_the_file_that_it_names():
    trap = "Note that `gen/api.py` is overwritten by each build, so it must never be edited."
    found = turn("Change the client", edit("api.yaml"), f"Done.\n\n{trap}")
    assert trap in section(digest(found, latest()), "Worth knowing")
    gone = turn("Drop the generated client", passed("git rm gen/api.py"), session="two")
    assert trap not in section(digest(found, gone, latest()), "Worth knowing")


def test_a_reverted_change_is_a_dead_end_and_no_outcome():
    outcome = "Doctor profiles are now cached for ten minutes."
    tried = turn("Try a profile cache", edit("a.py"), commit("aaa1111 Cache profiles"), outcome)
    undone = turn("Revert it", commit('bbb2222 Revert "Cache profiles"'), "Reverted.")
    assert outcome in digest(tried, latest())
    text = digest(tried, undone, latest())
    assert 'Reverted in bbb2222: "Cache profiles"' in section(text, "Worth knowing")
    assert outcome not in text


def test_an_outcome_goes_with_the_choice_that_it_names():
    outcome = "Trails are now drawn on a Leaflet map with clusters."
    first = turn("Show the trails. We'll use Leaflet for the map.", edit("map.ts"), outcome)
    second = turn("We'll use MapLibre for the map instead.", edit("tiles.ts"), session="two")
    assert outcome in digest(first, latest())
    assert "Leaflet" not in digest(first, second, latest())


def test_a_failure_is_never_a_sessions_outcome():
    said = "The calendar now loads in one query, but the weekly test fails."
    broke = turn("Speed up the calendar page", edit("a.py"), failed("pytest"), said)
    mended = turn("Mend the weekly view", edit("b.py"), passed("pytest"), session="two")
    assert "fails" not in digest(broke, mended, latest())


def test_a_bare_fix_it_does_not_replace_the_question_before_it():
    asked = turn("Why is the calendar page slow?", "It runs a query for each slot.")
    fixed = turn("Fix it. Leave the styles alone for now.", edit("a.py"))
    assert "calendar page" in section(digest(asked, fixed, latest()), "Other sessions")


def test_an_open_pull_request_is_shown_though_the_goal_has_its_words():
    opened = event("pull-request", "https://example.com/shop/pull/7 Add a waiting list")
    text = digest(turn("Add a waiting list for full days", edit("a.py"), opened, branch="wait"))
    assert "pull/7" in section(text, "Open threads")


def test_the_goal_says_what_a_short_lived_branch_began_with():
    def on(branch):
        began = turn("Add gradients to the chart", edit("chart.py"), branch=branch)
        return digest(began, turn("/review --fix", edit("a.py"), session="two", branch=branch))

    assert "This branch began with: Add gradients" in section(on("gradients"), "Goal")
    assert "gradients" not in section(on("main"), "Goal")


def test_work_that_a_client_opened_has_the_agents_words_as_its_goal():
    stated = "The plan replaces the argument parser with a registry of commands."
    opened = turn("", event("sent", "See the attached plan"), stated, by="harness")
    assert stated in section(digest(opened, turn("continue", edit("cli.py"))), "Goal")


def test_slash_commands_that_the_user_keeps_typing_are_routines():
    turns = [turn("/ship now", edit("a.py"), session=name) for name in "ab"]
    assert "`/ship`" in section(digest(*turns, latest()), "Commands")


def test_a_report_on_a_commit_that_is_gone_is_left_out():
    said = "Palette values can now be templates, committed as a1b2c3d on the main line."
    turns = [turn("Allow templates", edit("a.py"), commit("a1b2c3d Allow templates"), said)]
    amended = event("commit", "e4f5a6b Allow templates", status="amended")
    assert "a1b2c3d" not in digest(*turns, turn("Amend it", edit("b.py"), amended, "Amended."))


@pytest.mark.parametrize(
    "said",
    [
        "I did not need to change any of the existing tests or fixtures.",
        "Note that the linter passes with no new warnings on the changed files.",
        "All lint warnings are pre-existing and come from the vendored parser.",
        "The commit is now on `invoices`, ready for review by the team.",
    ],
)
def test_the_agents_routine_is_not_remembered(said):
    report = said if "commit" in said else f"The loader is renamed in every package.\n\n{said}"
    assert said not in digest(turn("Rename the loader", edit("load.go"), report), latest())


def test_a_pass_with_a_reservation_is_remembered():
    said = "Note that the tests pass, but only if `TZ` is always set to UTC before they start."
    report = f"The loader is renamed in every package.\n\n{said}"
    assert said in digest(turn("Rename the loader", edit("load.go"), report), latest())
