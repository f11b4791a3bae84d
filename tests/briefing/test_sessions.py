"""What is still true several sessions later."""

import pytest

from recall_memory.memory.outlining import is_real_work
from support.turns import digest, edit, event, failed, passed, section, turn


def work(session, count=5, **fields):
    asks = (f"Build page {n} of the {session} area" for n in range(count))
    return [turn(ask, edit("a.py"), "Built.", session=session, **fields) for ask in asks]


def test_a_failure_that_a_later_session_fixed_is_gone():
    turns = [turn("Add the cart page", edit("cart.py"), failed("pytest"), session="A")]
    turns += [turn("Fix the cart test", edit("cart.py"), passed("pytest"), session="B")]
    assert "failed" not in digest(*turns, *work("B"), *work("C"))


@pytest.mark.parametrize("sessions_since", [1, 12])
def test_a_failure_stays_until_it_is_fixed(sessions_since):
    turns = [turn("Add the cart page", edit("cart.py"), failed("pytest"), session="A"), *work("A")]
    for number in range(sessions_since):
        turns += work(f"later{number}")
    assert "`pytest` failed" in digest(*turns)


def test_a_decision_outlasts_any_number_of_small_corrections():
    choice = "We'll use Postgres for the retry queue."
    turns = [turn(choice, "Noted.")]
    for number in range(200):
        turns.append(turn("Actually make the button bigger", edit("a.css"), session=f"s{number}"))
    assert choice in section(digest(*turns), "Decisions")


def test_this_branchs_work_leads_however_old():
    turns = [turn("Port the cart to Vue", edit("cart.vue"), branch="vue")]
    for number in range(200):
        turns += work(f"s{number}", 1)
    assert "Port the cart" in section(digest(*turns, branch="vue"), "Goal")


def test_real_work_is_a_persons_and_more_than_a_question():
    assert is_real_work([turn("Fix it", edit("a.py"))])
    assert is_real_work([turn("Compare the two queue designs.", "Done.") for _ in range(3)])
    assert is_real_work([turn("How are refunds sent to banks?", "By file.") for _ in range(6)])
    assert not is_real_work([turn("What port does Redis use?", "6379.") for _ in range(3)])
    assert not is_real_work(list(map(turn, ["what port does redis use?", "and pg?", "thanks"])))
    assert not is_real_work([turn("Fix it", edit("a.py"), by="script")])
    assert not is_real_work([turn("Fix it", edit("a.py"), event("undone"))])


def timer(*events, session="one"):
    sent = event("sent", "Check the deploy queue and report its length")
    return turn("", sent, *events, "The deploy queue is empty now.", session=session, by="script")


def test_a_timers_turns_neither_lead_nor_bury_the_work():
    old, latest = work("old", 1), work("new", 1)
    ticks = [timer(edit("status.txt"), session=name) for name in ["old", "new"] * 50]
    ticks += [timer(edit("status.txt"), session=f"nightly{n}") for n in range(200)]
    text = digest(*old, *latest, *ticks)
    assert "new area" in section(text, "Goal")
    assert "Built." in section(text, "Where it left off")
    assert "old area" in section(text, "Other sessions")
    assert "queue" not in text


def test_a_notification_that_led_to_nothing_is_not_where_work_left_off():
    text = digest(*work("one", 1), turn("", "Noted, still waiting.", by="harness"))
    assert "Built." in section(text, "Where it left off")


def test_in_a_monorepo_the_work_in_the_launch_folder_leads():
    web = turn("Restyle the checkout page", edit("apps/web/src/a.css"), session="web")
    api = turn("Page the orders endpoint", edit("apps/api/a.py"), session="api")
    assert "Restyle" in section(digest(web, api, folder="apps/web"), "Goal")
    assert "Page the" in section(digest(web, api, folder="apps"), "Goal")
    assert "Page the" in section(digest(web, api), "Goal")
