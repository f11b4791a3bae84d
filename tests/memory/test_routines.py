from recall_memory.briefing import remembered
from recall_memory.memory.fold import folded
from support.turns import edit, failed, passed, texts, turn


def commands(*turns):
    return texts(remembered.commands(folded(turns)))


def test_a_folder_is_given_from_the_top_of_the_checkout():
    runs = passed("cd /srv/shop && make lint"), passed("cd /srv/shop/web && npm test")
    assert commands(turn("a", *runs, folder="/srv/shop")) == ["`make lint`", "`cd web && npm test`"]


def test_the_way_into_a_passing_worktree_is_left_out():
    assert commands(turn("a", passed("cd .worktrees/fix/web && npm test"))) == [
        "`cd web && npm test`"
    ]


def test_checks_are_worth_repeating_and_looking_around_is_not():
    runs = map(passed, ["ls tests", "cd web && npm run build | tail", "pip install pytest"])
    assert commands(turn("a", *runs)) == ["`cd web && npm run build`"]


def test_another_command_counts_once_it_recurs():
    runs = ["./seed.sh", "python -c 'print(1)'", "node /tmp/try.js"]
    turns = [turn("a", *map(passed, runs), session=name) for name in "AB"]
    assert commands(turns[0]) == []
    assert commands(*turns) == ["`./seed.sh`"]


def test_a_check_is_given_in_its_broadest_form_from_any_session():
    whole = turn("a", passed("pytest"), session="A")
    later = [turn("b", passed(f"pytest tests/test_{n}.py -x"), session=f"s{n}") for n in range(9)]
    (found,) = remembered.commands(folded([whole, *later]))
    assert (found.text, found.ref) == ("`pytest`", whole.ref)


def test_a_command_that_no_longer_exists_is_dropped_but_a_failing_test_is_not():
    first = turn("a", passed("npm run lint"), passed("npm test"))
    gone = failed("npm run lint", 'npm error Missing script: "lint"')
    assert commands(first, turn("b", gone, failed("npm test"))) == ["`npm test`"]


def test_the_tool_in_use_now_comes_before_the_one_that_it_replaced():
    old = [turn("a", passed("npm test"), session=f"old{n}") for n in range(5)]
    between = [turn("b", edit("a.js")) for _ in range(400)]
    new = [turn("c", passed("pnpm test"), session=f"new{n}") for n in range(2)]
    assert commands(*old, *between, *new)[0] == "`pnpm test`"


def test_the_routines_are_bounded():
    memory = folded(turn("a", passed(f"./job{n}.sh")) for n in range(200))
    assert len(memory.routines) == 60


def test_a_command_that_skips_its_checks_is_not_how_things_are_run():
    runs = map(passed, ["mvn verify -DskipITs", "./gradlew build -x test", "cargo test"])
    assert commands(turn("a", *runs)) == ["`cargo test`"]
