"""Where a rule holds, and what is only suggested."""

import pytest

from recall_memory.memory import holding
from recall_memory.memory.fold import folded
from support.turns import edit, event, passed, pasted, picked, texts, turn


def in_force(turns, branch="main"):
    return texts(holding.rules(folded(turns), "new", branch))


def suggested(turns):
    return holding.suggestions(folded(turns), "new", "main")


@pytest.mark.parametrize(
    "rule",
    [
        "On this branch, never touch the schema.",
        "Don't run migrations on this branch.",
        "For this branch only, skip the changelog.",
    ],
)
def test_a_rule_for_one_branch_stays_on_it(rule):
    turns = [turn(rule, branch="spike")]
    assert in_force(turns, "spike") == [rule]
    assert in_force(turns, "main") == []
    assert in_force([turn(rule, branch="")], "") == []


def test_a_rule_for_one_branch_leaves_the_projects_alone():
    turns = [turn("Always use npm."), turn("On this branch, always use pnpm.", branch="spike")]
    assert in_force(turns) == ["Always use npm."]


def test_a_rule_that_names_no_branch_holds_on_all():
    assert in_force([turn("Never use mocks.", branch="spike")]) == ["Never use mocks."]


def test_a_rule_for_all_projects_is_suggested_as_personal():
    turns = [turn("In all my projects, never add a co-author line.")]
    assert [rule.scope for rule in suggested(turns)] == ["personal"]
    assert in_force(turns) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Our invoices are duplicated whenever the clock changes.",
        "Don't change anything, just review the code.",
        "We should add a CI job for Windows.",
        "Write docs for each endpoint.",
        "Add a flag to always print JSON.",
        "Maybe we should always squash commits.",
        "On option 2, don't commit the generated files.",
    ],
)
def test_the_word_model_alone_puts_nothing_in_force(prompt):
    assert in_force([turn(prompt)]) == []


def test_a_reproach_is_suggested():
    turns = [turn("why didn't you run the linter before pushing?")]
    assert texts(suggested(turns)) == ["why didn't you run the linter before pushing?"]
    assert in_force(turns) == []


def test_a_wish_is_in_force_once_the_agent_writes_it_down():
    wish = "Use snake_case for database columns."
    assert in_force([turn(wish)]) == []
    assert in_force([turn(wish, edit("AGENTS.md"))]) == [wish]


def test_a_picked_option_is_suggested_with_its_question():
    turns = [turn("go", picked("When should fixtures be rebuilt?", "Always (Recommended)"))]
    assert texts(suggested(turns)) == ["When should fixtures be rebuilt? → Always"]
    assert in_force(turns) == []


@pytest.mark.parametrize(
    ("prompt", "found"),
    [
        ("Never do these:\n- push to main", ["Never do these: push to main"]),
        ("In the API:\n- never remove a field", ["In the API: never remove a field"]),
        ("Rules:\n- no default exports", ["no default exports"]),
        ("On this branch:\n- never rebase\n\nAlways sign commits.", ["Always sign commits."]),
    ],
)
def test_a_lists_lead_in_belongs_to_its_items_alone(prompt, found):
    assert in_force([turn(prompt, branch="spike")]) == found


def test_a_suggestion_with_no_subject_gets_the_agents_words_or_is_left_out():
    reproach = "shouldn't there be a test for this?"
    reply = "Yes, every date helper should come with a unit test."
    assert texts(suggested([turn(reproach, reply)])) == [f"{reproach} (the agent: {reply})"]
    assert suggested([turn(reproach, "Done.")]) == []


def test_a_paste_gives_nothing():
    turns = [turn("[Pasted text]", pasted("Never push to main."))]
    assert in_force(turns) == suggested(turns) == []


def test_a_suggestion_that_points_back_comes_with_the_sentence_before():
    prompt = "You put the helper in utils.py. We don't do that in this codebase."
    assert [r.text for r in folded([turn(prompt)]).items.values() if r.kind == "rule"] == [prompt]


def test_a_terse_correction_comes_with_the_command_that_it_led_to():
    stopped = turn("build it", event("interrupt"))
    told = turn("no cache", passed("docker build --no-cache -t shop ."))
    assert texts(suggested([stopped, told])) == [
        "no cache (the agent then ran `docker build --no-cache`)"
    ]


def test_leave_to_skip_a_check_once_is_not_suggested():
    stopped = turn("commit it", event("interrupt"))
    assert suggested([stopped, turn("no verify", passed("git commit --no-verify -m x"))]) == []
