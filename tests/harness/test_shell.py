import pytest

from recall_memory.harness.shell import command_events

COMMITTED = "[main 1a2b3c4] Add it\n 2 files changed\n"


def found(kind, command, output="", status="ok", cwd="/shop"):
    return [e for e in command_events("id", command, output, status, cwd) if e.kind == kind]


def changed(*args, **options):
    events = found("changed", *args, **options)
    return " ".join(f"{'-' if e.status else '+'}{e.text.removeprefix('/shop/')}" for e in events)


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("rm -f a.py 'b c.py' 2>/dev/null", "-a.py -b c.py"),
        ("cd src && git mv a.py b.py", "-src/a.py +src/b.py"),
        ("mv a.py b.py lib", "-a.py +lib/a.py -b.py +lib/b.py"),
        ("git -C src rm -r old", "-src/old"),
        ("sed -i '' 's/a/b/' a.py", "+a.py"),
        ("cat > a.py <<'EOF'\nrm b.py\nEOF", "+a.py"),
        ("rm -rf node_modules /tmp/x *.pyc $OUT ~/x ../y", ""),
        ("(cd src; (rm a.py)); (rm b.py); /bin/rm c.py", "-src/a.py -b.py -c.py"),
        ("pushd src; rm a.py; popd; rm b.py", "-src/a.py"),
        ("Rename-Item src/a.ps1 -NewName b.ps1", "-src/a.ps1 +src/b.ps1"),
        ("cd /elsewhere; rm a.py", ""),
        ("git rm --cached a.py; git rm -n b.py; git add c.py", ""),
        ('echo "rm a.py"; docker rm web; npm rm left-pad', ""),
    ],
)
def test_a_command_names_the_files_it_changed(command, files):
    assert changed(command) == files


def test_a_command_that_failed_changed_nothing():
    assert changed("rm a.py", "rm: a.py: Permission denied", "failed") == ""


def test_steps_before_the_one_that_failed_count_if_they_surely_ran():
    assert changed("git mv a.py b.py && pytest", "1 failed", "failed") == "-a.py +b.py"
    assert changed("rm a.py && pytest", "rm: a.py: No such file", "failed") == ""
    assert changed("pytest && rm a.py && ls", "1 failed", "failed") == ""
    assert changed("rm a.py && pytest", "", "stopped") == ""


def test_the_project_reaches_above_the_shells_folder():
    events = command_events("id", "cd .. && rm a.py ../b.py", "", "ok", "/shop/src", "/shop")
    assert [event.text for event in events[1:]] == ["/shop/a.py"]


def test_a_worktree_may_lie_in_a_folder_that_is_otherwise_left_out():
    events = command_events("id", "rm a.py tmp/b.py", "", "ok", "/shop/.git/wt", "/shop")
    assert [event.text for event in events[1:]] == ["/shop/.git/wt/a.py"]


def test_git_bash_has_its_own_way_to_write_a_drive():
    assert changed("cd /d/shop/src && rm a.go", cwd=r"D:\shop") == r"-D:\shop\src\a.go"


def test_powershell_names_files_too():
    assert changed(r"Remove-Item -Force src\a.ps1", cwd=r"D:\shop") == r"-D:\shop\src\a.ps1"


def test_a_commit_names_its_files_and_a_pull_does_not():
    output = (
        "Fast-forward\n create mode 100644 theirs.py\n"
        f'{COMMITTED} create mode 100644 "caf\\303\\251.py"\n delete mode 100644 old.py\n'
        " rename src/{a => b}/x.py (98%)\n"
    )
    files = changed("git pull && git add a.py && git commit -m 'Add it'", output)
    assert files == "+a.py +café.py -old.py -src/a/x.py +src/b/x.py"


@pytest.mark.parametrize(
    "command",
    [
        'git commit -am "Add it" -m "It\'s needed."',
        'git commit -m "Add it\n\nIt\'s needed.\n\nCo-Authored-By: A <a@example.com>"',
        "git commit -m \"$(cat <<'EOF'\nAdd it\n\nIt's needed.\nEOF\n)\" && git push",
        "git commit -F - <<EOF\nAdd it\n\nIt's needed.\nEOF",
        "git commit -m @'\nAdd it\n\nIt's needed.\n'@",
    ],
)
def test_a_commit_has_its_body(command):
    (commit,) = found("commit", command, COMMITTED)
    assert (commit.text, commit.detail) == ("1a2b3c4 Add it", "It's needed.")


@pytest.mark.parametrize(
    "command",
    [
        "gh pr create --title 'Add it' --body \"$(cat <<'EOF'\n## Why\nA \"need\".\nEOF\n)\"",
        "cat > /tmp/b <<EOF\n## Why\nA \"need\".\nEOF\ngh pr create -t 'Add it' --body-file /tmp/b",
        "glab mr create --title='Add it' --description '## Why\nA \"need\".'",
    ],
)
def test_a_pull_request_has_its_body(command):
    (opened,) = found("pull-request", command, "https://example.com/o/r/pull/7\n")
    assert opened.text == "https://example.com/o/r/pull/7 Add it"
    assert opened.detail == '## Why\nA "need".'


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("wrapx npm test 2>&1 | tail -5", "error: unknown command 'npm'"),
        ("pytest | tail -1", "2 failed, 8 passed"),
        ("frob check | head", "bash: frob: command not found"),
        ("tsc | head", "src/a.ts(3,1): error TS2304: Cannot find name 'x'."),
        ("python a.py 2>&1 | tail -1", "ModuleNotFoundError: No module named 'x'"),
        ("yarn t | tail", 'error Command "t" not found.'),
        ("git psuh 2>&1 | tail", "git: 'psuh' is not a git command. See 'git --help'."),
        ("python a.py 2>&1 | tail", "python: can't open file 'a.py'"),
        ("docker compose up 2>&1 | tail", "Cannot connect to the Docker daemon."),
        ("terraform plan | tail", "│ Error: Invalid provider"),
        ("apt-get install frob 2>&1 | tail", "E: Unable to locate package frob"),
        ("pytest -k frob | tail -1", "no tests ran in 0.01s"),
        ("python a.py 2>&1 | head -1", "Traceback (most recent call last):"),
        ("cargo run 2>&1 | tail", "thread 'main' panicked at src/main.rs:2:5:"),
        ("php a.php | tail", "PHP Fatal error:  Uncaught Error in a.php:3"),
        ("tap | tail", "not ok 1 - adds"),
        ("make || true", "make: *** [all] Error 2"),
        ("cargo build; echo done", "\x1b[31merror[E0425]\x1b[0m: no value\ndone"),
        ('wsl bash -c "go test ./... | tail"', "--- FAIL: TestA\nok  \tshop/b"),
        ("cat > a <<EOF\nit's\nEOF\nmvn test | tail", "Tests run: 4, Failures: 1, Errors: 0"),
    ],
)
def test_a_hidden_failure_is_read_from_the_output(command, output):
    (ran,) = found("command", command, output)
    assert (ran.status, ran.detail) == ("failed", output)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest | tail", "ValueError: expected in this test\n10 passed, 0 failed"),
        ("eslint . | tail", "3 problems (0 errors, 3 warnings)"),
        ("grep -r error src | head", "src/a.py:3: error: no such user"),
        ("cd src && git log | head", "Mend 2 failing tests"),
        ("kubectl logs web | tail", "ERROR the disk is full"),
        ("lint 'a|b'", "error: only a status of 0 counts here"),
    ],
)
def test_other_talk_of_errors_is_no_failure(command, output):
    assert [event.status for event in found("command", command, output)] == ["ok"]
