import pytest

from recall_memory import harness
from recall_memory.mcp.tools import Tools
from support.searching import listed, log, run, search
from support.zone import in_zone

FAILURE = "FAILED tests/test_wrap.py::test_ribbon - AssertionError"
SORTED = "The invoice list now opens with the newest year."


@pytest.fixture
def past(world):
    wrap = world.session("wrap-1", branch="gift-wrap", start="2026-03-05T10:00:00Z")
    wrap.turn("hello", "Hi.").prompt("Add gift wrapping to the checkout.").edit("wrap.py")
    wrap.run("pytest tests/test_wrap.py", FAILURE, failed=True)
    log(wrap.reply("Gift wrapping is offered at checkout."))
    tax = world.session("tax-1", start="2026-03-06T10:00:00Z")
    tax.prompt("Round the sales tax per line.").edit("tax.py")
    log(tax.reply("Tax is now rounded on each line."))
    return wrap


def ask(world, **arguments):
    return Tools(str(world.root)).call("recall_sessions", arguments)


def test_a_session_carries_its_title_outcome_and_branch(world, past):
    _, wrap = listed(world, "sessions")
    assert (wrap["title"], wrap["branch"]) == ("Add gift wrapping to the checkout.", "gift-wrap")
    assert wrap["outcome"] == "Gift wrapping is offered at checkout."
    for text in (run(world, "sessions")[1], ask(world), run(world, "show", "--session", "wr")[1]):
        assert all(wrap[field] in text for field in ("title", "outcome", "branch"))
    assert search(world, "offered")[0]["title"] == wrap["title"]


def test_one_call_tells_what_is_left_on_a_branch(world, past):
    answer = ask(world, branch="GIFT")
    assert ("Open: " in answer, "test_wrap" in answer, "tax" in answer) == (True, True, False)


def test_a_day_is_the_users_own(world, past):
    assert "wrap-1" in ask(world, since="2026-03-05", until="2026-03-05")
    with in_zone("HST11"):
        answer = ask(world, since="2026-03-05", until="2026-03-05")
    assert ("tax-1 · Thu 2026-03-05 23:00" in answer, "wrap-1" in answer) == (True, False)


def test_a_period_shows_the_outcome_of_that_period(world, past):
    past.seconds += 3 * 86400
    log(past.prompt("Offer ribbons too.").edit("wrap.py").reply("Ribbons come in red."))
    answer = ask(world, until="2026-03-06")
    assert ("offered at checkout" in answer, "Ribbons" in answer) == (True, False)


def test_a_long_list_says_where_to_go_on(world, past):
    until = ask(world, limit=1).rpartition("until=")[2]
    answer = ask(world, until=until)
    assert ("wrap-1" in answer, "tax-1" in answer) == (True, False)


def test_any_session_has_a_digest_and_a_way_to_resume_it(world, past):
    for text in (run(world, "show", "--session", "wrap")[1], ask(world, session="wrap")):
        assert ("wrap.py" in text, "tax" in text) == (True, False)
        assert "test_wrap" in text.partition("## Still open now")[2]
        assert "To resume it: claude --resume wrap-1" in text


def test_what_a_later_session_mended_is_no_longer_open(world, past):
    later = world.session(branch="gift-wrap", start="2026-03-07T10:00:00Z")
    log(later.prompt("Mend the ribbon test.").edit("wrap.py").run("pytest tests/test_wrap.py"))
    text = run(world, "show", "--session", "wrap")[1]
    assert ("test_ribbon" in text, "Nothing on record" in text) == (False, True)


def test_a_decision_that_was_replaced_is_marked_in_hits_and_in_the_digest(world):
    first = world.session("first", start="2026-03-05T10:00:00Z")
    log(first.prompt("Build the cart. Let's use Redis for the cart cache.").edit("cart.py"))
    assert search(world, "Redis cart")[0]["replaced"] == []
    assert "Replaced" not in run(world, "show", "--session", "first")[1]
    log(world.session().turn("Let's use SQLite for the cart cache instead of Redis."))
    later = world.turns()[-1].ref
    hit = search(world, "Redis cart", "--session", "first")[0]
    assert [one["by"] for one in hit["replaced"]] == [later]
    assert f"Replaced later, in [{later}]" in run(world, "search", "Redis")[1]
    assert f"in [{later}]" in Tools(str(world.root)).call("recall", {"query": "Redis"})
    assert f"in [{later}]" in run(world, "show", "--session", "first")[1].split("## Replaced")[1]


def test_a_session_that_was_never_logged_is_shown_too(world):
    world.session("new").prompt("Sort the invoices by year.").edit("sort.py").reply(SORTED)
    text = run(world, "show", "--session", "new")[1]
    for part in ("Sort the invoices", "sort.py", SORTED):
        assert part in text
    assert "recall import" in run(world, "log", "--session", "new")[2]


def test_a_session_whose_transcript_expired_says_so(world, past):
    past.path.unlink()
    text = run(world, "show", "--session", "wrap")[1]
    assert ("gift wrapping" in text, "no longer on this machine" in text) == (True, True)


def test_a_forgotten_session_is_gone(world, past):
    assert run(world, "forget", "--session", "wrap-1", "--yes")[0] == 0
    assert "There is no session" in run(world, "show", "--session", "wrap")[2]
    assert "gift" not in run(world, "recap", "2026-03")[1] + run(world, "why", "wrap.py")[1]


def test_each_harness_names_its_own_command_and_no_id_can_add_to_it():
    assert harness.resume_command("codex", "01-ab") == "codex resume 01-ab"
    assert harness.resume_command("opencode", "ses_1") == "opencode --session ses_1"
    for odd in ("a; rm x", "--help", "$(x)", ""):
        assert harness.resume_command("claude", odd) == ""
    assert harness.resume_command("unheard-of", "1") == ""


def test_the_log_is_read_by_session_and_by_period(world, past):
    for number in range(6):
        log(past.turn(f"Step {number}."))

    def sessions(*flags):
        return [turn["session"] for turn in listed(world, "log", *flags)]

    assert sessions("--session", "wr") == ["wrap-1"] * 8
    assert sessions("--session", "wr", "--limit", "2") == ["wrap-1"] * 2
    assert sessions("--since", "2026-03-06") == ["tax-1"]
    assert set(sessions("--until", "2026-03-06")) == {"wrap-1"}
    assert len(sessions()) == 5
    assert "No such turns" in run(world, "log", "--since", "today")[1]


@pytest.mark.parametrize("command", ["show", "log"])
def test_an_id_must_name_one_session(world, past, command):
    log(world.session("wrap-2").turn("Go on."))
    assert "Give more of it" in run(world, command, "--session", "wrap")[2]
    assert run(world, command, "--session", "nothing")[0] == 1


def answered(session, answer):
    question = "Which store should hold the cart cache?"
    asked = [{"question": question, "options": [{"label": "Redis"}, {"label": "SQLite"}]}]
    session.call("AskUserQuestion", questions=asked)
    return session.result(data={"questions": asked, "answers": {question: answer}})


def test_an_answer_that_was_carried_out_is_not_called_replaced(world):
    first = answered(world.session("first").prompt("Build the cart."), "Redis").edit("cart.py")
    log(first.prompt("commit").run('git commit -m "Add cart"', "[main abc1234] Add cart"))
    assert [hit["replaced"] for hit in search(world, "Redis", "--role", "user")] == [[]]
    digest = run(world, "show", "--session", "first")[1]
    assert "→ Redis" in digest.partition("## Decisions")[2]
    assert "Replaced" not in digest
    assert listed(world, "why", "cart.py")[0]["decided"][0].endswith("→ Redis")


def test_an_answer_that_was_given_anew_is_called_replaced(world):
    session = answered(world.session().prompt("Build the cart."), "Redis")
    log(answered(session.prompt("Ask me again."), "SQLite"))
    (replaced,) = search(world, "Redis", "--role", "user")[0]["replaced"]
    assert replaced["by"] == world.turns()[-1].ref


def test_a_session_that_asked_for_nothing_is_named_for_its_outcome(world):
    log(world.session().prompt("continue").edit("sort.py").reply(SORTED))
    assert listed(world, "sessions")[0]["title"] == SORTED
    assert search(world, "continue")[0]["title"] == SORTED
    for command in ("sessions", "recap"):
        assert run(world, command)[1].count(SORTED) == 1


def test_a_session_that_said_nothing_is_named_for_its_files(world):
    log(world.session().prompt("continue").edit("src/sort.py"))
    assert listed(world, "sessions")[0]["title"] == "Changed sort.py"


def test_a_link_in_a_title_keeps_its_end(world):
    log(world.session().turn("https://example.com/acme/shop/issues/41#top explain this crash"))
    assert listed(world, "sessions")[0]["title"] == "issues/41 explain this crash"


def test_what_is_open_on_another_branch_is_marked(world, past):
    past.branch = "refunds"
    log(past.prompt("Start on the refund form.").edit("refund.py"))
    assert "Open: On gift-wrap: `pytest" in ask(world, branch="refunds")
    assert "Open: `pytest" in ask(world, branch="gift")


def test_a_secret_that_was_typed_into_the_log_is_shown_nowhere(world, past):
    secret, file = "ghp_" + "a1B2c3" * 6, world.store / "history.md"
    text = file.read_text(encoding="utf-8")
    file.write_text(text.replace("at checkout", f"with {secret}"), encoding="utf-8")
    for command in ("sessions", "recap 2026-03", "why wrap.py", "show --session wrap"):
        shown = run(world, *command.split())[1]
        assert ("is offered with" in shown, secret[:12] in shown) == (True, False), command
