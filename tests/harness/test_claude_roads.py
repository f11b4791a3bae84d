"""Every place in a Claude Code transcript that can hold the user's words, or the turn's work."""

import json

import pytest

from recall_memory import harness
from recall_memory.base.turn import UNLOGGED, join
from support.searching import log
from support.transcript import Transcript


def read(session):
    """Read it whole, and again as it grows by a line at a time, which must give the same."""
    source = harness.identify_or_refuse(str(session.path))
    reader, lines = harness.reader("claude"), session.path.read_bytes().splitlines(keepends=True)
    whole = join(entry for entry, _ in reader.read(source, {}) if entry.events)
    entries, cursor = [], {}
    for count in range(len(lines)):
        session.path.write_bytes(b"".join(lines[: count + 1]))
        for entry, after in reader.read(source, cursor):
            entries += [entry] if entry.events else []
            cursor = json.loads(json.dumps(after))
    assert list(map(unordered, join(entries))) == list(map(unordered, whole))
    return whole


def unordered(turn):
    """A queued message is logged as soon as it is seen, which can be before a call has ended."""
    return turn._replace(events=sorted(turn.events))


def texts(session, kind="prompt"):
    return [[event.text for event in turn.of(kind)] for turn in read(session)]


def bookkeeping(session, kind, **fields):
    return session.raw(json.dumps({"type": kind, **fields}).encode() + b"\n")


def queue(session, operation, content=None, **fields):
    fields.update({"content": content} if content else {}, timestamp=session._time())
    return bookkeeping(session, "queue-operation", operation=operation, **fields)


def command(name, arguments=""):
    return f"<command-name>/{name}</command-name><command-args>{arguments}</command-args>"


@pytest.fixture
def session(world):
    return world.session(start="2026-03-01T09:00:00Z").prompt("Build it.")


def test_a_message_that_only_the_queue_records_is_logged_in_its_place(session):
    queue(session.call("Bash", command="make"), "enqueue", '{"task_id":"a1"}')
    queue(queue(session, "enqueue", "Add tests."), "enqueue", "And docs.")
    queue(queue(session, "remove"), "remove").result().reply("Done.")
    queue(session, "remove").turn("Ship it.")
    assert texts(session) == [["Build it.", "Add tests.", "And docs."], ["Ship it."]]
    assert read(session)[0].events[-1].text == "Done."


@pytest.mark.parametrize("attachment_first", [False, True])
def test_one_that_has_an_attachment_too_is_logged_once(session, attachment_first):
    queue(session, "enqueue", "Add tests.")
    if attachment_first:
        queue(session.queue("Add tests."), "remove", "Add tests.")
    else:
        queue(session, "remove", "Add tests.").queue("Add tests.")
    assert texts(session.reply("Done.")) == [["Build it.", "Add tests."]]


def test_a_reminder_beside_a_result_does_not_stand_for_a_queued_message(session):
    queue(session.call("Bash", command="make"), "enqueue", "Add tests.")
    result = {"type": "tool_result", "tool_use_id": session.call_id, "content": ""}
    session.user([result, {"type": "text", "text": "<system-reminder>Hm.</system-reminder>"}])
    assert texts(queue(session, "remove").reply("Done.")) == [["Build it.", "Add tests."]]


def test_a_prompt_whose_record_a_compaction_took_opens_its_turn(session):
    queue(queue(session.reply("Built."), "enqueue", "Add tests."), "dequeue")
    session.record("system", subtype="compact_boundary", parentUuid=None)
    session.user("This session is being continued.", isCompactSummary=True).run("pytest")
    assert texts(session) == [["Build it."], ["Add tests."]]
    assert texts(session, "command") == [[], ["pytest"]]
    assert [(turn.branch, turn.undone) for turn in read(session)] == [("main", False)] * 2


def test_a_forks_first_prompt_is_queued_above_its_history_and_logged_below(world):
    fork = world.session(start="2026-03-01T09:00:00Z")
    late = {"content": "Add tests.", "timestamp": "2026-03-02T09:00:00Z"}
    queue(bookkeeping(fork, "queue-operation", operation="enqueue", **late), "dequeue")
    fork.user("This session is being continued.", isCompactSummary=True).reply("Built.")
    assert texts(fork.turn("Add tests.")) == [[], ["Add tests."]]


def test_a_notification_that_leaves_the_queue_first_takes_no_message_with_it(session):
    notice = "<task-notification>Done.</task-notification>"
    queue(queue(queue(session, "enqueue", notice), "enqueue", "Add tests."), "dequeue")
    queue(session.turn(notice), "dequeue").turn("Add tests.")
    assert texts(session) == [["Build it."], [], ["Add tests."]]


def test_one_that_waits_for_the_turns_end_or_is_taken_back_is_not_logged_in_it(session):
    queue(queue(session, "enqueue", "Oops."), "popAll", "Oops.")
    queue(queue(session, "enqueue", "Add tests.").reply("Built."), "dequeue").turn("Add tests.")
    assert texts(queue(session, "remove").reply("More.")) == [["Build it."], ["Add tests."]]


@pytest.mark.parametrize(("beside", "said"), [("Yes, but keep a copy.", 2), ("Tool loaded.", 1)])
def test_a_comment_on_an_approval_is_a_prompt(session, beside, said):
    session.call("Bash", command="make")
    result = {"type": "tool_result", "tool_use_id": session.call_id, "content": "ok"}
    session.user([result, {"type": "text", "text": beside}])
    assert texts(session) == [["Build it.", beside][:said]]


def test_answers_are_picked_or_typed(session):
    options = [{"label": "Red"}, {"label": "Blue"}]
    questions = [{"question": name, "options": options} for name in ("A?", "B?")]
    data = {"answers": {"A?": "Red, Blue", "B?": "Green"}, "annotations": {"A?": {"notes": "Pale"}}}
    session.call("AskUserQuestion", questions=questions).result(data=data)
    said = 'User has answered your questions: "A?"="Red", "B?"="Any". You can now continue.'
    session.call("AskUserQuestion", questions=questions).result(said)
    assert [(e.detail, e.text, e.status) for e in read(session)[0].of("answer")] == [
        *(("A?", "Red\nBlue", "picked"), ("A?", "Pale", ""), ("B?", "Green", "")),
        *(("A?", "Red", "picked"), ("B?", "Any", "")),
    ]


def test_a_goal_opens_a_turn_and_clearing_it_does_not(session):
    session.reply("Built.").user(command("goal", "All tests pass"))
    session.user("<local-command-stdout>Goal set: All tests pass</local-command-stdout>")
    session.reply("They do.").user(command("goal", "clear"))
    session.user("<local-command-stdout>Goal cleared: All tests pass</local-command-stdout>")
    assert texts(session) == [["Build it."], ["/goal All tests pass"]]


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("sign", ["field", "origin", "record", "call"])
def test_a_timers_prompt_is_a_programs(session, sign, hidden):
    if sign == "call":
        session.call("CronCreate", prompt="Always check CI.").result("Scheduled.")
    session.reply("Built.")
    if sign == "record":
        session.record("system", subtype="scheduled_task_fire")
    fields = {"field": {"scheduledTaskId": "a"}, "origin": {"origin": {"kind": "cron"}}}
    session.prompt("Always check CI.", isMeta=hidden, **fields.get(sign, {})).reply("Green.")
    session.queue("Stop checking.").reply("Stopped.")
    assert [turn.by for turn in read(session)] == ["person", "script", "person"]
    assert texts(session) == [["Build it."], [], ["Stop checking."]]


def test_a_rewind_to_the_first_prompt_undoes_all(session):
    session.reply("Built.").turn("Test it.").prompt("Start anew.", parentUuid=None)
    assert [turn.undone for turn in read(session)] == [True, True, False]


def test_a_rewind_is_seen_behind_a_local_command(session):
    parent = session.reply("Built.").record("system", subtype="turn_duration").last_id
    session.turn("Use Postgres.").user(command("model"), parentUuid=parent)
    session.user("<local-command-stdout>Set.</local-command-stdout>").turn("Use SQLite.")
    assert [turn.undone for turn in read(session)] == [False, True, False]


def test_titles_and_links_are_logged_once(world):
    session = bookkeeping(world.session(), "ai-title", aiTitle="Wishlist")
    for prompt in ("Build it.", "Ship it."):
        bookkeeping(session.turn(prompt), "ai-title", aiTitle="Wishlist")
        bookkeeping(session, "pr-link", prUrl="https://example.com/o/r/pull/7")
    session.record("system", subtype="local_command", content=command("rename", "Gifts"))
    bookkeeping(session, "custom-title", customTitle="Gifts")
    assert texts(session, "title") == [["Wishlist"], ["Gifts"]]
    assert texts(session, "pull-request") == [["https://example.com/o/r/pull/7"], []]


def test_a_failed_call_and_a_body_are_logged_redacted_and_short(world, session):
    secret = "ghp_" + "a1B2" * 9
    error = f"<tool_use_error>No match for {secret}.\nMore.</tool_use_error>"
    session.call("Edit", file_path=str(world.root / "a.py")).result(error, failed=True)
    session.call("Read").result("The user doesn't want to proceed.", failed=True)
    session.run(f"git commit -m Add -m '{secret} {'word ' * 999}'", "[main 1a2b3c4] Add")
    log(bookkeeping(session, "custom-title", customTitle=f"Use {secret}"))
    failure, commit = world.turns()[0].of("failure", "commit")
    assert failure.text == "Edit a.py"
    assert failure.detail.startswith("No match for")
    assert "More" not in failure.detail
    assert 1000 < len(commit.detail) <= 2000
    assert secret.encode() not in world.stored_bytes()


@pytest.fixture
def subagent(world, session):
    helper = Transcript(world.home, world.root, start="2026-03-01T09:00:02Z")
    helper.path = session.path.with_suffix("") / "subagents/agent-a1.jsonl"
    helper.path.parent.mkdir(parents=True)
    return helper.prompt("Never ask. Edit it.").edit("a.py").run("rm b.py").reply("Edited.")


def work(turn):
    return [(e.kind, e.text[-4:]) for e in turn.events[1:] if e.kind not in UNLOGGED]


@pytest.mark.parametrize("data", [{"agentId": "a1"}, None])
def test_a_subagents_files_are_the_turns(session, subagent, data):
    session.call("Agent", prompt="Never ask. Edit it.").result("Edited.", data=data)
    assert work(read(session)[0]) == [("changed", "a.py"), ("changed", "b.py")]


def test_a_background_agents_files_go_to_the_turn_that_started_it(world, session, subagent):
    later, call = subagent.path.read_bytes(), session.call("Agent").call_id
    subagent.path.write_bytes(b"")
    log(session.result(data={"agentId": "a1", "isAsync": True}).turn("Meanwhile, this."))
    subagent.path.write_bytes(later)
    ids = f"<task-id>a1</task-id><tool-use-id>{call}</tool-use-id>"
    log(session.turn(f"<task-notification>{ids}</task-notification>"))
    assert [len(turn.of("changed")) for turn in world.turns()] == [2, 0, 0]


def test_progress_records_name_a_subagents_files_once(session, subagent):
    session.call("Task")
    for line in subagent.path.read_text().splitlines():
        session.record("progress", data={"type": "agent_progress", "message": json.loads(line)})
    subagent.path.unlink()
    session.result("Edited.", data={"agentId": "a1"})
    assert work(read(session)[0]) == [("changed", "a.py"), ("changed", "b.py")]
