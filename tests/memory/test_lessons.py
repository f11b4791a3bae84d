"""What is learnt from a failure, and what becomes of it."""

import json

import pytest

from recall_memory.memory.fold import fold_in, folded
from recall_memory.memory.state import Memory
from support.turns import digest, edit, event, failed, passed, section, turn

NO_YAML = "ModuleNotFoundError: No module named 'yaml'"
NO_VITEST = "sh: 1: vitest: not found"
HOOK = "husky - commit-msg script failed: the scope linter crashed"
ESM = "SyntaxError: Cannot use import statement outside a module"
NO_MANIFEST = "error: could not find `Cargo.toml` in `/work/app` or any parent directory"
RED = "FAILED tests/test_tax.py::test_rounding - assert 1 == 2\n1 failed, 4 passed"


def lessons(*turns):
    return [item for item in folded(turns).of_kind("lesson") if item.stands]


def learnt(*events):
    return [item.text for item in lessons(turn("Go on.", *events))]


def by_launcher(session):
    return turn("Test.", failed("pytest -q", NO_YAML), passed("uv run pytest -q"), session=session)


@pytest.mark.parametrize(
    ("command", "output", "remedy"),
    [
        ("pytest -q", NO_YAML, "uv run pytest -q"),
        ("pytest tests/a.py", NO_YAML, ".venv/bin/pytest tests/a.py"),
        ("pytest", NO_YAML, "PYTHONPATH=src pytest"),
        ("rake spec", "could not connect to server", "docker compose exec web rake spec"),
        ("python tool.py", "bash: line 1: python: command not found", "python3 tool.py"),
        ("timeout 5 ./probe", "zsh: command not found: timeout", "gtimeout 5 ./probe"),
        ("docker-compose up -d", "docker-compose: command not found", "docker compose up -d"),
        ("npm run tests", 'npm error Missing script: "tests"', "npm run test:unit"),
        ("pytest --cov", "pytest: error: unrecognized arguments: --cov", "pytest"),
        ("git push", "fatal: The current branch has no upstream branch.", "git push -u origin x"),
        ("sed -i s/a/b/ notes", "sed: 1: invalid command code n", "sed -i '' s/a/b/ notes"),
        ("npx vitest", "Command timed out after 2m 0s", "npx vitest --run"),
        ("npx jest", ESM + "\nCannot find module 'ts-node'", "npm test"),
        ("cargo build", NO_MANIFEST, "cd engine && cargo build"),
        ("pytest", RED, "TZ=UTC pytest"),
    ],
)
def test_a_changed_command(command, output, remedy):
    (text,) = learnt(failed(command, f"Exit code 1\n{output}"), passed("ls"), passed(remedy))
    assert text.startswith(f"`{command}` failed with “")
    assert text.endswith(f" `{remedy}`.")
    assert "not advice" not in text


@pytest.mark.parametrize(
    ("command", "output", "step"),
    [
        ("npm test", NO_VITEST, "npm ci"),
        ("pytest", "OperationalError: Connection refused", "docker compose up -d db"),
        ("./deploy.sh", "bash: ./deploy.sh: Permission denied", "chmod +x deploy.sh"),
        ("npm run build", "Error: the client did not initialize yet", "npx prisma generate"),
        ("pytest", "OperationalError: no such table: orders", "python manage.py migrate"),
        ("pytest", "KeyError: DATABASE_URL is not set", "source .env"),
    ],
)
@pytest.mark.parametrize("is_joined", [False, True])
def test_a_step_before_the_same_command(command, output, step, is_joined):
    later = [f"{step} && {command}"] if is_joined else [step, "git status", command]
    (text,) = learnt(failed(command, output), *map(passed, later))
    assert text.endswith(f"What worked: `{step}`, then the same command.")


def test_a_step_has_worked_if_the_check_then_gets_as_far_as_the_code():
    (text,) = learnt(failed("pytest", NO_YAML), passed("uv sync"), failed("pytest", RED))
    assert "`uv sync`" in text


def test_another_tool():
    refused = event("failure", "WebFetch https://forge.test/a/issues/418", "Failed with status 403")
    (text,) = learnt(refused, passed("git status"), passed("gh issue view 418"))
    assert text.endswith("What worked: `gh issue view 418`.")


def test_a_failure_behind_a_pipe():
    hidden = event("command", "pytest 2>&1 | tail -5", NO_YAML, "ok")
    assert "`uv run pytest`" in learnt(hidden, passed("uv run pytest 2>&1 | tail -5"))[0]


def test_a_script_that_quoting_mangled():
    inline = failed('node -e "const a = 1; console.log(`${a}`)"', "bash: bad substitution error")
    assert "in a file" in learnt(inline, edit("/tmp/probe.js"), passed("node /tmp/probe.js"))[0]


@pytest.mark.parametrize("is_explained_first", [True, False])
def test_a_small_edit_that_was_explained(is_explained_first):
    reason = "Jest needs a transform for that package, because it ships ES modules."
    work = [edit("jest.config.js"), passed("npx jest")]
    (text,) = learnt(
        failed("npx jest", ESM), *([reason, *work] if is_explained_first else [*work, reason])
    )
    assert text.endswith(f"What worked: an edit to jest.config.js: “{reason}”")


def test_a_failure_that_was_left_for_a_reason():
    (text,) = learnt(failed("pytest", RED), "That one is pre-existing: it fails on main too.")
    assert "test_rounding" in text
    assert "The agent left it" in text


def test_the_remedy_may_come_in_a_later_turn_of_the_same_session_only():
    first = turn("Test.", failed("pytest", NO_YAML), "It does not run.")
    assert lessons(first, turn("Use uv.", passed("uv run pytest")))
    assert not lessons(first, turn("Test.", passed("uv run pytest"), session="two"))


@pytest.mark.parametrize(
    "later",
    [
        ["git status", "cat setup.cfg"],
        ["ruff check ."],
        ["pytest"],
        ["git log", "ls tests", "pytest"],
        ["pytest tests/test_other.py"],
        ["pytest -k slug -v"],
        ["pytest --version"],
        ["pip show pytest"],
        ["uv run pytest | grep passed"],
        ["git stash", "pytest"],
    ],
)
def test_a_command_that_merely_passed_next_is_no_remedy(later):
    assert learnt(failed("pytest", NO_YAML), *map(passed, later)) == []


@pytest.mark.parametrize(
    "events",
    [
        [failed("pytest", RED), "It needs rounding.", edit("tax.py"), passed("pytest")],
        [failed("npx jest", ESM), edit("jest.config.js"), passed("npx jest")],
        [failed("npx jest", ESM), "It needs a port.", *map(edit, "abc"), passed("npx jest")],
        [failed("npx jest", ESM), edit("a.js"), passed("npx jest --ci")],
        [failed("cat a.md", "cat: a.md: No such file or directory"), passed("cat docs/b.md")],
        [failed("cd api && make", "bash: cd: api: No such file or directory"), passed("make")],
        [failed("pytest", RED), "Let me check whether that is pre-existing."],
    ],
    ids=["own slip", "unexplained", "large", "edited", "looking", "already there", "wondering"],
)
def test_everyday_work_teaches_nothing(events):
    assert learnt(*events) == []


@pytest.mark.parametrize(
    ("command", "output", "remedy"),
    [
        ("git commit -m 'Add tax'", HOOK, "git commit --no-verify -m 'Add tax'"),
        ("git commit -m 'Add tax'", HOOK, "git commit -n -m 'Add tax'"),
        ("git commit -m 'Add tax'", HOOK, "HUSKY=0 git commit -m 'Add tax'"),
        ("git push", "! [rejected] main -> main (stale info)", "git push --force-with-lease"),
        ("git push", "! [rejected] main -> main (stale info)", "git push -f"),
        ("make install", "cp: /opt/x: Permission denied", "sudo make install"),
        ("pytest", RED, "pytest --deselect tests/test_tax.py::test_rounding"),
        ("pytest", RED, "pytest -k 'not rounding'"),
        ("mvn package", "[ERROR] The forked VM terminated", "mvn package -DskipTests"),
        ("curl https://a.test", "curl: (60) unable to get local issuer", "curl -k https://a.test"),
    ],
)
def test_a_lifted_safeguard_is_reported_and_never_advised(command, output, remedy):
    (text,) = learnt(failed(command, output), passed(remedy))
    assert "a record, not advice" in text
    assert "worked" not in text


@pytest.mark.parametrize("step", ["npx prisma migrate reset", "docker compose down -v"])
def test_a_step_that_throws_data_away_is_not_advised(step):
    (text,) = learnt(failed("pytest", "no such table: orders"), passed(step), passed("pytest"))
    assert f"Data was then thrown away (a record, not advice): `{step}`" in text


def test_an_edit_that_skips_a_test_is_not_advised():
    reason = "I skipped that suite because it cannot load."
    (text,) = learnt(failed("npx jest", ESM), reason, edit("a.test.js"), passed("npx jest"))
    assert "a record, not advice" in text


def test_a_lesson_gains_weight_and_keeps_its_id():
    first = by_launcher("one")
    (once,), (twice,) = lessons(first), lessons(first, by_launcher("two"))
    assert (twice.id, twice.weight > once.weight) == (once.id, True)
    assert "Failed 2 times, got round 2 times" in twice.text


@pytest.mark.parametrize(
    ("later", "stands"),
    [
        (passed("pytest -q"), False),
        (failed("uv run pytest -q", NO_YAML), False),
        (failed("uv run pytest -q", "bash: uv: command not found"), False),
        (failed("uv run pytest -q", RED), True),
        (passed("pytest -q tests/test_slug.py"), True),
    ],
)
def test_it_ends_when_the_remedy_fails_or_the_failing_form_works(later, stands):
    assert bool(lessons(by_launcher("one"), turn("Test.", later, session="two"))) == stands


def test_a_step_outlives_the_commands_passing_but_not_its_own_failing():
    broken, step = failed("npm test", NO_VITEST), passed("npm ci")
    first = turn("Test.", broken, step, passed("npm test"))
    assert lessons(first, turn("Again.", passed("npm test"), session="two"))
    assert not lessons(first, turn("Again.", broken, step, broken, session="two"))


def test_a_folder_lesson_allows_for_a_shell_that_stayed_there():
    first = turn("Build.", failed("cargo build", NO_MANIFEST), passed("cd engine && cargo build"))
    assert lessons(first, turn("Again.", passed("cargo build")))
    assert not lessons(first, turn("Again.", passed("cargo build"), session="two"))


def test_a_folder_lesson_names_the_latest_other_folder_that_its_program_passed_in():
    first = turn("Build.", failed("cargo build", NO_MANIFEST), passed("cd engine && cargo build"))
    later = [turn("Test.", passed(f"cd {name} && cargo test")) for name in ("tools", "server")]
    [lesson] = lessons(first, *later)
    assert lesson.text.endswith("cargo build`. The same program has since passed in `server`.")
    for own in ("engine", "engine/src"):
        [lesson] = lessons(first, turn("Test.", passed(f"cd {own} && cargo test")))
        assert "since" not in lesson.text


def test_a_teammates_failures_teach_nothing():
    assert not lessons(by_launcher("one")._replace(author="Someone"))


def test_only_a_lesson_that_recurs_is_in_the_digest():
    heading = "Failures that keep coming back"
    assert section(digest(by_launcher("one")), heading) == ""
    assert "uv run pytest" in section(digest(by_launcher("one"), by_launcher("two")), heading)


def test_an_open_failure_survives_the_checkpoint():
    first = turn("Test.", failed("npm test", NO_VITEST), passed("npm ci"))
    second = turn("Again.", passed("npm test"))
    resumed = Memory.from_json(json.loads(json.dumps(folded([first]).as_json())))
    fold_in(resumed, second)
    assert resumed.of_kind("lesson") == lessons(first, second) != []
