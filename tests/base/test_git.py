"""Real git, in repositories that try to start a program which leaves a marker."""

import os
import shutil
import subprocess
import sys

import pytest

from recall_memory.base import git
from recall_memory.base.git import GitState, author_name, start_reading

GIT = shutil.which("git")
pytestmark = pytest.mark.skipif(not GIT, reason="needs git")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses shell scripts")
ONE_CHANGE = ("a.txt | +1 -1", "1 file changed, 1 insertion(+), 1 deletion(-)")


def run(folder, *arguments, stdin=None, check=True):
    done = subprocess.run(
        [GIT, *map(str, arguments)], cwd=folder, input=stdin, capture_output=True, text=True
    )
    assert not (check and done.returncode), done.stderr
    return done.stdout.strip()


def commit(folder, subject):
    run(folder, "add", "-A")
    run(folder, "commit", "--allow-empty", "-m", subject)


def create(folder):
    folder.mkdir()
    run(folder, "init")
    (folder / "a.txt").write_bytes(b"one\n")
    commit(folder, "First")
    return folder


def script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def touch(path):
    os.utime(path, (1_000_000_000, 1_000_000_000))


def read(folder):
    return start_reading(folder)()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".gitconfig").write_text("[user]\nname = Test Author\nemail = a@example.com\n")


@pytest.fixture
def repo(tmp_path):
    return create(tmp_path / "repo")


@pytest.fixture
def marker(tmp_path):
    return tmp_path / "started"


@pytest.fixture
def program(tmp_path, marker):
    return script(tmp_path / "program", f": > '{marker}'; exit 1")


def test_changes_and_the_newest_commits(repo):
    for number in range(6):
        commit(repo, f"Step {number}")
    (repo / "a.txt").write_bytes(b"two\n")
    (repo / "HEAD").write_text("a file, not the revision")
    state = read(repo)
    assert state.diff_stat == ONE_CHANGE
    assert state.commits == tuple(run(repo, "log", "-5", "--format=%h %s").splitlines())
    assert author_name(repo) == "Test Author"


def test_touched_files_are_not_changes_and_the_index_is_left_alone(repo):
    files = {"same.bin": b"\0a", "other.bin": b"\0a", "empty": b""}
    for name, content in files.items():
        (repo / name).write_bytes(content)
    commit(repo, "More")
    for name in ("a.txt", *files):
        touch(repo / name)
    index = (repo / ".git/index").read_bytes()
    assert read(repo).diff_stat == ()
    (repo / "other.bin").write_bytes(b"\0b")
    assert read(repo).diff_stat == ("other.bin | binary", "1 file changed")
    assert (repo / ".git/index").read_bytes() == index


def test_many_files_are_counted_but_not_all_listed(repo, monkeypatch):
    for number in range(30):
        (repo / f"設定{number:02}").write_bytes(b"x\n")
    run(repo, "add", "-A")
    lines = read(repo).diff_stat
    assert lines[0] == "設定00 | +1 -0"
    assert lines[20:] == ("... and 10 more", "30 files changed, 30 insertions(+)")
    monkeypatch.setattr(git, "MAX_OUTPUT_BYTES", 100)
    assert read(repo).diff_stat[-1] == "at least 7 files changed, 7 insertions(+)"


def test_subject_is_one_short_line_without_escapes(repo):
    commit(repo, "Red \x1b[31m\u2028" + "word " * 500)
    subject = read(repo).commits[0]
    assert subject.isprintable()
    assert subject.endswith("word ...")
    assert len(subject) < 210


def test_no_repository_no_commits_and_no_git_are_ordinary(tmp_path, repo, monkeypatch):
    assert read(tmp_path) == read(repo / "gone") == GitState()
    run(tmp_path, "init", "empty")
    assert read(tmp_path / "empty") == GitState()
    (tmp_path / ".gitconfig").unlink()
    assert author_name(repo) == ""
    monkeypatch.setenv("PATH", str(tmp_path / "nowhere"))
    assert (read(repo), author_name(repo)) == (GitState(), "")


def test_inherited_git_variables_are_dropped(tmp_path, repo, monkeypatch):
    other = create(tmp_path / "other")
    commit(other, "Elsewhere")
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    assert [line.split()[1] for line in read(repo).commits] == ["First"]


def setting(key, attribute="", command=("diff", "HEAD")):
    def arm(repo, program):
        run(repo, "config", key, program)
        (repo / ".git/info").mkdir(exist_ok=True)
        (repo / ".git/info/attributes").write_text(f"*.txt {attribute}\n")
        return command

    return arm


def required_filter(repo, program):
    run(repo, "config", "filter.x.required", "true")
    return setting("filter.x.clean", "filter=x")(repo, program)


def included_filter(repo, program):
    (repo / "extra").write_text(f'[filter "X.y"]\nclean = {program}\n')
    return setting("include.path", "filter=X.y")(repo, repo / "extra")


def hook(repo, program):
    script(repo / ".git/hooks/post-index-change", program)
    touch(repo / "b.bin")
    return ("status",)


def signature(repo, program):
    head, _, message = run(repo, "cat-file", "commit", "HEAD").partition("\n\n")
    block = "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----"
    signed = f"{head}\n{block}\n\n{message}\n"
    name = run(repo, "hash-object", "-t", "commit", "-w", "--stdin", stdin=signed)
    run(repo, "update-ref", "HEAD", name)
    run(repo, "config", "log.showSignature", "true")
    run(repo, "config", "gpg.program", program)
    return ("log",)


def submodule(repo, program):
    inner = create(repo / "inner")
    run(repo, "add", "inner")
    run(repo, "commit", "-m", "Add inner")
    setting("filter.inner.clean", "filter=inner")(inner, program)
    touch(inner / "a.txt")
    return ("diff", "HEAD")


TRAPS = {
    "fsmonitor": setting("core.fsmonitor"),
    "external diff": setting("diff.external"),
    "diff driver": setting("diff.x.command", "diff=x"),
    "textconv": setting("diff.x.textconv", "diff=x"),
    "clean filter": setting("filter.x.clean", "filter=x"),
    "process filter": setting("filter.x.process", "filter=x"),
    "filter with = in its name": setting("filter.a=b.clean", "filter=a=b"),
    "required filter": required_filter,
    "included filter": included_filter,
    "hook": hook,
    "signature": signature,
    "submodule": submodule,
}


@posix_only
@pytest.mark.parametrize("trap", TRAPS)
def test_repository_starts_no_program(trap, repo, program, marker):
    (repo / "b.bin").write_bytes(b"\0")
    commit(repo, "Binary")
    (repo / "a.txt").write_bytes(b"two\n")
    plain_command = TRAPS[trap](repo, program)
    touch(repo / "b.bin")  # Brings in the second look at binary files as well.
    state = read(repo)
    assert author_name(repo)
    assert not marker.exists()
    assert state.diff_stat == ONE_CHANGE
    assert state.commits
    run(repo, *plain_command, check=False)
    assert marker.exists()


@posix_only
def test_pager_is_not_started(repo, program, marker):
    for key in ("core.pager", "pager.log", "pager.diff-index", "pager.config"):
        run(repo, "config", key, program)
    assert read(repo).commits
    assert not marker.exists()
    controller, terminal = os.openpty()
    subprocess.run([GIT, "log"], cwd=repo, stdout=terminal, check=False)
    os.close(terminal)
    os.close(controller)
    assert marker.exists()


@posix_only
def test_partial_clone_fetches_nothing(tmp_path, repo, program, marker):
    blob = run(repo, "rev-parse", "HEAD:a.txt")
    (repo / ".git/objects" / blob[:2] / blob[2:]).unlink()
    run(repo, "config", "core.repositoryFormatVersion", "1")
    run(repo, "config", "extensions.partialClone", "origin")
    run(repo, "config", "remote.origin.url", create(tmp_path / "origin"))
    run(repo, "config", "remote.origin.promisor", "true")
    run(repo, "config", "remote.origin.uploadpack", program)
    (repo / "a.txt").write_bytes(b"two\n")
    assert read(repo).commits
    assert not marker.exists()
    run(repo, "diff", "HEAD", check=False)
    assert marker.exists()


@posix_only
@pytest.mark.parametrize("entry", ["", ".", "bin", "{repo}", "{repo}/bin", "{link}", "{outside}"])
@pytest.mark.parametrize("checkout", ["repo", "repo/bin", "worktree"])
def test_git_in_the_project_is_not_run(entry, checkout, tmp_path, repo, marker, monkeypatch):
    run(repo, "worktree", "add", tmp_path / "worktree")
    for folder in (repo, repo / "bin"):
        script(folder / "git", f": > '{marker}'")
    (tmp_path / "link").symlink_to(repo / "bin")
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/git").symlink_to(repo / "git")
    entry = entry.format(repo=repo, link=tmp_path / "link", outside=tmp_path / "outside")
    monkeypatch.setenv("PATH", entry + os.pathsep + os.environ["PATH"])
    monkeypatch.chdir(repo)
    assert read(tmp_path / checkout).commits
    assert author_name(tmp_path / checkout)
    assert not marker.exists()
    subprocess.run(["git", "status"], check=False)
    assert marker.exists()


@pytest.fixture
def wrap_git(tmp_path, monkeypatch):
    def wrap(first):
        script(tmp_path / "tools/git", f'{first}\nexec "{GIT}" "$@"')
        monkeypatch.setenv("PATH", f"{tmp_path / 'tools'}{os.pathsep}{os.environ['PATH']}")

    return wrap


@posix_only
def test_older_git_skips_the_diff(repo, wrap_git):
    (repo / "a.txt").write_bytes(b"two\n")
    wrap_git('[ "$2" = version ] && echo "git version 2.30.9" && exit')
    state = read(repo)
    assert state.commits
    assert state.diff_stat == ()


@posix_only
def test_unknown_filters_skip_the_diff(repo, wrap_git):
    (repo / "a.txt").write_bytes(b"two\n")
    wrap_git('[ "$2" = config ] && exit 128')
    assert read(repo).diff_stat == ()


@posix_only
def test_slow_start_still_gives_the_diff(repo, wrap_git):
    (repo / "a.txt").write_bytes(b"two\n")
    wrap_git('[ "$2" = config ] && sleep 0.1')
    assert read(repo).diff_stat == ONE_CHANGE


@posix_only
def test_git_that_hangs_is_given_up(repo, wrap_git, monkeypatch):
    monkeypatch.setattr(git, "TIMEOUT_SECONDS", 0.1)
    wrap_git("exec sleep 600")
    assert read(repo) == GitState()
    assert author_name(repo) == ""
