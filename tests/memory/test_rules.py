import pytest

from recall_memory.memory.fold import folded
from recall_memory.memory.holding import in_session as holding_in
from support.turns import event, texts, turn


def standing_rules(turns, session=None):
    return holding_in(folded(turns), session or turns[-1].session)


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
    "All dates must be UTC.",
    "All new endpoints must check the session.",
    "Migrations have to be reversible.",
    "No emojis in commit messages.",
    "Stop writing docstrings on private functions.",
    "Ask me before installing anything.",
    "Make sure every endpoint has a test.",
    "Whenever you change the schema, regenerate the types.",
    "Do not use lodash for this project.",
    "We do not use classes.",
    "We use pnpm.",
    "Only ever use uv.",
    "Never again push to main.",
    "Nunca borres los datos de prueba.",
    "今後はコメントを英語で書いて。",
    "以后不要修改配置文件。",
]
WEAK_RULES = [
    "why didn't you run the linter before pushing?",
    "i told you to not add that footer to commits",
]
NOT_RULES = [
    "Don't run the tests, I'll do it myself in a sec.",
    "Whenever you click save the page crashes.",
    "Every time you reload, the cart empties.",
    "There must be two users with that email, check the DB.",
    "I prefer the second option.",
    "In the future we may add billing.",
    "No rows are returned.",
    "Never thought about that.",
    "Always good to see green tests!",
    "Never again lol",
    "Always 500 on login.",
    "Nunca había visto este error.",
    "Siempre falla en CI.",
    "Das passiert immer beim Start.",
    "Der Export geht immer noch nicht.",
    "Ça ne marche toujours pas.",
    "Всегда падает на старте.",
    "必ずエラーになります。",
    "Our uploads are lost whenever the disk is full.",
    "no rebase",
    "That by itself should not change the totals.",
    "No, the other file.",
    "Keep going with the parser tests.",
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
    ("Always use tabs.", "Actually, always use spaces."),
    ("Never use mocks.", "Mocks are fine now."),
    ("Don't touch the vendor folder.", "You can edit the vendor folder now."),
    ("Always squash commits.", "We no longer squash commits."),
    ("Never push to main.", "You can push to main now."),
    ("Always use tabs, they suit screen readers best.", "Forget what I said about tabs."),
    ("Always update the changelog.", "You don't need to update the changelog anymore."),
    ("Never use mocks.", "Actually, forget that rule."),
    ("Always use tabs for indentation.", "Always use spaces for indentation."),
    ("Always use yarn.", "From now on use pnpm instead of yarn."),
    ("Always squash commits.", "Never squash commits."),
    ("Always use Jest for tests.", "Always use Vitest for tests."),
    ("Always use Postgres for storage.", "Always use DuckDB for storage."),
    ("Always use tabs for indentation.", "Always use 4 spaces for indentation."),
    ("Always use poetry.", "Always use uv."),
    ("Always target Python 3.9.", "Always target Python 3.12."),
    ("Always use tabs.", "Scratch the tabs rule."),
    ("Always use Sidekiq for jobs.", "Always use Resque for jobs."),
    ("Always use requests for HTTP.", "Always use urllib3 for HTTP."),
    ("Always use npm for installs.", "We use pnpm now."),
    ("Always use npm.", "FYI, we've switched to pnpm"),
    ("Always use poetry for dependencies.", "We moved from poetry to uv last week."),
    ("Always use Sidekiq for jobs.", "The team has migrated from Sidekiq to Resque."),
    ("Always use Sidekiq for jobs.", "We now use Resque for jobs."),
    ("Always use Jest for unit tests.", "We're on vitest now."),
    ("Always target Java 17.", "We're on Java 21 now."),
    ("Always run cargo clippy before committing.", "Stop running clippy before every commit."),
    ("Never use mocks.", "Drop the mocks rule."),
    ("Never push to main.", "actually scrap the rule about main"),
    ("Never push to main.", "let's drop the rule about pushing"),
    ("Always deploy to staging first.", "no wait, we deploy to preview here, not staging"),
]
NO_CHANGES = [
    ("Never edit the generated files.", "The generated files are fine, the bug is elsewhere."),
    ("Never edit the generated files.", "You can read the generated files now."),
    ("Always run the tests before committing.", "The tests no longer run on CI, find out why."),
    ("Always run the tests.", "No need to run the tests, it's only a README change."),
    ("Always run the tests before committing.", "Forget the tests, fix the build."),
    ("Always run the tests before committing.", "Fix the code, not the tests."),
    ("Never push to main.", "Can you check whether main is fine to push?"),
    ("Never push to main.", "You can push the branch but leave main alone."),
    ("Never push to main.", "You can push to main, it's only a typo."),
    ("Never use mocks.", "You can use mocks in the payment test."),
    ("Always use pnpm.", "pnpm no longer installs sharp, can you look?"),
    ("Always use pnpm.", "pnpm is fine."),
    ("Never push to main.", "Don't just ignore the rule about main."),
    ("Always use npm for installs.", "Always use bun for scripts."),
    ("Always use npm.", "Always use yarn in the mobile app."),
    ("Always use npm.", "Is yarn faster?"),
    ("Always use zod for validation.", "Always use schemas for validation."),
    ("Always use transactions for migrations.", "Always use Alembic for migrations."),
    ("Always use structlog for logging.", "Always use JSON for logging."),
    ("Always use npm.", "We use Docker now."),
    ("Always use npm.", "We use pnpm now?"),
    ("Always use npm.", "We use pnpm for now."),
    ("Always use npm.", "The docs site uses pnpm now."),
    ("Always use npm.", "We moved to pnpm in the docs site."),
    ("Always target Java 17.", "We're on Java 21 in the sandbox now."),
    ("Always write the changelog in step 2.", "We moved to the next ticket."),
    ("Always use npm.", "Delete the yarn lockfile."),
    ("Always open a single pull request.", "Always use double quotes."),
    ("Always use npm for installs.", "it is not npm"),
    ("Always use pnpm.", "Use the SVG instead."),
    ("Always use tabs.", "Replace tabs with spaces in the YAML."),
    ("Always use type hints for new code.", "Always use f-strings for new code."),
    ("Always use enums for states.", "Always use lower case for states."),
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


@pytest.mark.parametrize("rule", RULES)
def test_a_clear_rule_outlasts_its_session(rule):
    assert texts(standing_rules([turn(rule), turn("Hello", session="two")])) == [rule]


@pytest.mark.parametrize("rule", WEAK_RULES)
def test_a_weakly_worded_rule_holds_only_in_its_session(rule):
    turns = [turn(rule), turn("Hello", session="two")]
    assert texts(standing_rules(turns[:1])) == texts(standing_rules(turns, "one")) == [rule]
    assert standing_rules(turns) == []


def test_a_second_thought_does_not_reach_an_old_rule():
    old = turn("Always use pnpm.")._replace(time="2026-01-01T00:00:00.000Z")
    assert len(standing_rules([old, turn("Actually, always use spaces.")])) == 2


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


@pytest.mark.parametrize(
    "correction",
    [
        "no wait, we use pnpm here, not npm",
        "that npm rule is wrong, it should be pnpm",
        "Always use pnpm for installs.",
        "Use pnpm for installs from now on.",
        "Always install with pnpm.",
        "sorry, pnpm not npm",
        "actually we use pnpm",
        "Let's use pnpm for installs.",
        "don't use npm, use pnpm",
        "no, usamos pnpm, no npm",
        "npmじゃなくてpnpmを使って",
    ],
)
def test_plain_words_replace_one_rule_of_a_prompt(correction):
    given = turn("Never push to main. Always use npm for installs. Always sign your work.")
    *others, new = texts(standing_rules([given, turn(correction), turn("Hi", session="two")]))
    assert others == ["Never push to main.", "Always sign your work."]
    assert new.startswith(correction)
    assert "install" in new


def test_a_figure_of_speech_binds_nobody():
    assert standing_rules([turn("I went with the tests, don't ask why.")], "two") == []


def test_to_scrap_one_rule_ends_one():
    said = ["Never push to main.", "Never rebase main.", "Scrap the rule about main"]
    assert texts(standing_rules([turn(text) for text in said])) == said[:1]


def test_news_of_a_change_takes_the_rules_place():
    turns = [turn("Always use npm for installs."), turn("We use pnpm now.", session="two")]
    assert texts(standing_rules(turns, "three")) == ["We use pnpm now. (for installs)"]


def test_a_correction_can_be_corrected():
    said = ["Always use npm for installs.", "no, pnpm not npm", "Always use npm for installs."]
    assert texts(standing_rules([turn(text) for text in said])) == said[:1]


def test_a_correction_says_what_the_rule_was_about():
    said = ["Always write comments in English.", "that English rule is wrong, it should be Dutch"]
    assert texts(standing_rules([turn(text) for text in said])) == [
        f"{said[1]} (Always write comments in …)"
    ]


@pytest.mark.parametrize(
    ("rule", "left"),
    [
        ("Always use npm for installs and never push to main.", "never push to main."),
        ("Never push to main, and always use npm for installs.", "Never push to main"),
    ],
)
def test_a_correction_spares_the_other_half_of_a_sentence(rule, left):
    given, correction = turn(rule), turn("Always use pnpm for installs.")
    assert [(r.text, r.ref) for r in standing_rules([given, correction])] == [
        (left, given.ref),
        ("Always use pnpm for installs.", correction.ref),
    ]


@pytest.mark.parametrize(
    "prompt",
    [
        'The guide says "Always use npm for installs." Is that wise?',
        "Ana wrote “Keep it simple. Never use mocks.” What do you think?",
        "The linter says to never use default exports.",
        "According to the blog, you should always pin versions.",
        "The reviewer said:\n- Never use mocks.\n- Always squash commits.",
        "> Always squash commits.",
    ],
)
def test_someone_elses_order_is_not_in_force(prompt):
    assert standing_rules([turn(prompt), turn("Hi", session="two")]) == []


@pytest.mark.parametrize(
    "rule", ['Never write "simply" in the docs.', "As I said, never push to main."]
)
def test_the_users_own_order_may_quote_or_recall(rule):
    assert texts(standing_rules([turn(rule), turn("Hi", session="two")])) == [rule]


def test_someone_elses_words_end_no_rule():
    turns = [turn("Always use npm."), turn('The guide says "use pnpm, not npm".', session="two")]
    assert "Always use npm." in texts(standing_rules(turns))


def test_a_repeated_rule_is_listed_once():
    again = [turn(RULES[0]), turn(RULES[0])]
    assert [fact.ref for fact in standing_rules(again)] == [again[1].ref]


def test_a_teammate_neither_gives_nor_withdraws_the_users_rules():
    theirs = turn("You can push to main now. Never write tests.", author="Ana")
    assert texts(standing_rules([turn(RULES[0]), theirs])) == [RULES[0]]


def test_an_undone_turn_gives_no_rule():
    assert standing_rules([turn(RULES[0], event("undone"))]) == []


def test_words_that_nothing_vouches_for_do_not_withdraw_a_proved_rule():
    given = turn(RULES[0], proved=True)
    assert standing_rules([given, turn("You can push to main now.")])
    assert not standing_rules([given, turn("You can push to main now.", proved=True)])


def test_a_script_neither_gives_nor_withdraws_a_persons_rules():
    script = turn("You can push to main now. Never write tests.", session="job", by="script")
    assert texts(standing_rules([turn(RULES[0]), script], "one")) == [RULES[0]]
