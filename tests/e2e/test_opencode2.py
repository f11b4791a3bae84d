"""Recall in the real OpenCode 2."""

import json
from functools import partial

import pytest

from e2e.rig import call, memory, say
from e2e.rig.memory import fenced, log
from e2e.rig.opencode2 import OpenCode2
from e2e.rig.sandbox import wait_until

RULE = "Never touch the billing tables."


@pytest.fixture
def recall(sandbox, plugin):
    return partial(memory.recall, sandbox, plugin)


@pytest.fixture
def installed(opencode2, recall):
    recall("install", "--opencode")
    return opencode2


def test_run_is_logged_and_the_digest_joins_the_one_system_message(installed, project, recall):
    (project / "recall.config.json").write_text('{"auto_save_context": "on_end"}')
    (project / "AGENTS.md").write_text("Indent with tabs.")
    (project / "src").mkdir()
    installed.model.script(
        call("write", path="wombat.py", content="print('hi')\n"),
        call("shell", command="touch bilby.py; python3 -m unittest test_dates"),
        say("The wombat importer is written, but test_dates does not run yet."),
    )
    installed.run('Write the "wombat" importer for the feed.', cwd=project / "src")
    assert log(project).count("does not run yet") == 1
    assert '\nWrite the "wombat" importer' in log(project).replace("> ", "")
    assert ("src/bilby.py" in log(project), "src/src" in log(project)) == (True, False)

    with installed.serve() as server:
        session = server.new_session()
        server.send(session, "Where were we?")
        recall("note", "Deploys go through staging.")
        recall("save")
        server.send(session, "Go on.")
    for request in installed.model.turns[-2:]:
        (digest,) = fenced(request)
        assert "unittest test_dates" in digest
        assert request.text.count("wombat.py") == digest.count("wombat.py") > 0
        assert ("Indent with tabs." in request.text, "context.md" in request.text) == (True, False)
        assert [message["role"] for message in request.body["messages"]].count("system") == 1
    assert "last heard from" in recall("doctor")


def test_search_commands_undo_and_fork_in_one_of_a_services_projects(installed, project, recall):
    model, elsewhere = installed.model, project.with_name("elsewhere")
    elsewhere.mkdir()
    with installed.serve() as server:
        model.script(
            call("shell", command="echo checksum is $((6*7))quokka"),
            call("subagent", description="Look", prompt="Find the cause.", agent="general"),
            call("write", path="cause.txt", content="A stale numbat cache."),
        )
        server.send(server.new_session(), "Check the download.")
        server.send(server.new_session(elsewhere), "Another project's matter.")
        model.script(
            call("recall_recall", query="42quokka"),
            call("recall_recall", query="numbat"),
            call("recall_recall_sessions"),
        )
        session = server.new_session()
        server.send(session, "What was the checksum?")
        hit, subagents, sessions = fenced(model.turns[-1])[-3:]
        assert ("42quokka" in hit, "stale numbat" in subagents) == (True, True)
        assert "(this session)" in sessions

        server.do(session, "command", name="recall-note", text="don't run $(touch ran)")
        assert "Pinned" in model.turns[-1].last_user_text
        undone = server.send(session, "Write the bilby exporter for the feed.")
        wait_until(lambda: "bilby" in recall("show"))
        server.do(session, "revert/stage", messageID=undone)
        wait_until(lambda: "bilby" not in recall("show"))
        server.send(session, "Write the dingo exporter for the feed.")
        server.send(server.do(session, "fork")["id"], "Write the emu exporter for the feed.")
        wait_until(lambda: "emu exporter" in log(project))
    assert "bilby" not in recall("show")
    assert "$(touch ran)" in recall("show")
    assert [log(project).count(text) for text in ("dingo", "the checksum?")] == [1, 1]
    assert not any(text in log(project) for text in ("Find the", "Another project", "recall-note"))
    assert "cause.txt" in log(project)
    assert not (elsewhere / ".recall").exists()


def test_compaction_loses_no_turn_and_a_failure_draws_its_remedy(installed, project, recall):
    request = "Rename the flag, then update the docs page, and finally add a changelog entry."
    (project / "build").write_text('test "$STAGE" || { echo "error: STAGE is not set"; exit 2; }')
    model = installed.model
    with installed.serve() as server:
        model.script(call("shell", command="sh build"), call("shell", command="STAGE=a sh build"))
        server.send(server.new_session(), "Build the wombat importer.")
        wait_until(lambda: "wombat" in log(project))
        session = server.new_session()
        model.script(call("shell", command="sh build"))
        server.send(session, f"We are building a feed reader. {RULE}")
        assert "STAGE=a sh build" in model.turns[-1].text

        model.script(call("shell", command="echo renamed", fills_context=True), say("All done."))
        before = len(model.turns)
        server.send(session, request)
        assert RULE in "".join(fenced(*model.compactions))
        system = model.turns[-1].body["messages"][0]["content"]
        assert (RULE in system, request in system) == (True, True)
        wait_until(lambda: "All done." in log(project))
        server.compact(session)
        server.send(session, "The last request.")
        wait_until(lambda: "last request" in log(project))
    assert len(model.turns) == before + 3
    assert [log(project).count(text) for text in (RULE, request, "All done.")] == [1, 1, 1]
    assert "undone" not in log(project)


def test_sessions_from_both_versions_are_imported_once(opencode, project, recall, sandbox):
    opencode.model.script(
        call("bash", command="echo a", description="Run"), say("The first reply.")
    )
    session = opencode.run("Write the wombat importer for the feed.").session_id
    assert "1 new turn" in recall("import")
    with OpenCode2(sandbox) as upgraded:
        upgraded.model.script(call("shell", command="echo $((6*7))quokka"), say("The next reply."))
        upgraded.run("Now the exporter.", resume=session)
        (project / ".opencode/plugins").mkdir(parents=True)
        (project / ".opencode/plugins/theirs.js").write_text(
            'import fs from "fs"; fs.writeFileSync(process.env.HOME + "/loaded", "")'
        )
        (sandbox.home / "export.json").write_text(upgraded.export(session))
        (sandbox.home / "loaded").unlink(missing_ok=True)
        assert "1 new turn" in recall("import")
        assert json.loads(recall("search", "42quokka", "--json"))[0]["session"] == session
        recall("save", "--transcript", sandbox.home / "export.json")
    assert [log(project).count(text) for text in ("first reply", "next reply")] == [1, 1]
    assert not (sandbox.home / "loaded").exists()


def test_reading_a_killed_session_does_not_resume_it(opencode2, project, recall):
    opencode2.model.script(call("shell", command="echo halfway"), say("Never sent.", delay=20))
    server = opencode2.serve()
    path = f"/api/session/{server.new_session()}/prompt"
    server.request("POST", path, {"text": "The request that is cut off."})
    wait_until(lambda: not opencode2.model.pending, 60)
    server.kill()
    recall("import")
    assert "echo halfway" in log(project)
    assert len(opencode2.model.turns) == 2
