import time

import pytest

from recall_memory.base import clock
from support.searching import listed, log, run
from support.world import World
from support.zone import in_zone

REQUEST = "https://example.com/shop/pull/7"


@pytest.fixture(autouse=True)
def on_a_monday(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: clock.to_epoch("2026-03-09T08:00:00.000Z"))
    with in_zone("UTC0"):
        yield


def commit(session, name, subject, flags=""):
    return session.run(f'git commit {flags} -m "{subject}"', f"[{session.branch} {name}] {subject}")


@pytest.fixture
def week(world):
    wrap = world.session(branch="gift-wrap", start="2026-03-05T22:00:00Z")
    commit(wrap.prompt("Add gift wrapping to the checkout.").edit("wrap.py"), "aaa1111", "Wrap")
    commit(wrap, "bbb2222", "Wrap gifts", "--amend")
    wrap.run('gh pr create --title "Add gift wrapping"', REQUEST)
    log(wrap.reply("Gift wrapping is offered at checkout."))
    tax = world.session(start="2026-03-06T10:00:00Z").prompt("Round the sales tax per line.")
    tax.edit("tax.py").run("pytest tests/test_tax.py", "FAILED test_half_cent", failed=True)
    log(tax.reply("Tax is rounded on each line."))
    return wrap


def test_a_day_is_told_by_branch_with_its_outcomes_commits_and_pull_requests(world, week):
    assert run(world, "recap", "Thursday")[1] == (
        "## Thursday 2026-03-05\n\n### gift-wrap\n"
        "- Add gift wrapping → Gift wrapping is offered at checkout.\n"
        f"  - Commit bbb2222 Wrap gifts\n  - Pull request {REQUEST}\n\n"
        "## Still open\n\n### gift-wrap\n"
        f"- Pull request, no merge seen: {REQUEST} Add gift wrapping\n"
    )


def test_it_ends_with_what_is_still_open_now(world, week):
    assert "test_tax" in run(world, "recap", "last", "week")[1].partition("## Still open")[2]
    later = world.session(start="2026-03-09T07:00:00Z").prompt("Mend the tax test.")
    log(later.edit("tax.py").run("pytest tests/test_tax.py"))
    assert "test_tax" not in run(world, "recap", "last", "week")[1]


def test_by_default_it_goes_back_to_the_last_day_of_work(world, week):
    assert [work["day"] for work in listed(world, "recap")] == ["2026-03-06"]


def test_days_are_local(world, week):
    with in_zone("JST-9"):
        assert {work["day"] for work in listed(world, "recap", "--since", "1w")} == {"2026-03-06"}


def test_a_session_that_crosses_midnight_is_in_both_days(world, week):
    week.seconds += 3 * 3600
    log(commit(week.prompt("Offer ribbons in red and gold too."), "ccc3333", "Add ribbons"))
    found = listed(world, "recap", "--since", "thursday", "--until", "saturday")
    assert [(work["day"][-1], work["commits"]) for work in found] == [
        ("5", ["bbb2222 Wrap gifts"]),
        ("6", ["ccc3333 Add ribbons"]),
        ("6", []),
    ]


def test_greetings_and_a_scripts_runs_are_left_out(world, week):
    log(world.session(start="2026-03-05T09:00:00Z").turn("hello", "Hi."))
    bot = world.session(start="2026-03-05T09:30:00Z", entrypoint="sdk-cli")
    log(bot.turn("Label the newest bug reports by area.", "Labelled."))
    assert len(listed(world, "recap", "thursday")) == 1


def test_the_global_scope_covers_every_project(world, week):
    blog = World(world.home, "blog").session(start="2026-03-05T09:00:00Z")
    log(blog.prompt("Fix the broken feed dates.").edit("feed.py"))
    assert "feed" not in run(world, "recap", "thursday")[1]
    text = run(world, "recap", "thursday", "--scope", "global")[1]
    assert ("### blog · main" in text, "### my project · gift-wrap" in text) == (True, True)


def test_an_empty_period_is_named(world, week):
    assert "from Sun 2026-03-08 00:00 until Mon" in run(world, "recap", "yesterday")[1]
    assert listed(world, "recap", "yesterday") == []
    assert "given twice" in run(world, "recap", "today", "--since", "3d")[2]


@pytest.mark.parametrize(
    ("name", "typed"), [("recap", "2026-03"), ("sessions", "--branch gift"), ("why", "wrap.py")]
)
def test_a_hook_answers_the_slash_command(world, week, name, typed):
    fields = {"command_name": f"recall:{name}", "command_args": typed}
    answer = world.hook("UserPromptExpansion", world.session(), **fields)
    assert "Add gift wrapping" in answer["reason"]


def test_no_commit_of_a_long_day_is_lost(world):
    session = world.session(start="2026-03-05T09:00:00Z").prompt("Translate every page.")
    for number in range(30):
        commit(session, f"{number:07}", f"Translate page{number}")
    log(session)
    assert len(listed(world, "recap", "thursday")[0]["commits"]) == 30
