import pytest

from recall_memory.briefing.requests import goal, latest_request
from support.turns import digest, edit, event, section, texts, turn

ASK = "Add pagination to the orders endpoint"


@pytest.mark.parametrize("ask", [ASK, "/fix-issue 42", "https://example.com/shop/issues/42"])
def test_the_goal_is_the_first_real_ask(ask):
    turns = [
        turn("hi", "Hello."),
        turn("!ls -la src/orders"),
        turn(ask, edit("a.py")),
        turn("push"),
    ]
    assert texts(goal(turns)) == [ask]


def test_a_pasted_plan_gives_its_title():
    plan = "Implement this:\n\n# Offline mode\n\nQueue writes locally.\n\n" + "## Step\n" * 200
    assert texts(goal([turn(plan)])) == ["Implement this: Offline mode — Queue writes locally."]


def test_a_pasted_log_gives_its_error():
    prompt = "The deploy broke:\n$ make deploy\nuploading 3 files\nError: bucket not found\nbye"
    assert texts(goal([turn(prompt)])) == ["The deploy broke: “Error: bucket not found”"]


def test_the_request_that_started_the_work_replaces_an_opening_question():
    question, ask = "How does the orders endpoint work?", f"{ASK} with opaque cursors"
    assert texts(goal([turn(question, "So."), turn(ask, edit("a.py"))])) == [ask]


def test_without_a_prompt_the_agents_words_stand_in():
    words = "The task is to port the billing module to async."
    assert texts(goal([turn("", "Let me read the file.", words, by="harness")])) == [words]


def test_yes_comes_with_what_it_answered():
    offer = "Want me to add an index on the customer column?"
    turns = [turn(ASK, f"The query is slow. {offer}"), turn("yes, do that")]
    assert texts(latest_request(turns)) == [f"yes, do that (in answer to: {offer})", ASK]


def test_queued_prompts_are_part_of_the_latest_request():
    queued = event("prompt", "and sort them by creation date")
    assert texts(latest_request([turn(ASK, queued)])) == [ASK, queued.text]


def test_notifications_and_undone_turns_are_not_the_latest_request():
    turns = [
        turn(ASK),
        turn("Delete all the old orders", event("undone")),
        turn("", "The build finished.", by="harness"),
    ]
    assert ASK in digest(*turns)
    assert "Delete" not in digest(*turns)


def test_the_goal_follows_the_work_when_it_moves_on():
    first, new = turn(ASK, edit("orders.py")), "Translate the checkout page into German"
    turns = [first, turn(new, edit("de.po")), turn("Use the formal address there", edit("de.po"))]
    assert texts(goal(turns)) == [new]
    assert ASK in section(digest(*turns), "Earlier requests")


@pytest.mark.parametrize(
    ("then", "path"),
    [
        ("Make the cursor opaque and sign it", "orders.py"),
        ("Document the pagination of the orders endpoint", "api.md"),
        ("Didn't we agree to keep a changelog entry per feature?", "CHANGELOG.md"),
    ],
)
def test_more_of_the_same_work_keeps_the_goal(then, path):
    assert texts(goal([turn(ASK, edit("orders.py")), turn(then, edit(path))])) == [ASK]


def test_a_message_that_is_all_paste_or_an_approved_plan_gives_the_goal():
    assert texts(goal([turn("", event("pasted", ASK), edit("a.py"))])) == [ASK]
    plan = event("plan", "# Offline mode\n\nQueue writes locally.")
    assert texts(goal([turn("", plan, edit("a.py"))])) == ["Offline mode — Queue writes locally."]
