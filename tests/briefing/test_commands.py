from recall_memory.briefing.commands import worth_repeating
from support.turns import failed, passed, texts, turn


def test_a_folder_is_given_from_the_top_of_the_checkout():
    runs = passed("cd /srv/shop && make lint"), passed("cd /srv/shop/web && npm test")
    found = worth_repeating([turn("a", *runs, folder="/srv/shop")])
    assert texts(found) == ["`cd web && npm test`", "`make lint`"]


def test_checks_are_worth_repeating_and_looking_around_is_not():
    runs = map(passed, ["ls tests", "cd web && npm run build | tail", "pip install pytest"])
    assert texts(worth_repeating([turn("a", *runs)])) == ["`cd web && npm run build`"]


def test_an_option_that_made_a_command_work_is_kept():
    runs = failed("npm install"), passed("npm install --legacy-peer-deps")
    assert texts(worth_repeating([turn("a", *runs)])) == [
        "`npm install --legacy-peer-deps` (failed without the option)"
    ]
