import pytest

from recall_memory.briefing import remembered
from recall_memory.memory.fold import folded
from recall_memory.memory.holding import decisions as standing_on
from support.turns import event, failed, passed, picked, texts, turn

SQLITE = "We'll use SQLite for storage."


def decisions(turns):
    return remembered.decisions(folded(turns).standing("decision"))


def answer(question, text):
    return event("answer", text, question)


def test_a_stated_choice_comes_with_its_reason():
    found = decisions([turn(f"{SQLITE} It needs no server. Now add the model.")])
    assert texts(found) == [f"{SQLITE} It needs no server."]


@pytest.mark.parametrize(
    "later",
    [
        "We'll use Postgres for storage.",
        "Let's use Postgres instead of SQLite.",
        "Actually, let's use Postgres instead.",
        "Let's go with Postgres instead.",
        "Switch to Postgres.",
        "Let's use Postgres.",
        "SQLite locks too much, use Postgres instead.",
        "Replace SQLite with Postgres.",
        "Drop SQLite, we'll do Postgres.",
    ],
)
def test_a_later_decision_replaces_the_earlier_one(later):
    assert texts(decisions([turn(SQLITE), turn(later)])) in ([later], [f"{later} (for storage)"])


@pytest.mark.parametrize(
    "later",
    [
        "The icon is blurry, use the SVG instead.",
        "The icon is blurry. Use the SVG instead.",
        "Could you replace SQLite with Postgres?",
        "Drop the users table in SQLite.",
        "Replace the storage icon with a disk.",
    ],
)
def test_a_decision_outlasts_a_change_to_something_else(later):
    assert SQLITE in texts(decisions([turn(SQLITE), turn(later)]))


def test_a_replacement_of_what_nobody_chose_is_no_decision():
    assert decisions([turn("Replace the logo with the new one.")]) == []


@pytest.mark.parametrize(
    "choice",
    [
        "We'll use Vitest for the tests because it is faster.",
        "We're dropping the GraphQL layer because nobody uses it.",
        "I decided against Docker, it is too slow on my Mac.",
        "Decision: the API stays REST.",
    ],
)
def test_a_choice_may_be_worded_in_many_ways(choice):
    assert texts(decisions([turn(choice)])) == [choice]


def test_an_errand_is_no_decision():
    assert decisions([turn("Use the access logs to find the slow route.")]) == []


def test_decisions_on_different_matters_both_stand():
    other = "We'll use Redis for the cache."
    assert texts(decisions([turn(SQLITE), turn(other)])) == [other, SQLITE]


def test_a_teammate_does_not_replace_the_users_decision():
    theirs = turn("We'll use Postgres for storage.", author="Ana")
    assert SQLITE in texts(decisions([turn(SQLITE), theirs]))


def test_the_last_answer_to_a_question_stands():
    turns = [turn("go", answer("Which log format?", text)) for text in ("JSON", "Plain text")]
    assert texts(decisions(turns)) == ["Which log format? → Plain text"]


def test_consent_to_a_step_that_then_failed_decides_nothing():
    assert decisions([turn("go", answer("Delete the tag?", "Yes"), failed("git push -d"))]) == []


def test_an_approved_plan_is_a_decision():
    plan = event("plan", "# Split the parser\n\nMove lexing into its own module.")
    assert texts(decisions([turn("plan it", plan)])) == [
        "Approved plan: Split the parser — Move lexing into its own module."
    ]


def test_the_agents_choice_is_marked_as_its_own():
    reply = "Added the cache. I chose an LRU because memory is tight."
    assert texts(decisions([turn("add a cache", reply)])) == [
        "The agent: I chose an LRU because memory is tight."
    ]


def standing(turns, branch="main"):
    return texts(standing_on(folded(turns), "new", branch))


FOR_ONE_PIECE_OF_WORK = [
    answer("Which format should the export have?", "We'll use Parquet."),
    picked("Which format should the export have?", "CSV"),
    event("plan", "# Split the parser\n\nMove lexing into its own module."),
]


@pytest.mark.parametrize("settled", FOR_ONE_PIECE_OF_WORK)
def test_an_answer_or_a_plan_ends_with_its_commit_and_a_stated_choice_does_not(settled):
    turns = [turn(SQLITE), turn("go", settled), turn("commit", event("commit", "abc1234 Export"))]
    assert len(standing(turns[:2])) == 2
    assert standing(turns) == [SQLITE]


@pytest.mark.parametrize("settled", FOR_ONE_PIECE_OF_WORK)
def test_an_answer_or_a_plan_ends_when_its_branch_is_left(settled):
    given = turn("go", settled, branch="export")
    assert standing([given], "export")
    assert not standing([given], "main")
    assert not standing([given, turn("hi", session="two")], "export")


def test_an_answer_follows_the_branch_that_is_made_for_its_work():
    given = turn("go", FOR_ONE_PIECE_OF_WORK[1], passed("git switch -c export"))
    assert standing([given, turn("go on", branch="export")], "export")


@pytest.mark.parametrize(
    "consent",
    [
        turn("Yes, force push"),
        turn("go", answer("The remote has diverged. Force push the branch?", "Yes, force push")),
        turn("go", picked("The remote has diverged. What now?", "Force push")),
        turn("go", picked("May I force push the branch?", "Yes, always")),
    ],
)
def test_leave_for_one_step_is_no_standing_permission(consent):
    assert [i for i in folded([consent]).items.values() if i.kind in ("rule", "decision")] == []


def test_the_last_of_two_short_answers_stands():
    question = "Which store should hold the cart cache?"
    turns = [turn("go", answer(question, text)) for text in ("Redis", "We'll use Valkey", "SQLite")]
    assert standing(turns) == [f"{question} → SQLite"]


@pytest.mark.parametrize("prompt", ["go with the fix", "Let's go with option 2."])
def test_a_choice_without_a_subject_is_left_out(prompt):
    assert standing([turn(prompt)]) == []


@pytest.mark.parametrize(
    ("later", "left"),
    [
        (["Let's use MySQL."], ["Let's use MySQL. (for the outbox)"]),
        (
            ["Let's use MySQL.", "We'll use Kafka for the outbox."],
            ["We'll use Kafka for the outbox."],
        ),
        (["Rip out Postgres, we don't need it."], []),
        (
            ["We'll use SQLite for fixtures.", "Let's use DuckDB."],
            ["We'll use Postgres for the outbox.", "Let's use DuckDB. (for fixtures)"],
        ),
    ],
)
def test_a_bare_choice_replaces_one_and_keeps_its_purpose(later, left):
    memory = folded([turn(text) for text in ["We'll use Postgres for the outbox.", *later]])
    assert [item.text for item in memory.items.values() if item.stands] == left


@pytest.mark.parametrize(
    ("later", "ends"),
    [
        ("Kafka was a mistake.", True),
        ("Move the event bus to NATS.", True),
        ("Migrate the event bus from Kafka to RabbitMQ.", True),
        ("The Kafka config is wrong.", False),
        ("Move the event bus to its own package.", False),
        ("Move the audit trail to NATS.", False),
        ("Move the event bus to NATS?", False),
    ],
)
def test_a_choice_ends_when_it_is_regretted_or_its_work_is_moved(later, ends):
    chosen = "We'll use Kafka for the event bus."
    assert (chosen not in texts(decisions([turn(chosen), turn(later)]))) == ends


@pytest.mark.parametrize(
    ("chosen", "later"),
    [
        ("Wir nehmen Postgres für den Index.", "Wir nehmen doch MySQL für den Index."),
        ("Usaremos Postgres para la cola.", "Mejor usemos MySQL para la cola."),
    ],
)
def test_the_last_word_wins_in_other_languages(chosen, later):
    assert texts(decisions([turn(chosen)])) == [chosen]
    assert texts(decisions([turn(chosen), turn(later)])) == [later]
