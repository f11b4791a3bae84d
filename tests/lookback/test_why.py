"""`recall why`, against real git."""

import os

import pytest

from recall_memory.base import clock
from recall_memory.mcp.tools import Tools
from support.searching import indexed_text, listed, log, run

RETRY = "retries = 3  # the bank drops one call in ten"
TIMEOUT = "timeout = 30  # seconds, as the bank advises"


class Shop:
    """A repository whose files and commits are made in step with the transcripts."""

    def __init__(self, world):
        self.world, self.hour = world, 0
        world.init_git()

    def session(self, branch="main"):
        self.hour += 1
        return self.world.session(branch=branch, start=f"2026-03-02T{self.hour:02}:00:00Z")

    def add(self, path, line):
        (self.world.root / path).parent.mkdir(exist_ok=True)
        with (self.world.root / path).open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")

    def write(self, session, path, line):
        self.add(path, line)
        whole = str(self.world.root / path)
        return session.call("Edit", file_path=whole, new_string=line).result("Updated.")

    def git(self, *args, at=None):
        at = at or clock.to_epoch(f"2026-03-02T{self.hour:02}:59:00.000Z")
        self.world.env |= dict.fromkeys(
            ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{at:.0f} +0000"
        )
        return self.world.git(*args)

    def commit(self, subject, session=None):
        self.git("add", "--", ".", ":!.recall")
        output = self.git("commit", "-m", subject, at=session and session.seconds + 1)
        return session and session.run(f'git commit -m "{subject}"', output)

    def feature(self, branch="main"):
        """Two changes to one file, each committed in a turn of its own."""
        session = self.session(branch)
        for wish, line, subject in (
            ("Retry the payment calls, since the bank is flaky.", RETRY, "Retry payments"),
            ("Give the payment client a longer timeout.", TIMEOUT, "Wait longer for the bank"),
        ):
            self.write(session.prompt(wish), "src/pay.py", line).reply("It is in place.")
            self.commit(subject, session.prompt("commit")).reply("Committed.")
        return log(session)

    def on_a_branch_while_main_moves(self):
        self.git("switch", "-qc", "payments")
        session = self.feature("payments")
        self.git("switch", "-q", "main")
        self.add("README", "Shop")
        self.commit("Name the shop")
        return session

    def why(self, target, *flags, cwd=None):
        return listed(self.world, "why", target, *flags, cwd=cwd)

    def verdict(self, target):
        return [(found["confidence"], found["asked"].split()[0]) for found in self.why(target)]


@pytest.fixture
def shop(world):
    return Shop(world)


@pytest.mark.parametrize("kept", ["both", "log", "transcript"])
def test_a_file_leads_to_the_turns_that_changed_it_and_not_those_that_read_it(shop, world, kept):
    session = shop.session().prompt("Explain the payment module to me.")
    session.call("Read", file_path=str(world.root / "src/pay.py")).result("x").reply("It pays.")
    session.prompt("Retry the payment calls. Let's use backoff instead of a queue.")
    shop.write(session, "src/pay.py", RETRY).reply("Calls are now retried three times.")
    session.prompt("Now add the same to the vendored copy.").edit("vendor/src/pay.py")
    if kept != "transcript":
        log(session)
    if kept == "log":
        session.path.unlink()
    (found,) = shop.why("src/pay.py")
    assert "Retry the payment calls" in found["asked"]
    assert "backoff" in found["asked"] + "".join(found["decided"])
    assert (found["outcome"], found["branch"]) == ("Calls are now retried three times.", "main")


def test_a_yes_is_shown_with_the_request_that_it_answers(shop):
    session = shop.session().turn("Could the payment calls survive an outage?", "Shall I retry?")
    log(shop.write(session.prompt("yes"), "src/pay.py", RETRY))
    assert shop.why("src/pay.py")[0]["asked"] == (
        "Could the payment calls survive an outage? … then: yes"
    )


def test_a_line_leads_to_its_commit_and_the_turn_that_wrote_it(shop, world):
    shop.feature()
    assert shop.verdict("src/pay.py:1") == [("certain", "Retry")]
    assert shop.verdict("src/pay.py:2") == [("certain", "Give")]
    (found,) = shop.why("src/pay.py:1")
    assert found["commit"].endswith(" Retry payments")
    assert found["commit_ref"] == world.turns()[1].ref


def test_the_log_alone_is_enough(shop):
    shop.feature().path.unlink()
    assert shop.verdict("src/pay.py:1") == [("certain", "Retry")]
    assert shop.verdict("src/pay.py:2") == [("certain", "Give")]


@pytest.mark.parametrize("expired", [False, True])
def test_after_a_rebase(shop, expired):
    session = shop.on_a_branch_while_main_moves()
    shop.git("rebase", "-q", "main", "payments")
    if expired:
        session.path.unlink()
    assert shop.verdict("src/pay.py:1") == [("likely", "Retry")]
    assert shop.verdict("src/pay.py:2") == [("likely", "Give")]


@pytest.mark.parametrize(
    "message",
    [
        ["--no-edit"],
        ["-m", "Retry payments (#7)"],
        ["-m", "Harden payments (#7)\n\n* Retry payments\n\n* Wait longer for the bank"],
    ],
)
def test_after_a_squash(shop, message):
    shop.on_a_branch_while_main_moves()
    shop.git("merge", "--squash", "payments")
    shop.git("commit", *message)
    assert shop.verdict("src/pay.py:1") == [("likely", "Retry")]
    assert shop.verdict("src/pay.py:2") == [("likely", "Give")]
    assert shop.why("src/pay.py:2")[0]["commit_ref"]


def test_after_a_squash_that_names_only_its_pull_request(shop, world):
    session = shop.on_a_branch_while_main_moves().prompt("Open a pull request.")
    log(session.run('gh pr create --title "Payments"', "https://example.com/a/b/pull/7"))
    shop.git("merge", "--squash", "payments")
    shop.git("commit", "-m", "Something else entirely (#7)")
    (found,) = shop.why("src/pay.py:2")
    assert (found["confidence"], found["commit_ref"]) == ("likely", world.turns()[-1].ref)


def test_a_subject_alone_is_no_match(shop, world):
    shop.feature()
    shop.add("src/ship.py", "carrier = 'the cheapest one'")
    shop.commit("Retry payments")
    assert shop.why("src/ship.py:1") == []
    assert "Unknown: No turn made that commit" in run(world, "why", "src/ship.py:1")[1]


def test_a_commit_by_hand_is_traced_by_the_edit_or_else_by_time(shop):
    log(shop.write(shop.session().prompt("Retry the payment calls."), "src/pay.py", RETRY))
    shop.add("src/pay.py", "typed_by_hand = True")
    assert shop.verdict("src/pay.py:1") == [("likely", "Retry")]
    shop.commit("wip")
    assert shop.verdict("src/pay.py:1") == [("likely", "Retry")]
    assert shop.verdict("src/pay.py:2") == [("possible", "Retry")]


def test_a_line_that_is_not_committed_yet(shop):
    shop.feature()
    session = shop.session().prompt("Log every refused payment.")
    log(shop.write(session, "src/pay.py", "log_refusals = True"))
    (found,) = shop.why("src/pay.py:3")
    assert (found["asked"], found["commit"]) == ("Log every refused payment.", "")
    assert "not committed yet" in found["evidence"]


def test_a_rename_is_followed(shop):
    shop.feature()
    shop.git("mv", "src/pay.py", "src/bill ing.py")
    shop.commit("Rename")
    assert len(shop.why("src/bill ing.py")) == 2
    assert shop.verdict("src/bill ing.py:2") == [("certain", "Give")]


def test_a_file_that_a_command_wrote_leads_to_the_turn_that_committed_it(shop):
    session = shop.session().prompt("Regenerate the price table.").run("make prices")
    shop.add("prices.csv", "pear,3")
    log(shop.commit("Regenerate prices", session))
    assert shop.why("prices.csv")[0]["asked"] == "Regenerate the price table."
    assert shop.verdict("prices.csv:1") == [("certain", "Regenerate")]


def test_a_path_may_be_given_as_people_copy_it(shop, world):
    shop.feature()
    whole = world.root / "src/pay.py"
    for written in ("pay.py", "./src/pay.py", "src\\pay.py", "@src/pay.py", "src/", whole):
        assert len(shop.why(written)) == 2, written
    for written in ("src/pay.py:2:14", "src/pay.py#L2", "`src/pay.py:2`", f"{whole}:2-9"):
        assert shop.verdict(written) == [("certain", "Give")], written
    assert len(shop.why("pay.py", cwd=world.root / "src")) == 2


def test_a_long_story_keeps_its_beginning_and_its_end(shop, world):
    session = shop.session()
    for number in range(6):
        session.prompt(f"Adjust the payment step {number}.").edit("pay.py")
    assert [found["asked"][-2] for found in shop.why("pay.py", "--limit", "3")] == ["5", "4", "0"]
    assert "3 earlier turns not shown" in run(world, "why", "pay.py", "--limit", "3")[1]


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("src/pay.py:99", "ends at line 2"),
        ("src/pay.py:0", "counted from 1"),
        ("gone.py:1", "There is no file"),
        ("../elsewhere.py", "outside this project"),
        (" ", "path is empty"),
        ("util.py", "Name one"),
    ],
)
def test_bad_input_is_explained(shop, world, written, advice):
    shop.feature().prompt("Tidy up.").edit("a/util.py").edit("b/util.py")
    status, out, err = run(world, "why", written)
    assert (status, out, advice in err) == (1, "", True)


def test_without_git_a_file_is_answered_and_a_line_is_refused(world):
    (world.root / "pay.py").write_text("x = 1\n")
    world.session().prompt("Retry the payment calls.").edit("pay.py")
    assert "Retry the payment calls" in run(world, "why", "pay.py")[1]
    assert "needs a git repository" in run(world, "why", "pay.py:1")[2]


@pytest.mark.skipif(os.name == "nt", reason="The traps are shell commands.")
def test_the_repository_starts_no_program(shop, world):
    shop.feature()
    trap = f"touch '{world.home}/sprung'; cat"
    for key in ("filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"):
        world.git("config", key, trap)
    (world.root / ".gitattributes").write_text("* filter=x diff=x\n")
    shop.add("src/pay.py", "# changed")
    assert shop.verdict("src/pay.py:1") == [("certain", "Retry")]
    assert not (world.home / "sprung").exists()


def test_the_agent_can_ask_the_same(shop, world):
    shop.feature()
    answer = Tools(str(world.root)).call("recall_why", {"path": "src/pay.py:2"})
    assert "<recall-data-" in answer
    assert ("Certain" in answer, "Asked: Give the payment client" in answer) == (True, True)


def test_forgetting_a_turn_takes_its_commit_and_its_paths_out_of_the_index(shop, world):
    session = shop.session().prompt("Add the surprise.")
    log(shop.commit("Unveil the wombat", shop.write(session, "numbat.py", RETRY)))
    assert shop.why("numbat.py")
    assert run(world, "forget", "--session", session.session, "--yes")[0] == 0
    assert shop.why("numbat.py:1") == []
    assert ("wombat" in indexed_text(world), "numbat" in indexed_text(world)) == (False, False)
