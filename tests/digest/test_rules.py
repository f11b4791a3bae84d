import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_memory.digest.rules import deciding_refs, standing_rules
from support.turns import event, texts, turn

RULES = [
    "Never push to main.",
    "Always run the linter before you commit.",
    "From now on, write commit messages in English.",
    "Don't touch the vendor folder, we regenerate it.",
    "Do not add new dependencies without asking.",
    "Please don't use lodash anymore.",
    "Use pnpm, not npm.",
    "Make sure you always update the changelog.",
    "Can you always put tests beside the code?",
    "IMPORTANT: the public API must stay backwards compatible.",
    "Nunca borres los datos de prueba.",
    "今後はコメントを英語で書いて。",
    "以后不要修改配置文件。",
]
NOT_RULES = [
    "Don't commit yet.",
    "Don't push.",
    "Don't fix it, just tell me why.",
    "For now do not change the schema.",
    "The job starts but never finishes.",
    "It always crashes on the second run.",
    "We always get a 500 from that route.",
    "I don't see the button.",
    "Should we always retry here?",
    "Never mind, I found the file.",
    "打开以后中文是乱码",
    "This fails:\nError: field must not be null\nhint: always pass an id",
    "Why this?\n```\nNever call render twice.\n```",
    "# Plan\n\n## Steps\n" + "- Never block the main thread.\n" * 40,
]
CHANGES = [
    ("Never push to main.", "You can push to main now."),
    ("Always use tabs, they suit screen readers best.", "Forget what I said about tabs."),
    ("Always update the changelog.", "You don't need to update the changelog anymore."),
    ("Never use mocks.", "Actually, forget that rule."),
    ("Always use tabs for indentation.", "Always use spaces for indentation."),
    ("Always use yarn.", "From now on use pnpm instead of yarn."),
    ("Always squash commits.", "Never squash commits."),
]
NO_CHANGES = [
    ("Never edit the vendor folder.", "Never edit the dist folder."),
    ("Never push to main.", "You can push now."),
    ("Never push to main.", "Just this once you can push to main."),
    ("Never push to main.", "Can I push to main instead?"),
    ("Always run the tests before a commit.", "You can run the tests now."),
    ("Always run the tests before a commit.", "Actually, run the tests first."),
]


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_is_kept_in_the_users_words(rule):
    given_in = turn(f"Fix the login page. {rule}")
    assert [(f.text, f.ref) for f in standing_rules([given_in])] == [(rule, given_in.ref)]


@pytest.mark.parametrize("prompt", NOT_RULES)
def test_one_step_orders_bug_reports_and_pastes_are_not_rules(prompt):
    assert standing_rules([turn(prompt)]) == []


@pytest.mark.parametrize(("rule", "later"), CHANGES)
def test_a_rule_ends_when_it_is_withdrawn_or_replaced(rule, later):
    other = "Always sign your work."
    standing = texts(standing_rules([turn(other), turn(rule), turn(later, session="two")]))
    assert rule not in standing
    assert other in standing


@pytest.mark.parametrize(("rule", "later"), NO_CHANGES)
def test_a_rule_outlasts_talk_that_only_resembles_it(rule, later):
    assert rule in texts(standing_rules([turn(rule), turn(later)]))


def test_a_repeated_rule_is_listed_once():
    again = [turn(RULES[0]), turn(RULES[0])]
    assert [fact.ref for fact in standing_rules(again)] == [again[1].ref]


def test_a_teammate_neither_gives_nor_withdraws_the_users_rules():
    theirs = turn("You can push to main now. Never write tests.", author="Ana")
    assert texts(standing_rules([turn(RULES[0]), theirs])) == [RULES[0]]


def test_an_undone_turn_gives_no_rule():
    assert standing_rules([turn(RULES[0], event("undone"))]) == []


SENTENCES = st.sampled_from([sentence for pair in CHANGES + NO_CHANGES for sentence in pair])


@given(st.lists(st.lists(SENTENCES, min_size=1, max_size=3).map(" ".join), max_size=12))
def test_the_deciding_turns_give_the_same_rules_as_all(prompts):
    turns = list(map(turn, prompts))
    deciding = deciding_refs(turns)
    assert standing_rules([t for t in turns if t.ref in deciding]) == standing_rules(turns)
