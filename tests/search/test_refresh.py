import json
import os
import shutil

import pytest

from recall_memory import harness
from recall_memory.base.fence import fence
from recall_memory.history.exclusions import Exclusions
from support.searching import index_file, indexed_text, listed, log, run, search, snippets
from support.world import ROOT, World

SECRET = "ghp_" + "a1B2c3" * 6


@pytest.fixture(params=["indexed", "ephemeral"])
def world(world, request):
    world.configure(search_mode=request.param)
    return world


def fork_of(world, parent):
    fork = world.session().raw(parent.path.read_bytes())
    fork.last_id = parent.last_id
    return fork


def test_all_that_was_said_and_done_is_found_once(world):
    session = world.session().prompt("alpha").assistant({"type": "thinking", "thinking": "bravo"})
    log(session.run("charlie", "error: delta", failed=True).queue("echo").reply("foxtrot"))
    found = {
        word: [(hit["role"], hit["kind"]) for hit in search(world, word)]
        for word in ("alpha", "bravo", "charlie", "delta", "echo", "foxtrot")
    }
    assert found == {
        "alpha": [("user", "prompt")],
        "bravo": [("reasoning", "reasoning")],
        "charlie": [("tool", "call")],
        "delta": [("tool", "output")],
        "echo": [("user", "prompt")],
        "foxtrot": [("assistant", "reply")],
    }
    (hit,) = search(world, "foxtrot")
    assert (hit["session"], hit["message"]) == (session.session, session.last_id)


def test_a_codex_session_is_searched_and_each_record_has_its_own_ref(world):
    (recorded,) = (ROOT / "tests/fixtures/codex/two-turns").iterdir()
    rollout = world.home / ".codex/sessions/2026/12/25" / recorded.name
    rollout.parent.mkdir(parents=True)
    here = json.dumps(str(world.root))
    rollout.write_text(recorded.read_text("utf-8").replace('"/home/dev/project"', here), "utf-8")
    hit = search(world, "No such file or directory")[0]
    assert (hit["harness"], hit["kind"]) == ("codex", "output")
    assert [record["kind"] for record in listed(world, "get", hit["message_ref"])] == ["output"]


def test_a_running_turn_is_current_at_each_query(world):
    session = world.session().prompt("Start.").call("Bash", command="migrate")
    assert len(search(world, "migrate")) == 1
    session.result("lock timeout").raw(b'{"type": "assis')
    assert len(search(world, "migrate")) == len(search(world, "timeout")) == 1


def test_a_subagents_find_is_under_its_parent_and_not_the_users(world):
    parent = world.session().prompt("Investigate.")
    agent = world.session()
    agent.path = parent.path.with_suffix("") / "subagents/agent-1.jsonl"
    agent.path.parent.mkdir(parents=True)
    agent.prompt("Look for the leak.", isSidechain=True).reply("The leak: pool.", isSidechain=True)
    hits = search(world, "leak")
    assert {(hit["session"], hit["role"]) for hit in hits} == {(parent.session, "subagent")}
    assert hits[0]["ref"] == search(world, "investigate")[0]["ref"]
    assert search(world, "leak", "--role", "user") == []


def test_memory_of_memory_is_not_indexed(world):
    first = world.session().turn("Which queue?", "We chose RabbitMQ.")
    later = world.session()
    digest = fence("We chose RabbitMQ.")
    later.record("attachment", attachment={"type": "hook_additional_context", "content": [digest]})
    later.prompt("Go on.").call("mcp__plugin_recall_recall__recall", query="RabbitMQ")
    later.result(digest).run("recall search RabbitMQ", "We chose RabbitMQ.")
    later.run("cat .recall/history.md", "We chose RabbitMQ.")
    assert [hit["session"] for hit in search(world, "RabbitMQ")] == [first.session]


@pytest.mark.parametrize("rebuilt", [False, True])
def test_an_expired_transcript_falls_back_to_the_log(world, rebuilt):
    session = world.session().prompt("Pick a queue.").run("ls", "unlogged").reply("RabbitMQ.")
    log(session)
    (before,) = search(world, "RabbitMQ")
    session.path.unlink()
    if rebuilt:
        shutil.rmtree(world.store / ".local")
    assert search(world, "RabbitMQ") == [before]
    assert search(world, "unlogged") == []
    assert [m["text"] for m in listed(world, "get", before["message_ref"])] == ["RabbitMQ."]


def test_an_expired_transcript_that_was_never_logged_is_gone(world):
    session = world.session().turn("RabbitMQ.")
    assert search(world, "RabbitMQ")
    session.path.unlink()
    assert search(world, "RabbitMQ") == listed(world, "sessions") == []


def test_look_alike_projects_keep_apart(home):
    ours, theirs = World(home, "a/b-c"), World(home, "a-b/c")
    sessions = ours.session().turn("kiwi ours"), theirs.session().turn("kiwi theirs")
    assert sessions[0].path.parent == sessions[1].path.parent
    for _ in range(2):
        assert snippets(ours, "kiwi") == ["kiwi ours"]
        assert snippets(theirs, "kiwi") == ["kiwi theirs"]
        sessions[1].turn("More.")


def test_a_forks_copies_are_shown_once_and_outlive_the_parent(world):
    parent = world.session().prompt("Begin.").run("ls", "mango")
    os.utime(parent.path, (1, 1))
    fork = fork_of(world, parent).turn("Go on.")
    assert [hit["session"] for hit in search(world, "mango")] == [parent.session]
    assert len(search(world, "mango", "--session", fork.session)) == 1
    parent.path.unlink()
    assert [hit["session"] for hit in search(world, "mango")] == [fork.session]


def test_a_late_reply_is_found_once_before_and_after_it_lands(world):
    session = world.session().prompt("Well?")
    world.hook("Stop", session, last_assistant_message="Papaya.")
    assert [hit["message"] for hit in search(world, "papaya")] == [""]
    session.reply("Papaya.")
    assert [hit["message"] for hit in search(world, "papaya")] == [session.last_id]


def test_an_undone_turn_is_found_and_marked(world):
    session = world.session().turn("Start.")
    fork_point = session.last_id
    session.turn("Use guava.").last_id = fork_point
    session.turn("Use lime.")
    assert [search(world, word)[0]["undone"] for word in ("guava", "lime")] == [True, False]
    assert "(undone)" in run(world, "search", "guava")[1]


@pytest.mark.parametrize("rebuilt", [False, True])
def test_a_removed_worktrees_session_is_found_whole_with_its_branch(world, rebuilt):
    tree = world.worktree("spike")
    log(world.session(folder=tree, branch="spike").prompt("Try.").run("ls", "quince").reply("Ok."))
    assert search(world, "quince")
    world.git("worktree", "remove", "--force", tree)
    if rebuilt:
        shutil.rmtree(world.store / ".local")
    assert [hit["branch"] for hit in search(world, "quince")] == ["spike"]


def test_a_transcript_that_a_hook_saw_counts_wherever_it_lies(world):
    session = world.session()
    session.path = world.home / "odd place.jsonl"
    log(session.prompt("Go.").run("ls", "durian"))
    assert snippets(world, "durian") == ["durian"]


def test_a_teammates_turn_is_theirs_and_is_cleaned(world, monkeypatch):
    with monkeypatch.context() as elsewhere:
        mate = World(world.home / "mate")
        for name in ("HOME", "USERPROFILE"):
            elsewhere.setenv(name, str(mate.home))
        mate.git("init", "-q")
        mate.git("config", "user.name", "Ana")
        log(mate.session().turn("Always use tabs, PLACE."))
        assert run(mate, "share")[0] == 0
    shutil.copytree(mate.store / "team", world.store / "team")
    (shared,) = (world.store / "team").glob("*.md")
    shared.write_text(shared.read_text("utf-8").replace("PLACE", SECRET), "utf-8")
    (hit,) = search(world, "tabs")
    assert (hit["author"], hit["snippet"]) == ("Ana", "Always use tabs, [REDACTED].")
    assert "teammate Ana" in run(world, "search", "tabs")[1]


def test_an_edit_to_the_log_shows_even_if_it_keeps_the_size(world):
    log(world.session().turn("Call it apple.")).path.unlink()
    assert search(world, "apple")
    history = world.store / "history.md"
    history.write_bytes(history.read_bytes().replace(b"apple", b"melon"))
    log(world.session().turn("More."))
    assert (search(world, "apple"), snippets(world, "melon")) == ([], ["Call it melon."])


def test_a_log_from_a_newer_version_costs_only_a_notice(world):
    world.session().turn("lychee")
    world.store.mkdir()
    (world.store / "history.md").write_text("<!-- recall-format 99 -->\n")
    _, out, err = run(world, "search", "lychee")
    assert "lychee" in out
    assert "newer Recall" in err


@pytest.mark.parametrize("others", [1, 6])
def test_an_unreadable_transcript_costs_only_a_notice(world, monkeypatch, others):
    broken, read = world.session().turn("fig"), harness.reader("claude").read
    for _ in range(others):
        world.session().turn("fig")

    def failing(source, cursor, **options):
        if source.session == broken.session:
            raise OSError(5, "Input/output error")
        return read(source, cursor, **options)

    with monkeypatch.context() as patch:
        patch.setattr(harness.reader("claude"), "read", failing)
        _, out, err = run(world, "search", "fig")
    assert out.count("\n  fig") == others
    assert broken.session in err
    assert len(search(world, "fig")) == others + 1


def test_secrets_go_once_redaction_is_on(world):
    world.session().prompt("Env?").run("env", f"value {SECRET}")
    world.configure_user(redact=False)
    assert search(world, SECRET)
    world.configure_user(redact=True)
    assert search(world, SECRET) == []
    assert snippets(world, "value") == ["value [REDACTED]"]
    assert SECRET[4:].lower().encode() not in world.stored_bytes().lower()


def test_paused_turns_never_appear(world):
    session = world.session().turn("plum before")
    assert search(world, "plum")
    run(world, "pause")
    session.turn("plum during")
    assert snippets(world, "plum") == ["plum before"]
    run(world, "unpause")
    session.turn("Wait.").turn("plum after")
    assert sorted(snippets(world, "plum")) == ["plum after", "plum before"]


def test_a_back_dated_pause_takes_back_what_was_indexed(home):
    world = World(home, "plain")
    session = world.session(start="2026-01-01T00:00:00Z").prompt("plum early")
    paused_at = session.seconds + 0.5
    session.reply("plum tangerine")
    assert len(search(world, "plum")) == 2
    (world.store / ".capture-paused").touch()
    os.utime(world.store / ".capture-paused", (paused_at, paused_at))
    assert snippets(world, "plum") == ["plum early"]
    assert "tangerin" not in indexed_text(world)


def test_a_session_that_opted_out_is_gone_from_its_forks_too(world):
    parent = world.session().turn("persimmon")
    os.utime(parent.path, (1, 1))
    fork_of(world, parent).turn("cherry")
    assert search(world, "persimmon")
    Exclusions(world.project.store).add_session(parent.session)
    assert search(world, "persimmon") == []
    assert search(world, "cherry")


def test_forgotten_turns_stay_gone(world):
    log(world.session().turn("Keep this.").turn("My diagnosis is private."))
    (hit,) = search(world, "diagnosis")
    assert run(world, "forget", "--ref", hit["message_ref"], "--yes")[0] == 0
    assert search(world, "diagnosis") == []
    assert run(world, "get", hit["ref"])[0] == 1
    assert search(world, "keep")


def test_exclusions_that_touch_nothing_indexed_cause_no_rebuild(home, monkeypatch):
    world = World(home, "plain")
    world.session(start="2026-01-01T00:00:00Z").turn("olive")
    assert search(world, "olive")
    monkeypatch.delattr(harness.reader("claude"), "read")
    exclusions = Exclusions(world.project.store)
    exclusions.add_turns(["zzzzzzzz"])
    exclusions.add_session("another")
    assert search(world, "olive")
    assert index_file(world).exists()
