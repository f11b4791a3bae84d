import pytest

from recall_memory.briefing.changes import delivered, last_push
from recall_memory.memory import commits
from support.turns import event, passed, texts, turn

FIRST, SECOND = "aaaaaaa Add the parser", "bbbbbbb Speed up exports"


def made(turns):
    return commits.made(turns)[::-1]


def commit(text, status=""):
    return event("commit", text, status=status)


@pytest.mark.parametrize(
    ("events", "left"),
    [
        ([], [SECOND, FIRST]),
        ([commit("ccccccc Stream rows", "amended")], ["ccccccc Stream rows", FIRST]),
        ([commit('ccccccc Revert "Add the parser"')], [SECOND]),
        ([commit("ccccccc fixup! Add the parser")], [SECOND, FIRST]),
        ([passed("git reset --soft HEAD~2"), commit("ccccccc Both")], ["ccccccc Both"]),
        ([passed("git reset --hard HEAD^")], [FIRST]),
        ([passed("git reset aaaaaaa")], [FIRST]),
        ([passed("git reset --soft origin/main")], []),
        ([passed('grep -rn "git reset --hard origin" docs')], [SECOND, FIRST]),
        ([passed("cat > undo.sh <<EOF\ngit reset --hard HEAD~2\nEOF")], [SECOND, FIRST]),
        ([passed("git status; git -C api reset --hard HEAD~1 | tail")], [FIRST]),
        ([passed("git rebase --autosquash main")], ["Speed up exports", "Add the parser"]),
        ([passed("git reset HEAD notes.txt")], [SECOND, FIRST]),
    ],
)
def test_rewritten_commits_are_gone(events, left):
    assert texts(made([turn("a", commit(FIRST), commit(SECOND)), turn("b", *events)])) == left


def test_a_pull_request_comes_first():
    opened = event("pull-request", "https://example.com/a/b/pull/7 Parser")
    assert texts(delivered([turn("a", opened, commit(FIRST))])) == [
        f"Pull request {opened.text}",
        FIRST,
    ]


def test_a_push_counts_only_after_the_last_commit():
    push = passed("git -C api push origin main")
    assert texts(last_push([turn("a", commit(FIRST), push)])) == [f"Pushed with `{push.text}`"]
    assert last_push([turn("a", push, commit(FIRST), passed("git stash push"))]) == []


@pytest.mark.parametrize("command", ["git push --dry-run", "git push -n origin", "echo git push"])
def test_a_rehearsal_is_no_push(command):
    assert last_push([turn("a", commit(FIRST), passed(command))]) == []


@pytest.mark.parametrize("target", ["--hard origin/main", "--hard @{u}", "--soft origin/main"])
def test_a_reset_to_the_remote_keeps_what_was_pushed(target):
    turns = [
        turn("a", commit(FIRST), passed("git push")),
        turn("b", commit(SECOND), passed(f"git reset {target}")),
    ]
    assert texts(made(turns)) == [FIRST]


def test_a_commit_that_its_own_command_pushed_outlasts_a_reset():
    both = passed("git commit -m 'Add the parser' && git push")
    turns = [turn("a", both, commit(FIRST)._replace(id=both.id))]
    assert texts(made([*turns, turn("b", passed("git reset --hard origin/main"))])) == [FIRST]
