"""Recall in the real OpenCode."""

import json
import re
import signal
from functools import partial

import pytest

from e2e.rig import call, memory, say
from e2e.rig.memory import fenced, log
from e2e.rig.process import Process
from e2e.rig.sandbox import wait_until

RULE = "Never touch the billing tables."


@pytest.fixture
def recall(sandbox, plugin):
    return partial(memory.recall, sandbox, plugin)


@pytest.fixture
def installed(opencode, sandbox, plugin, project):
    sandbox.run("python3", plugin / "scripts/install.py", "--opencode", "--project", project)
    return opencode


def bash(command, **options):
    return call("bash", command=command, description="Run it", **options)


def test_run_is_logged_and_the_next_session_gets_the_digest_once(installed, project, recall):
    (project / "recall.config.json").write_text('{"auto_save_context": "on_end"}')
    installed.model.script(
        call("write", filePath=str(project / "wombat.py"), content="print('hi')\n"),
        bash("python3 -m unittest test_dates"),
        say("The wombat importer is written, but test_dates does not run yet."),
    )
    first = installed.run('Write the "wombat" importer for the feed.')
    assert not any(map(fenced, installed.model.requests))
    assert log(project).count("does not run yet") == 1
    assert '\nWrite the "wombat" importer' in log(project).replace("> ", "")
    assert "wombat" in (project / ".recall/context.md").read_text(encoding="utf-8")

    for resume in (None, first.session_id):
        installed.run("Where were we?", resume=resume)
        request = installed.model.turns[-1]
        (digest,) = fenced(request)
        for fact in ("wombat.py", "Still failing", "unittest test_dates"):
            assert fact in digest
        assert request.text.count("Still failing") == 1
        assert [message["role"] for message in request.body["messages"]].count("system") == 1
        assert "keep logging" not in request.text
        assert resume or "Where were we?" not in digest
    assert not any(fenced(r) for r in installed.model.requests if not r.tool_names)
    assert "Still failing" not in log(project)
    assert "last heard from" in recall("doctor")


@pytest.mark.parametrize("settings", [{}, {"capture_history": False}])
def test_the_five_tools_find_tool_output_and_a_subagents_work(installed, project, settings):
    (project / "recall.config.json").write_text(json.dumps(settings))
    model = installed.model
    with installed.serve() as server:
        model.script(
            bash("echo checksum is $((6*7))quokka"),
            call("task", description="Look", prompt="Find the cause.", subagent_type="general"),
            call("write", filePath=str(project / "cause.txt"), content="A stale numbat cache."),
            say("Found."),
            say("Done."),
        )
        earlier = server.new_session()
        server.send(earlier, "Check the download.")

        def with_ref(tool):
            return lambda request: call(tool, ref=re.findall(r"\[(\w{8}\.\w+)\]", request.text)[0])

        model.script(
            call("recall_recall", query="42quokka"),
            with_ref("recall_recall_get"),
            with_ref("recall_recall_context"),
            call("recall_recall_messages", session=earlier),
            call("recall_recall_sessions"),
            call("recall_recall", query="numbat"),
        )
        current = server.new_session()
        server.send(current, "What was the checksum?")
    hit, whole, around, messages, sessions, subagents = fenced(model.turns[-1])[-6:]
    assert all("42quokka" in text for text in (hit, whole, around))
    assert "Check the download." in messages
    assert f"{current} (this session)" in sessions
    assert sessions.count("ses_") == 2
    assert "stale numbat" in subagents
    assert "Find the cause" not in log(project)
    assert (project / ".recall").exists() == (not settings)


def test_compaction_in_mid_turn_restores_the_request_and_the_digest(installed, project):
    request = "Rename the flag, then update the docs page, and finally add a changelog entry."
    model = installed.model
    model.summary = "The fixtures live on a staging volume."
    with installed.serve() as server:
        server.send(server.new_session(), "Write the wombat importer for the feed.")
        wait_until(lambda: "wombat" in log(project))
        session = server.new_session()
        server.send(session, f"We are building a feed reader. {RULE}")
        assert "keep logging" in model.turns[-1].text
        model.script(bash("echo renamed", fills_context=True), say("All three are done."))
        server.send(session, request)
        (compaction,) = model.compactions
        assert RULE in "".join(fenced(compaction))
        restored = "".join(fenced(model.turns[-1]))
        assert (RULE in restored, request in restored, restored.count("wombat")) == (True, True, 1)

        wait_until(lambda: "All three are done." in log(project))
        server.send(session, "Now the next thing.")
        server.send(session, "And the one after it.")
        assert "request in progress" not in model.turns[-1].text
        assert RULE in "".join(fenced(model.turns[-1]))
        server.compact(session)
        server.send(session, "Go on.")
        assert "staging volume" in "".join(fenced(model.turns[-1]))
    assert log(project).count(request) == 1
    assert "staging volume" not in log(project)


def test_undo_redo_and_fork(installed, project, recall):
    with installed.serve() as server:
        session = server.new_session()
        server.send(session, "Write the wombat importer for the feed.")
        undone = server.send(session, "Write the quokka exporter for the feed.")["info"]["parentID"]
        wait_until(lambda: "quokka" in recall("show"))
        server.request("POST", f"/session/{session}/revert", {"messageID": undone})
        wait_until(lambda: "quokka" not in recall("show"))
        server.request("POST", f"/session/{session}/unrevert", {})
        wait_until(lambda: "quokka" in recall("show"))
        server.request("POST", f"/session/{session}/revert", {"messageID": undone})
        server.send(session, "Write the numbat exporter for the feed.")
        fork = server.request("POST", f"/session/{session}/fork", {})["id"]
        server.send(fork, "Write the bilby exporter for the feed.")
        wait_until(lambda: "bilby" in log(project))
    assert "quokka" not in recall("show")
    assert [log(project).count(word) for word in ("wombat", "quokka", "numbat")] == [1, 1, 1]


def test_a_no_to_logging_keeps_nothing(installed, project, recall):
    def opt_out(request):
        return bash(re.search(r"pre-approved:\n(.*)", request.text)[1])

    with installed.serve() as server:
        server.send(server.new_session(), "Write the wombat importer for the feed.")
        session = server.new_session()
        server.send(session, "A private matter.")
        wait_until(lambda: "private matter" in log(project))
        installed.model.script(opt_out, say("Not logging."))
        server.send(session, "No, do not keep logging.")
        server.send(session, "Another private matter.")
        server.send(server.new_session(), "A public matter.")
        wait_until(lambda: "public matter" in log(project))
    assert ("wombat" in log(project), "private" in log(project)) == (True, False)
    assert json.loads(recall("search", "private", "--json")) == []


def test_subfolders_and_worktrees_share_the_projects_memory(installed, project, sandbox, recall):
    sandbox.git("add", "--all")
    sandbox.git("commit", "--message=Add Recall")
    sandbox.git("worktree", "add", "-b", "topic", sandbox.home / "topic")
    (project / "src").mkdir()
    for number, folder in enumerate((project / "src", sandbox.home / "topic", project)):
        installed.model.script(bash(f"echo $(({number}+1))quokkas"))
        installed.run("Count them.", cwd=folder)
    assert "branch=topic" in log(project)
    for _ in range(2):
        for word in ("1quokkas", "2quokkas", "3quokkas"):
            assert word in recall("search", word, "--role", "tool")
        assert "0 new turns from 3 sessions" in recall("import")


def test_a_turn_is_logged_though_opencode_is_killed_as_it_ends(installed, project, plugin, sandbox):
    main = plugin / "scripts/recall_memory/__main__.py"
    with installed.serve() as server:
        session = server.new_session()
        server.send(session, "The first request.")
        wait_until(lambda: "first request" in log(project))
        slow = "import pathlib, time; pathlib.Path.home().joinpath('called').open('a').write('.')"
        main.write_text(f"{slow}; time.sleep(1)\n{main.read_text()}")
        server.send(session, "The last request.")
        wait_until(lambda: (sandbox.home / "called").read_text() == "..")
        server.kill()
    wait_until(lambda: "last request" in log(project))


def test_an_interrupted_run_is_caught_up_at_the_next_start(installed, project):
    installed.cli("--version")
    installed.model.script(bash("echo halfway"), say("Never sent.", delay=30))
    running = installed.start(Process, "run", "The request that is cut off.")
    running.process.stdin.close()
    wait_until(lambda: not installed.model.pending, 60)
    running.process.send_signal(signal.SIGINT)
    running.process.wait(30)
    assert "echo halfway" not in log(project)
    installed.run("Hello.")
    assert "echo halfway" in log(project)


def test_commands_run_without_the_models_help_and_are_not_logged(installed, project):
    with installed.serve() as server:
        session = server.new_session()
        server.send(session, "Write the wombat importer for the feed.")
        for name, typed in (("note", "don't run $(touch ran)"), ("save", "")):
            body = {"command": f"recall-{name}", "arguments": typed}
            server.request("POST", f"/session/{session}/command", body)
        assert "summarizer path" in installed.model.turns[-1].last_user_text
        server.send(session, "The last request.")
        wait_until(lambda: "last request" in log(project))
    assert "$(touch ran)" in (project / ".recall/context.md").read_text(encoding="utf-8")
    assert not (project / "ran").exists()
    assert "recall-save" not in log(project)


@pytest.mark.parametrize("fault", ["moved", "crashing"])
def test_a_broken_recall_leaves_the_fallback_and_shows_in_doctor(
    installed, project, recall, plugin, fault
):
    recall("note", "Deploys go through staging.")
    recall("save")
    main = plugin / "scripts/recall_memory/__main__.py"
    main.unlink() if fault == "moved" else main.write_text("raise SystemExit(3)")
    assert installed.run("Hello.").text == "OK."
    assert installed.model.turns[-1].text.count("Deploys go through staging.") == 1
    assert "Reference data" in installed.model.turns[-1].text
    assert re.search(r"problem +opencode", recall("doctor", check=False))


def test_earlier_sessions_are_found_without_loading_a_plugin(opencode, project, recall, sandbox):
    opencode.model.script(bash("echo checksum is $((6*7))quokka"), say("Checked."))
    session = opencode.run("Write the wombat importer for the feed.").session_id
    (sandbox.home / "export.json").write_text(json.dumps(opencode.export(session), indent=2))
    (project / ".opencode/plugins").mkdir(parents=True)
    (project / ".opencode/plugins/theirs.js").write_text(
        'import fs from "fs"; fs.writeFileSync(process.env.HOME + "/loaded", "")'
    )
    assert json.loads(recall("search", "42quokka", "--json"))[0]["session"] == session
    assert "1 new turn" in recall("import")
    for arguments in (("--harness", "opencode"), ("--transcript", sandbox.home / "export.json")):
        recall("save", *arguments)
        assert "wombat" in (project / ".recall/context.md").read_text(encoding="utf-8")
        (project / ".recall/context.md").unlink()
    assert log(project).count("wombat") == 1
    assert not (sandbox.home / "loaded").exists()
    assert [path.name for path in (project / ".opencode").iterdir()] == ["plugins"]


def test_recall_may_lie_in_a_path_with_quotes_and_backslashes(opencode, sandbox, plugin, project):
    moved = plugin.rename(plugin.with_name('it\'s "odd" back\\slash ${x}'))
    memory.recall(sandbox, moved, "install", "--opencode")
    opencode.model.script(bash("echo $((6*7))quokka"), call("recall_recall", query="42quokka"))
    opencode.run("Write the wombat importer for the feed.")
    assert "42quokka" in fenced(opencode.model.turns[-1])[0]
    assert "wombat" in log(project)
