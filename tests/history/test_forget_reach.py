"""What search can find, `forget` erases."""

import bz2
import gzip
import shutil
from unittest import mock

import pytest

from recall_memory import harness
from recall_memory.language.matching import Phrase
from recall_memory.memory import checkpoint
from support.quick import disk_full_after


def printed(world, output="zanzibar owes 5", **options):
    """A logged session in which only a tool gave the text."""
    session = world.session(**options).prompt("Look.").run("cat invoice", output).reply("Seen.")
    world.hook("Stop", session)
    return session


def assert_erased(world, text="zanzibar"):
    assert "Erased 1 turn" in world.recall("forget", "--match", text, "--yes")
    assert b"zanzib" not in world.kept_anywhere()
    assert world.recall("search", "--json", "zanzibar").endswith("[]\n")
    assert b"zanzib" not in world.kept_anywhere()


@pytest.mark.parametrize("is_indexed", [False, True])
@pytest.mark.parametrize("change", ["rename", "worktree removed"])
def test_sessions_of_a_folder_that_has_gone_are_reached(quick, change, is_indexed):
    folder = quick.root if change == "rename" else quick.worktree("side")
    printed(quick, folder=folder)
    quick.move("renamed") if change == "rename" else quick.git("worktree", "remove", folder)
    (quick.store / ".local/cursors").unlink()  # As after 30 later sessions.
    if is_indexed:
        assert "owes" in quick.recall("search", "zanzibar")
    assert_erased(quick)


def test_the_index_is_reached_when_the_transcript_has_expired(quick):
    session = printed(quick)
    quick.recall("search", "zanzibar")
    session.path.unlink()
    assert_erased(quick)


def test_terms_that_the_index_has_dropped_leave_its_file_too(quick):
    session = printed(quick)
    printed(quick, " ".join(f"word{n}" for n in range(3000)))
    quick.recall("search", "zanzibar")
    session.path.unlink()
    quick.recall("search", "look")
    quick.recall("forget", "--match", "zanzibar", "--yes")
    assert b"zanzib" not in quick.kept_anywhere()


def test_a_branchs_name_is_reached(quick):
    session = printed(quick, "ok", branch="feature/zanzibar-deal")
    quick.hook("PreCompact", session)
    quick.recall("search", "look")
    assert_erased(quick, "zanzibar deal")
    quick.hook("Stop", session.raw(b"\n"))
    assert b"zanzib" not in quick.kept_anywhere()


@pytest.mark.parametrize(
    ("written", "asked", "is_found"),
    [
        ("the cafe\u0301 deal", "CAFÉ DEAL", True),
        ("the café deal", "cafe\u0301", True),
        ("O\u2019Brien\u2019s pay", "o'brien's", True),
        ("O'Brien's pay", "O\u2019Brien", True),
        ("the **acme**\nmerger", "acme merger", True),
        ("acme_merger.md", '"acme merger"', True),
        ("Straße", "STRASSE", True),
        ("\u1112\u1161\u11ab\u1100\u1173\u11af", "한글", True),
        ("xhunter2x", "hunter2", True),
        ("plan c", "C++", False),
        ("data base", "a.b", False),
        ("5 of them", "$5", False),
    ],
)
def test_spelling_that_search_ignores_is_ignored(written, asked, is_found):
    assert Phrase(asked).is_in(written) == is_found
    assert bool(Phrase(asked).lines_in(["other", *written.split("\n")]) - {0}) == is_found


def test_a_gzipped_log_is_erased_inside_and_other_archives_are_named_and_left(quick):
    session = quick.logged(("Bill zanzibar.", "Yes."), ("Keep this.", "Yes."))
    session.path.unlink()
    log = (quick.store / "history.md").read_bytes()
    (quick.store / "history.md").unlink()
    (quick.store / "history.md.1.gz").write_bytes(gzip.compress(log))
    left = {"history.md.2.bz2": bz2.compress(log), "notes.md.swp": b"b0\0\0zanzibar\n\xff"}
    for name, data in left.items():
        (quick.store / name).write_bytes(data)
    said = quick.recall("forget", "--match", "zanzibar", "--yes")
    unpacked = gzip.decompress((quick.store / "history.md.1.gz").read_bytes())
    assert b"Keep this." in unpacked
    assert b"zanzibar" not in unpacked
    for name, data in left.items():
        assert name in said
        assert (quick.store / name).read_bytes() == data


def test_a_copy_of_the_log_is_known_by_its_first_line(quick):
    quick.logged(("Bill zanzibar.", "Yes."))
    (quick.store / "old").mkdir()
    for name in ("backup.md", "old/history.md"):
        (quick.store / name).write_bytes((quick.store / "history.md").read_bytes())
    (quick.store / "old/notes.md").write_bytes(b"Not Recall's.\n")
    assert_erased(quick)
    assert (quick.store / "old/notes.md").read_bytes() == b"Not Recall's.\n"


def test_a_forgotten_note_leaves_no_fingerprint_and_the_others_still_bind(quick):
    quick.recall("note", "Pay on time")
    kept = (quick.store / "corrections.jsonl").read_bytes()
    quick.recall("note", "Bill zanzibar")
    quick.recall("forget", "--match", "zanzibar", "--yes")
    assert (quick.store / "corrections.jsonl").read_bytes() == kept


def test_a_word_in_another_form_is_not_erased_and_the_way_to_is_named(quick):
    quick.logged(("Plan the merging.", "Yes."))
    assert "--ref" in quick.recall("forget", "--match", "merged", "--yes")
    assert quick.said() == ["Plan the merging.", "Yes."]


def test_the_store_of_an_earlier_output_dir_is_reached(quick):
    quick.logged(("Bill zanzibar.", "Yes."))
    quick.configure(output_dir=".memory")
    assert_erased(quick)


@pytest.mark.parametrize("writes", range(1, 8))
def test_a_forget_that_a_full_disk_cut_short_is_finished(quick, writes):
    quick.logged(("Always bill zanzibar first.", "Yes."), ("Keep this.", "Yes."))
    quick.recall("note", "zanzibar pays late")
    with disk_full_after(writes):
        assert "Not all is erased" in quick.recall(
            "forget", "--match", "zanzibar", "--yes", status=1
        )
    assert "interrupted" in quick.recall("doctor", status=1)
    with disk_full_after(0):
        assert "zanzibar" not in quick.start()[0]
        assert not quick.hook("SubagentStart", quick.session(), agent_id="a1")
    shutil.rmtree(quick.store / ".local")
    assert "zanzibar" not in quick.start()[0]
    assert b"zanzib" not in quick.kept_anywhere()
    assert quick.said() == ["Keep this.", "Yes."]
    quick.recall("doctor")


@pytest.mark.parametrize("has_expired", [False, True])
def test_the_checkpoint_is_cleared_of_a_turn_that_was_deleted_by_hand(quick, has_expired):
    session = quick.logged(("Always bill zanzibar first.", "Yes."))
    quick.hook("SessionEnd", session)
    (quick.store / "history.md").write_text("")
    assert b"zanzib" in quick.kept_anywhere()
    if has_expired:
        session.path.unlink()
    quick.recall("forget", "--match", "zanzibar", "--yes")
    assert b"zanzib" not in quick.kept_anywhere()


def test_with_a_warm_index_no_other_session_is_read(quick):
    other = printed(quick, "wombat")
    printed(quick)
    quick.recall("search", "wombat")
    refused = quick.logged(("No, do not log this.", "Yes."))
    reader = harness.reader("claude")
    with mock.patch.object(reader, "read", wraps=reader.read) as read:
        quick.recall("pause", "--session", refused.session)
        quick.recall("forget", "--ref", quick.turns()[0].ref)
        assert_erased(quick)
        assert other.session not in {call.args[0].session for call in read.call_args_list}
    (index,) = (quick.store / ".local/index").glob("*.sqlite3")
    inode = index.stat().st_ino
    with index.open("rb"):  # Holding it keeps a new file from getting the same number.
        quick.recall("forget", "--match", "nothing like it", "--yes")
        assert "wombat" in quick.recall("search", "wombat")
        assert index.stat().st_ino == inode


def test_the_path_of_a_changed_file_is_reached(quick):
    quick.hook("Stop", quick.session().prompt("Go.").edit("zanzibar.py").reply("Done."))
    quick.recall("search", "go")
    assert_erased(quick)


@pytest.mark.parametrize("turns", [0, 1])
def test_a_no_to_logging_costs_the_next_start_no_replay(quick, turns):
    quick.logged(("Always use pnpm.", "Yes."))
    quick.start()
    quick.logged(("Never use tabs.", "Yes."))
    refused = quick.logged(*[("Always bill zanzibar first.", "May I log this?")] * turns)
    quick.recall("pause", "--session", refused.session)
    with mock.patch.object(checkpoint, "fold_in", wraps=checkpoint.fold_in) as fold_in:
        context = quick.start()[0]
    assert fold_in.call_count == 1
    assert "pnpm" in context
    assert "tabs" in context
    assert b"zanzib" not in quick.kept_anywhere()


@pytest.mark.parametrize("said", ["in a turn", "in a correction"])
def test_a_checkpoint_that_holds_the_text_is_not_carried_over(quick, said):
    if said == "in a turn":
        quick.logged(("Always bill zanzibar first.", "Yes."))
    else:
        quick.recall("memory", "add", "Always bill zanzibar first.")
    quick.logged(("Never use tabs.", "Yes."))
    assert "zanzibar" in quick.start()[0]
    quick.recall("forget", "--match", "zanzibar", "--yes")
    assert b"zanzib" not in quick.kept_anywhere()


def test_two_forgets_that_were_cut_short_are_both_finished(quick):
    quick.logged(("Bill zanzibar.", "Yes."), ("Call zanzibel.", "Yes."), ("Keep this.", "Yes."))
    for word in ("zanzibar", "zanzibel"):
        with disk_full_after(1):
            quick.recall("forget", "--match", word, "--yes", status=1)
    quick.start()
    assert b"zanzib" not in quick.kept_anywhere()
    assert quick.said() == ["Keep this.", "Yes."]
