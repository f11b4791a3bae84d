"""Threads of undelivered work, as later turns close them."""

import pytest

from recall_memory.memory.fold import folded
from support.turns import digest, edit, event, failed, passed, texts, turn

URL = "https://example.com/shop/pull/7"
COMMIT = "abc1234 Add the cart"


def threads(*turns):
    return texts(folded(turns).standing("thread"))


def committed(text=COMMIT, **fields):
    return turn("commit", edit("cart.py"), event("commit", text), **fields)


def opened(*events):
    pull = event("pull-request", f"{URL} Cart")
    return turn("open it", *events, passed("gh pr create"), pull, branch="cart")


def test_work_moves_from_edits_to_a_commit_to_a_pull_request():
    turns = [turn("a", edit("cart.py"), branch="cart"), turn("b", edit("b.py"), branch="cart")]
    assert threads(*turns) == ["Not committed: b.py, cart.py"]
    turns.append(committed(branch="cart"))
    assert threads(*turns) == [f"Not pushed: {COMMIT}"]
    assert threads(*turns, opened()) == [f"Pull request, no merge seen: {URL} Cart"]


@pytest.mark.parametrize("command", ["git checkout .", "git reset --hard", "rm -r cart"])
def test_discarded_edits_are_no_thread(command):
    assert threads(turn("a", edit("cart/a.py")), turn("b", passed(command), session="two")) == []


def test_edits_outside_the_project_or_outside_git_are_no_thread():
    assert threads(turn("a", edit("/tmp/try.py")), turn("b", edit("a.py"), branch="")) == []


def test_a_push_from_a_later_session_ends_only_its_own_branchs_commits():
    turns = committed(branch="cart"), committed("def5678 Fix the tax", session="two")
    push = turn("push", passed("git push"), session="three")
    assert threads(*turns, push) == [f"Not pushed: {COMMIT}"]


def test_an_amended_commit_is_one_thread():
    amended = event("commit", "def5678 Add the cart", status="amended")
    assert threads(committed(), turn("b", amended, session="two")) == [
        "Not pushed: def5678 Add the cart"
    ]


@pytest.mark.parametrize(
    ("then", "is_open"),
    [
        (("merge it", passed("gh pr merge 7 --squash")), False),
        (("drop it", passed(f"gh pr close {URL}")), False),
        (("merge it", passed("git merge cart")), False),
        (("I merged #7, now write the changelog",), False),
        (("status?", "PR 7 was merged yesterday."), False),
        (("merge it", passed("gh pr merge 7 --auto")), True),
        (("merge it", failed("gh pr merge 7")), True),
        (("merge it", passed("gh pr merge 71")), True),
        (("Once #7 is merged, write the changelog",), True),
        (("Is #7 merged?",), True),
        (("#7 isn't merged",), True),
    ],
)
def test_a_pull_request_is_open_until_a_turn_shows_it_merged(then, is_open):
    assert any(URL in text for text in threads(opened(), turn(*then, session="two"))) == is_open


def test_a_merged_pull_request_takes_its_branchs_threads_with_it_and_stays_ended():
    turns = [opened(failed("pytest")), turn("merged", branch="cart")]
    assert threads(*turns, turn("thanks", event("pull-request", URL))) == []


def test_a_pull_request_belongs_to_the_branch_that_its_turn_made():
    first = turn("a", passed("git switch -c cart"), event("pull-request", URL))
    assert [item.branch for item in folded([first]).standing("thread")] == ["cart"]


def test_commits_that_are_pushed_by_hand_do_not_pile_up():
    turns = [
        committed(f"abc{n:04} Add page p{n}", branch=f"b{n}", session=f"s{n}") for n in range(99)
    ]
    assert len(threads(*turns)) == 24


def test_a_push_after_a_here_document_counts():
    command = "git commit -m \"$(cat <<'EOF'\nPage orders\n\ngit stash\nEOF\n)\" && git push"
    ran = passed(command)
    made = event("commit", "abc1234 Page orders")._replace(id=f"{ran.id}#2")
    assert "Not pushed" not in digest(turn("Commit it", edit("a.py"), ran, made))
    ran = ran._replace(text=command.replace("git stash", "git push").removesuffix(" && git push"))
    assert "Not pushed" in digest(turn("Commit it", edit("a.py"), ran, made))


def test_commits_are_not_left_on_a_branch_that_the_turn_only_passed_through():
    there, back = passed("git checkout -b scratch"), passed("git checkout main")
    text = digest(turn("Fold it in", there, event("commit", "abc1234 Page orders"), back))
    assert "Not pushed: abc1234" in text
