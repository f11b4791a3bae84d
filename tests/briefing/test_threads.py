"""Threads as the checkout closes them, with real git."""

import subprocess

import pytest

from recall_memory.base import checkout, git
from recall_memory.briefing.threads import still_open
from recall_memory.memory.fold import folded
from support.marks import needs_git
from support.turns import edit, event, failed, texts, turn

pytestmark = needs_git
URL = "https://example.com/shop/pull/7"


class Repository:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.git("init -b main")

    def git(self, *commands):
        for command in commands:
            words = command.split() if isinstance(command, str) else command
            who = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
            done = subprocess.run(
                ["git", *who, *words], cwd=self.folder, check=True, capture_output=True, text=True
            )
        return done.stdout.strip()

    def write(self, name, text="text"):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def commit(self, title, name=None):
        self.write(name or title.replace(" ", "_"), title)
        name = self.git("add -A", ["commit", "-m", title], "rev-parse --short=7 HEAD")
        return event("commit", f"{name} {title}")

    def open(self, *turns):
        return texts(still_open(folded(turns), str(self.folder)))


@pytest.fixture
def local(tmp_path):
    repository = Repository(tmp_path / "shop")
    repository.commit("Start", "tests/test_cart.py")
    return repository


@pytest.fixture
def shop(local):
    local.git("init --bare ../remote", "remote add origin ../remote", "push -u origin main")
    return local


def pull_request(shop):
    shop.git("switch -c cart")
    shop.commit("Add the cart")
    shop.git("push -u origin cart", "switch main")
    return turn("open it", event("pull-request", f"{URL} Cart"), branch="cart")


@pytest.mark.parametrize(
    ("commands", "is_open"),
    [
        (["status"], True),
        (["branch -D cart"], True),
        (["merge cart"], False),
        (["push origin cart:main"], False),
        (["branch -D cart", "push origin :cart"], False),
        (["merge --squash cart", ["commit", "-m", "Cart (#7)"]], False),
        ([["commit", "--allow-empty", "-m", "Other (#71)"]], True),
    ],
)
def test_a_pull_request_closes_when_its_branch_is_merged_or_deleted(shop, commands, is_open):
    opened = pull_request(shop)
    shop.git(*commands)
    assert bool(shop.open(opened)) == is_open


@pytest.mark.parametrize("command", ["push", "reset --hard HEAD~1"])
def test_a_commit_closes_when_it_is_pushed_or_dropped_by_hand(shop, command):
    made = shop.commit("Add the cart")
    assert shop.open(turn("commit", made)) == [f"Not pushed: {made.text}"]
    shop.git(command)
    assert shop.open(turn("commit", made)) == []


def test_a_rewritten_commit_is_given_with_its_new_hash(shop):
    made = shop.commit("Add the cart")
    shop.write("more")
    now = shop.git("add -A", "commit --amend --no-edit", "rev-parse --short=7 HEAD")
    assert shop.open(turn("commit", made)) == [f"Not pushed: {now} Add the cart"]


def test_without_a_remote_a_commit_has_landed_once_it_is_on_main(local):
    on_main = turn("commit", local.commit("Fix the tax"))
    local.git("switch -c cart")
    on_branch = turn("commit", local.commit("Add the cart"), branch="cart", session="two")
    assert len(local.open(on_main, on_branch)) == 1
    local.git("switch main", "merge cart")
    assert local.open(on_main, on_branch) == []


def test_edits_are_open_only_while_git_shows_them(shop):
    names = ["tests/test_cart.py", "new.py", "ignored.log", "gone.py"]
    shop.commit("*.log", ".gitignore")
    for name in names[:3]:
        shop.write(name, "edited")
    edited = turn("edit", *map(edit, names))
    assert shop.open(edited) == ["Not committed: tests/test_cart.py, new.py"]
    shop.git("checkout .")
    assert shop.open(edited) == ["Not committed: new.py"]
    shop.commit("By hand")
    assert shop.open(edited) == []


def test_a_failure_closes_when_its_file_is_gone(shop):
    failing = turn("test", failed("pytest tests/test_cart.py::test_sum"))
    assert shop.open(failing)
    shop.git("rm tests/test_cart.py")
    assert not shop.open(failing)


def test_a_branchs_tasks_and_failures_go_with_it(shop):
    pull_request(shop)
    left = turn("work", event("tasks", "- [ ] Document it"), failed("pytest"), branch="cart")
    assert len(shop.open(left)) == 2
    shop.git("merge cart")
    assert shop.open(left) == []


def test_work_on_a_new_branch_is_open_while_that_is_checked_out_anywhere(shop, tmp_path):
    shop.git("worktree add -b cart ../cart")
    left = turn(
        "work", edit("a.py"), failed("pytest"), branch="cart", folder=str(tmp_path / "cart")
    )
    assert len(shop.open(left)) == 2
    shop.git("worktree remove ../cart")
    assert shop.open(left) == []


def test_a_repository_without_commits_closes_nothing(tmp_path):
    opened = turn("open it", event("pull-request", URL), branch="cart")
    assert Repository(tmp_path / "empty").open(opened)


def test_a_branch_name_from_the_log_is_never_an_option(shop):
    assert shop.open(turn("a", event("pull-request", URL), branch="--output=planted")) == []
    assert not (shop.folder / "planted").exists()


def test_any_number_of_threads_costs_at_most_two_more_git_processes(shop, monkeypatch):
    turns = [pull_request(shop)]
    turns += [turn("a", event("pull-request", f"{URL}{n}"), branch=f"b{n}") for n in range(20)]
    started, start = [], git._start
    monkeypatch.setattr(git, "_start", lambda *given: started.append(given) or start(*given))
    shop.open(turn("test", failed("pytest")))
    usual = len(started)
    assert len(shop.open(*turns)) == 1
    assert len(started) == 2 * usual + 2


@pytest.mark.parametrize("command", ["branch -D cart", "push origin cart:main"])
def test_a_saved_digest_is_outdated_by_what_closes_a_thread(shop, command):
    pull_request(shop)
    before = checkout.head_version(str(shop.folder))
    shop.git(command)
    assert checkout.head_version(str(shop.folder)) != before
