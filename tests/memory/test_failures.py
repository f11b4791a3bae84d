import pytest

from recall_memory.briefing import remembered
from recall_memory.memory.fold import folded
from support.turns import edit, event, failed, passed, texts, turn


def open_failures(turns):
    return remembered.open_failures(folded(turns), "one")


def test_a_failure_is_shown_with_its_telling_line():
    run = failed("cd api && pytest -q 2>&1 | tail", "Exit code 1\nKeyError: 'id'\n1 failed")
    assert texts(open_failures([turn("test", run)])) == [
        "`cd api && pytest -q` failed: KeyError: 'id'"
    ]


@pytest.mark.parametrize(
    ("first", "then", "is_open"),
    [
        ("pytest tests/test_a.py", "pytest tests/test_a.py -x | tail -5", False),
        ("pytest tests/test_a.py", "python -m pytest", False),
        ("npm run lint", "make check", False),
        ("./deploy.sh staging", "./deploy.sh staging", False),
        ("pytest tests/test_a.py", "pytest tests/test_b.py", True),
        ("pytest", "pytest tests/test_b.py", True),
        ("npm test", "npm run lint", True),
        ("npm test", "cat test.log", True),
        ("pytest", "cargo test", True),
        ("mix test", "./gradlew test", True),
        ("dotnet test", "npm test", True),
        ("cargo test", "cargo check", True),
        ("./deploy.sh staging", "git status", True),
        ("npm run test:e2e", "npm run test:unit", True),
        ("npm run test:e2e", "npm test", True),
        ("npm run test:e2e", "pnpm test:e2e", False),
        ("npx playwright test", "npx vitest run", True),
        ("cd api && npm test", "cd web && npm test", True),
        ("npm test", "cd web && npm test", True),
        ("cd api && npm test", "cd /srv/shop/api && npm test", False),
        ("cd api && npm test", "npm test", False),
        ("cargo test -p api", "cargo test -p core", True),
        ("cargo test -p api", "cargo test", False),
        ("cargo test", "cargo test login", True),
        ("go test ./api", "go test ./...", False),
        ("go test ./...", "go test ./... -run Login", True),
        ("cargo clippy", "cargo fmt", True),
        ("ruff check .", "ruff format .", True),
        ("ruff check .", "ruff check --fix", False),
        ("mypy src", "pyright src", True),
        ("npm test", "npm run check", True),
        ("pytest a.py b.py", "pytest a.py", True),
        ("pytest tests/a.py", "uv run pytest tests/a.py", False),
        ("poetry run pytest", "python -m pytest", False),
        ("bun test a.test.ts", "secrets run --config ci -- bun test a.test.ts", False),
        ("go test ./api", "wsl go test ./api", False),
        ("rspec", "docker compose exec web bundle exec rspec", False),
        ("npm test", "env CI=1 npm test", False),
        ("cargo test", "nix develop -c cargo test", False),
        ("pytest", "docker compose exec web pytest tests/b.py", True),
        ("pytest", "uv add pytest", True),
        ("pytest a.py", "pytest a.py b.py", False),
    ],
)
def test_only_a_run_that_covers_a_failure_clears_it(first, then, is_open):
    assert bool(open_failures([turn("a", failed(first)), turn("b", passed(then))])) == is_open


@pytest.mark.parametrize(
    ("then", "is_open"),
    [
        ("pytest -k login", True),
        ("pytest -k 'not refund'", True),
        ("python -m pytest -m slow", True),
        ("pytest --collect-only", True),
        ("pytest --version", True),
        ("pytest tests/test_pay.py::test_charge", True),
        ("pytest --deselect=tests/test_pay.py", True),
        ("pip check", True),
        ("python manage.py check", True),
        ("pytest -k refund", False),
        ("pytest tests/test_pay.py::test_refund", False),
        ("uv run python -m pytest tests/ -n 4 --tb short", False),
    ],
)
def test_a_narrower_run_clears_a_failure_only_if_it_ran_that_test(then, is_open):
    first = failed("pytest", "FAILED tests/test_pay.py::test_refund - assert 1 == 2")
    assert bool(open_failures([turn("a", first), turn("b", passed(then))])) == is_open


def test_a_line_that_passed_is_not_quoted_for_a_failure():
    output = "check for errors....Passed\nmypy....Failed\ntrim whitespace....Passed"
    (found,) = open_failures([turn("a", failed("make lint", output))])
    assert found.text == "`make lint` failed: mypy....Failed"


def test_a_pipe_does_not_hide_a_failure_or_clear_one():
    piped = event("command", "go test ./... | tail", "FAIL shop/cart", "ok")
    found = open_failures([turn("a", failed("go test ./...")), turn("b", piped)])
    assert texts(found) == ["`go test ./...` failed: FAIL shop/cart"]


def test_an_interrupted_run_clears_nothing():
    stopped = event("command", "pytest", status="stopped")
    assert len(open_failures([turn("a", failed("pytest"), stopped)])) == 1


def test_an_edit_is_no_proof_of_a_fix():
    (found,) = open_failures([turn("a", failed("pytest"), edit("a.py"))])
    assert found.text.endswith("(not run since later edits)")


@pytest.mark.parametrize("command", ["grep -r foo src", "ls missing", "npm view left-pad"])
def test_looking_for_something_absent_is_not_a_failure(command):
    assert open_failures([turn("a", failed(command))]) == []


def test_an_attempt_that_was_routed_around_is_not_open():
    assert open_failures([turn("a", failed("python x.py"), passed("python3 x.py"))]) == []


def test_a_failure_ends_with_the_turn_that_cleared_it():
    turns = [turn("a", failed("pytest")), turn("b", passed("pytest"), session="two")]
    (item,) = folded(turns).items.values()
    assert (item.kind, item.state, item.ended_by) == ("thread", "ended", turns[1].ref)


def test_the_arm_of_a_case_statement_is_read_without_its_pattern():
    assigning = "case $f in *.lua) mark=- ;; *) mark=+ ;; esac; grep $mark $f"
    assert not open_failures([turn("Look", failed(assigning))])
    checking = failed("case $f in\n  a|b) pytest -q ;;\nesac", "KeyError: 'id'")
    assert texts(open_failures([turn("Test", checking)])) == ["`pytest -q` failed: KeyError: 'id'"]
