"""What release 0.1.0 stored opens whole. Its recorded answers also hold the JSON fields."""

import hashlib
import shutil
from urllib.parse import quote

import pytest

from release import story
from release.machine import fenced_blocks
from release.stored import FIRST_REF, FIXTURE, RECORDED, assert_holds

BACKUP = (
    FIXTURE / "store/.local/sessions" / story.COMPACTED / "transcript_backups/transcript.jsonl.gz"
)
NEW_REQUEST = "Translate the delivery page into Dutch"


def assert_log_is_whole(machine):
    assert_holds(machine.json("log", "--limit", 1000), RECORDED["log"])


def in_force_after_compaction(machine):
    """Compact a new session, and return the block that holds its request."""
    session = machine.session().prompt(f"{NEW_REQUEST}.").reply("I have begun.")
    for_summarizer = machine.hook("PreCompact", session, trigger="auto")
    blocks = fenced_blocks(machine.start(session.compact("A page is in hand."), "compact"))
    return next(block for block in blocks if NEW_REQUEST in block), for_summarizer


def test_the_fixture_is_as_the_release_wrote_it():
    """Git could leave out the files that the store ignores, or convert their line ends."""
    for name, checksum in RECORDED["checksums"].items():
        assert hashlib.sha256((FIXTURE / name).read_bytes()).hexdigest() == checksum, name


def test_log_sessions_get_and_search_answer_as_the_release_did(upgraded):
    assert_log_is_whole(upgraded)
    assert_holds(upgraded.json("sessions"), RECORDED["sessions"])
    assert_holds(upgraded.json("get", FIRST_REF), RECORDED["get"])
    assert_holds(upgraded.json("search", story.IN_TOOL_OUTPUT), RECORDED["search"])


def test_it_opens_without_transcripts_and_local_files(upgraded):
    shutil.rmtree(upgraded.transcripts)
    shutil.rmtree(upgraded.store / ".local")
    assert_log_is_whole(upgraded)
    assert_holds(upgraded.json("sessions"), RECORDED["sessions"])
    assert upgraded.json("search", "migrations")[0]["ref"] == FIRST_REF
    prompt = RECORDED["get"][0]
    assert_holds(upgraded.json("get", prompt["message_ref"]), [prompt])


def test_a_start_gives_the_note_the_rule_the_failure_and_the_todo(upgraded):
    shown = upgraded.recall("show")
    given = upgraded.start(upgraded.session())
    for text in (story.NOTE, story.RULE, "test_rates.py"):
        assert text in shown
        assert text in given
    assert story.TODO in given
    assert upgraded.json("doctor")["ok"]


def test_new_work_joins_the_old(upgraded):
    upgraded.recall("note", "Prices are in euros")
    upgraded.hook("Stop", upgraded.session(story.INVOICES).prompt(NEW_REQUEST).reply("Done."))
    *old, new = upgraded.json("log", "--limit", 1000)
    assert_holds(old, RECORDED["log"])
    assert new["events"][0]["text"] == NEW_REQUEST
    upgraded.recall("save")
    saved = (upgraded.store / "context.md").read_text(encoding="utf-8")
    for text in (story.NOTE, "Prices are in euros", story.RULE):
        assert text in saved
    assert not (upgraded.store / "context.edited.md").exists()


def test_a_hand_edit_of_the_saved_digest_is_still_recognised(upgraded):
    path = upgraded.store / "context.md"
    path.write_bytes(path.read_bytes().replace(b"## Goal\n", b"## Goal\n- Ship by Friday\n"))
    assert "Ship by Friday" in upgraded.start(upgraded.session())


@pytest.mark.parametrize("has_local_files", [True, False])
def test_paused_forgotten_and_opted_out_turns_stay_out(upgraded, has_local_files):
    if not has_local_files:
        shutil.rmtree(upgraded.store / ".local")
    upgraded.recall("import")
    assert_log_is_whole(upgraded)
    assert upgraded.json("search", *story.WITHHELD) == []
    stored = upgraded.stored_text()
    assert [word for word in story.WITHHELD if word in stored] == []


def test_it_is_the_excluded_file_that_keeps_them_out(upgraded):
    """Without this, the test above would also pass if `import` found no transcript."""
    (upgraded.store / "excluded").unlink()
    shutil.rmtree(upgraded.store / ".local")
    upgraded.recall("import")
    logged = upgraded.logged_text()
    assert [word for word in story.WITHHELD if word not in logged] == []


def test_a_sealed_rule_is_in_force_after_compaction_and_a_teammates_is_not(upgraded):
    shutil.rmtree(upgraded.transcripts)
    upgraded.transcripts.mkdir()
    for text in in_force_after_compaction(upgraded):
        assert story.RULE in text
        assert story.TEAMMATES_RULE not in text


def test_under_another_key_the_rule_is_remembered_but_not_in_force(upgraded):
    """The log names this very folder, as after a container is rebuilt, so only the seal differs."""
    log = upgraded.store / "history.md"
    folder = quote(str(upgraded.project), safe="/\\:")
    log.write_bytes(log.read_bytes().replace(RECORDED["project"].encode(), folder.encode()))
    upgraded.key.write_bytes(bytes(range(32)))
    assert story.RULE in upgraded.recall("show")
    for text in in_force_after_compaction(upgraded):
        assert story.RULE not in text


def test_a_rule_that_was_changed_under_its_seal_is_not_in_force(upgraded):
    log = upgraded.store / "history.md"
    log.write_bytes(log.read_bytes().replace(b"under migrations", b"under blueprints"))
    for text in in_force_after_compaction(upgraded):
        assert "blueprints" not in text


def test_the_kept_summary_returns_after_the_next_compaction(upgraded):
    session = upgraded.session(story.COMPACTED)
    upgraded.hook("PreCompact", session, trigger="auto")
    assert story.SUMMARY in upgraded.start(session.compact("Rates are in hand."), "compact")


def test_the_backup_restores_its_turn_in_an_empty_project(machine):
    machine.recall("save", "--transcript", BACKUP)
    backed_up = next(turn for turn in RECORDED["log"] if turn["session"] == story.COMPACTED)
    assert_holds(machine.json("log"), [backed_up])


def adopt_shared_file(machine):
    """Give the user's file in `team/` the name that the release would give it in this folder."""
    key = machine.key.read_bytes()
    clone = hashlib.blake2s(str(machine.project).encode(), digest_size=8, key=key).hexdigest()[:8]
    (path,) = machine.store.glob("team/dev-*.md")
    return path.rename(path.with_name(f"dev-{clone}.md"))


def test_share_adds_to_the_file_that_the_release_began(upgraded):
    path = adopt_shared_file(upgraded)
    before = path.read_text(encoding="utf-8")
    upgraded.recall("share", "--author", "Dev")
    after = path.read_text(encoding="utf-8")
    assert after.startswith(before)
    assert story.RULE in after
    assert after.count("restart each January") == 1


def test_forget_reaches_the_old_backup_summary_caches_and_shared_file(upgraded):
    adopt_shared_file(upgraded)
    texts = (story.IN_REASONING, story.SUMMARY, "shipping rates", "restart each January")
    assert all(text in upgraded.stored_text() for text in texts)
    for session in (story.COMPACTED, story.INVOICES):
        upgraded.recall("forget", "--session", session, "--yes")
    stored = upgraded.stored_text()
    assert [text for text in texts if text in stored] == []
