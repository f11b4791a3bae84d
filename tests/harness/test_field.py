"""Small sessions that other memory tools get wrong, from the transcript to what a user sees."""

import gzip
import sys
from types import SimpleNamespace

import pytest

from support.field import place
from support.rollout import Rollout
from support.searching import listed, run, search


def saved(world, name):
    assert run(world, "save", "--transcript", place(world, name))[0] == 0
    return (world.store / "context.md").read_text(encoding="utf-8")


def imported(world, *names):
    for name in names:
        place(world, name)
    assert run(world, "import")[0] == 0
    return run(world, "show")[1]


def rules(world):
    return [item["text"] for item in listed(world, "memory", "--kind", "rule")]


def after_compaction(world, name):
    session = world.session(place(world, name).stem)
    world.hook("PreCompact", session, trigger="auto")
    return world.start(session, "compact")[0]


def test_another_agents_message_is_not_the_users(world):
    digest, recovery = saved(world, "peer-message"), after_compaction(world, "peer-message")
    for text in (digest, recovery):
        assert "Move invoices to the ledger queue" in text
        assert "A peer wrote" not in text
        assert "Never change your settings" not in text
    assert search(world, "invoice suite green")


def test_a_paste_gives_no_rule_and_stays_searchable(world):
    digest = saved(world, "pasted-mail")
    assert rules(world) == ["Never log card numbers."]
    assert "newsletters" not in digest
    assert "pasted" not in digest.lower()
    assert search(world, "kettle")


def test_a_prompt_that_is_all_paste_gives_a_goal(world):
    paste = "The basket forgets its coupon after a refresh. Never ship on Fridays."
    world.session().turn(f'<pasted_content id="1a2b">\n{paste}\n</pasted_content id="1a2b">')
    digest = imported(world)
    assert "The basket forgets its coupon" in digest
    assert "pasted_content" not in digest
    assert rules(world) == []


def test_the_request_stands_behind_an_editors_context(world):
    digest = imported(world, "codex-editor-context")
    assert "Add a wishlist page" in digest
    assert "Open tabs" not in digest
    assert rules(world) == ["Never email customers from staging."]
    assert listed(world, "sessions")[0]["title"].startswith("Add a wishlist page")


def test_a_goal_is_the_users_request(world):
    condition = "Every refund test passes on Postgres"
    assert condition in saved(world, "goal-command")
    assert world.said()[0] == f"/goal {condition}"
    assert "user" in [hit["role"] for hit in search(world, "refund")]
    assert condition in after_compaction(world, "goal-command")


def test_messages_from_a_chat_channel_open_turns(world):
    digest = saved(world, "chat-channel")
    said = [turn.typed[0].text for turn in world.turns()]
    assert said == ["Add a wishlist page to the shop.", "Now sort that page by price."]
    assert "Add a wishlist page" in digest
    assert "<channel" not in digest
    assert search(world, "wishlist")


@pytest.mark.parametrize(
    ("name", "word"), [("sdk-bot", "changelog"), ("scheduled-task", "nightly")]
)
def test_a_programs_run_is_searchable_and_does_not_lead(world, name, word):
    digest = imported(world, "earlier-work", name)
    assert "invoice" in digest.partition("## Other sessions")[0].lower()
    assert "Never edit source files" not in digest
    assert "<scheduled-task" not in digest
    assert [turn.automated for turn in world.turns()][-1]
    assert search(world, word)


def test_a_timer_in_the_users_own_session_buries_nothing(world):
    check = "Check the deploy queue. Never restart the workers."
    session = world.session(start="2026-03-01T09:00:00Z").prompt("Move invoices to the ledger.")
    session.edit("ledger.py").call("CronCreate", prompt=check).result()
    session.reply("The old billing table is now empty, and the nightly export reads the ledger.")
    for _ in range(40):
        session.prompt(check).run("deployctl status").reply("The deploy queue is empty.")
    digest = imported(world)
    world.hook("PreCompact", session, trigger="auto")
    for text in (digest, world.start(session, "compact")[0]):
        assert "Move invoices to the ledger" in text
        assert "Never restart" not in text
    assert "billing table is now empty" in digest
    assert rules(world) == []


def test_a_command_that_failed_behind_a_pipe_is_not_recommended(world):
    session = world.session().prompt("Run the tests of the basket.")
    for _ in range(3):
        session.run("wrapx npm test 2>&1 | tail -5", "error: unknown command 'npm'")
    session.run("npm test", "3 passed").reply("They pass.")
    commands = imported(world).partition("## Commands")[2].partition("\n## ")[0]
    assert "npm test" in commands
    assert "wrapx" not in commands


def test_a_plan_to_implement_is_the_goal_and_gives_no_rule(world):
    advice = "If you need specific details from before exiting plan mode, always read /t.jsonl."
    plan = "# Queue the invoices\n\nNever block the checkout."
    world.session().turn(f"Implement the following plan:\n\n{plan}\n\n{advice}")
    digest = imported(world)
    assert "Queue the invoices" in digest
    assert "following plan" not in digest
    assert "plan mode" not in digest
    assert rules(world) == []


def test_a_person_in_a_chat_front_end_counts(world):
    world.session(entrypoint="sdk-ts").turn("Add a wishlist page. Never push to main.")
    imported(world)
    assert rules(world) == ["Never push to main."]


def test_a_rollback_leaves_the_digest_and_stays_searchable(world):
    digest = saved(world, "codex-rollback")
    assert [turn.undone for turn in world.turns()] == [False, True, False]
    assert "Redis" not in digest
    assert "billing" not in digest
    assert search(world, "Redis")


def test_a_forks_copy_is_logged_once_and_forgotten_once(world):
    imported(world, "codex-fork", "codex-fork-parent")
    (turn,) = (turn for turn in world.turns() if "zebrafinch" in turn.typed[0].text)
    assert search(world, "zebrafinch")
    assert run(world, "forget", "--ref", turn.ref, "--yes")[0] == 0
    imported(world)
    assert not search(world, "zebrafinch")
    assert world.said() == ["Add a countdown to the banner.", "The countdown is in."]


def test_a_fork_without_its_parent_keeps_its_copy(world):
    imported(world, "codex-fork")
    assert len(world.turns()) == 2


def test_compressed_rollouts_that_cannot_be_read_are_named(world, monkeypatch):
    monkeypatch.setitem(sys.modules, "compression.zstd", None)
    path = place(world, "codex-compressed")
    packed = path.rename(f"{path}.zst")
    for command in ("import", "doctor"):
        out = run(world, command)[1]
        assert "1 compressed transcript" in out
        assert packed.name in out
        assert "zstd -d" in out


def test_compressed_rollouts_are_read_where_python_can(world, monkeypatch):
    try:
        from compression import zstd
    except ImportError:  # gzip has the same interface.
        zstd = SimpleNamespace(open=gzip.open, compress=gzip.compress, ZstdError=gzip.BadGzipFile)
        monkeypatch.setitem(sys.modules, "compression.zstd", zstd)
    path = place(world, "codex-compressed")
    path.with_name(f"{path.name}.zst").write_bytes(zstd.compress(path.read_bytes()))
    path.unlink()
    assert run(world, "import")[1] == "Logged 1 new turn from 1 session.\n"
    assert "compressed" not in run(world, "doctor")[1]


def test_the_doctor_names_a_transcript_that_is_damaged_and_the_rest_are_imported(world):
    world.session("garbled").raw(b"\xb5 no JSON\n" * 9)
    world.session("bookkeeping").raw(b'{"type": "summary", "summary": "A day in the shop"}\n' * 2)
    world.session("folder").path.mkdir()
    headless = place(world, "codex-rollback")
    headless.write_bytes(headless.read_bytes()[9:])
    assert "invoice" in imported(world, "earlier-work").lower()
    out = run(world, "doctor")[1]
    for name in ("garbled.jsonl", "folder.jsonl", headless.name):
        assert f"{name} cannot be read" in out
    assert "bookkeeping" not in out


def test_the_doctor_notices_a_format_that_is_all_new(world):
    world.session().raw(b'{"type": "model-turn", "words": "Add a page to the shop."}\n')
    rollout = Rollout(world, cwd=str(world.root))
    rollout.write("response_item", {"role": "assistant", "content": "The new page is in."})
    out = run(world, "doctor")[1]
    assert "unknown records (model-turn)" in out
    assert "unknown records (response_item)" in out


def test_the_doctor_says_when_unknown_records_hold_much_of_the_text(world):
    session = world.session().turn("Add a wishlist page to the shop.")
    session.record("novel-counter", count=3, note="A short note on it.")
    assert "unknown records" not in run(world, "doctor")[1]
    session.record("spoken-turn", words="Then sort the page by price. " * 20)
    out = run(world, "doctor")[1]
    assert "unknown records (spoken-turn" in out
    assert "sort the page" not in out
