"""The plugin in the real Codex."""

import json
import re
from functools import partial

import pytest

from e2e.rig import call, freeform, memory, say
from e2e.rig.memory import fenced, log
from e2e.rig.sandbox import wait_until

RULE = "Never touch the billing tables."
PATCH = "*** Begin Patch\n*** Add File: wombat.py\n+print('hi')\n*** End Patch\n"


@pytest.fixture
def recall(sandbox, plugin):
    return partial(memory.recall, sandbox, plugin)


@pytest.fixture
def installed(codex, recall):
    assert "/hooks" in recall("install", "--codex")
    listing = codex.trust_hooks()
    assert (listing["warnings"], listing["errors"]) == ([], [])
    return codex


def new_thread(server, project, **options):
    return server.rpc("thread/start", {"cwd": str(project), **options})["thread"]["id"]


def send(server, thread, prompt, until="turn/completed"):
    params = {"threadId": thread, "input": [{"type": "text", "text": prompt}]}
    return server.rpc("turn/start", params, until=until)["turn"]["id"]


def search(**arguments):
    return call("recall", namespace="mcp__recall", **arguments)


def test_exec_is_logged_and_the_next_session_gets_the_digest_and_can_search(installed, project):
    installed.model.script(
        freeform("apply_patch", PATCH),
        call("exec_command", cmd="echo checksum is $((6*7))quokka"),
        call("exec_command", cmd="python3 -m unittest test_dates"),
        say("The wombat importer is written, but test_dates does not run yet."),
    )
    installed.run("Write the wombat importer for the feed.")
    assert log(project).count("does not run yet") == 1

    installed.model.script(search(query="42quokka"))
    installed.run("Where were we?")
    digest, hit = fenced(installed.model.turns[-1])
    for fact in ("Write the wombat importer", "wombat.py", "Still failing", "unittest test_dates"):
        assert fact in digest
    assert "checksum is 42quokka" in hit
    assert "keep logging" not in installed.model.turns[-1].text
    assert "Still failing" not in log(project)


def test_install_repeats_tells_of_trust_and_is_undone(codex, recall):
    for _ in range(2):
        recall("install", "--codex")
    assert "not trusted" in recall("doctor", check=False)
    codex.trust_hooks()
    assert re.search(r"ok +codex", recall("doctor"))
    recall("install", "--codex", "--uninstall")
    assert json.loads(codex.cli("plugin", "list", "--json").stdout)["installed"] == []
    assert "Nothing was changed" in recall("install", "--codex", "--uninstall")


def test_a_digest_of_three_byte_characters_arrives_whole(installed, project, recall):
    (project / "recall.config.json").write_text('{"max_context_chars": 8000}')
    recall("note", "始")
    recall("save")
    (project / ".recall/context.md").write_text("始" + "記" * 7000 + "終", encoding="utf-8")
    installed.run("Hello.")
    assert "始" + "記" * 7000 + "終" in installed.model.turns[-1].text


def test_commands_cost_no_model_request(installed, project):
    session = installed.run("Write the wombat importer for the feed.").session_id
    installed.run("$recall:save", resume=session)
    assert "wombat" in (project / ".recall/context.md").read_text(encoding="utf-8")
    with installed.app_server() as server:
        send(server, new_thread(server, project), "$recall:pause", until=None)
        while "$recall:unpause" not in (line := server.read_line()):
            assert "turn/completed" not in line
    assert len(installed.model.turns) == 1
    assert "recall:" not in log(project)


def test_the_save_skill_works_while_the_hooks_are_untrusted(codex, recall, project):
    def follow_the_skill(request):
        folder = re.search(r"<path>(.*)/integrations/.*SKILL.md</path>", request.text)[1]
        command = re.search(r'python3 "PLUGIN.*', request.text)[0]
        return call("exec_command", cmd=command.replace("PLUGIN", folder))

    recall("install", "--codex")
    codex.model.script(say("Written."), follow_the_skill, say("Saved."))
    session = codex.run("Write the wombat importer for the feed.").session_id
    codex.run("$recall:save", resume=session)
    assert "wombat" in (project / ".recall/context.md").read_text(encoding="utf-8")
    assert "source-command" not in codex.model.turns[-1].text


def test_a_no_to_logging_keeps_nothing(installed, project):
    def opt_out(request):
        return call("exec_command", cmd=re.search(r"pre-approved:\n(.*)", request.text)[1])

    installed.run("Write the wombat importer for the feed.")
    with installed.app_server() as server:
        thread = new_thread(server, project)
        send(server, thread, "A private matter.")
        wait_until(lambda: "private matter" in log(project))
        installed.model.script(opt_out, say("Not logging."))
        send(server, thread, "No, do not keep logging.")
        send(server, thread, "Another private matter.")
    assert ("wombat" in log(project), "private" in log(project)) == (True, False)


def test_compaction_after_a_rewind_and_a_fork_sees_the_whole_conversation(
    installed, project, recall
):
    request = "Rename the flag, then update the docs page, and finally add a changelog entry."
    model = installed.model
    model.summary = "The fixtures live on a staging volume."
    with installed.app_server() as server:
        model.script(freeform("apply_patch", PATCH), say("It is written."))
        send(server, new_thread(server, project), "Write the wombat importer for the feed.")
        thread = new_thread(server, project)
        send(server, thread, f"We are building a feed reader. {RULE}")
        for undone in ("quokka", "numbat"):
            turn = send(server, thread, f"Write the {undone} exporter for the feed.")
            server.rpc("thread/revert", {"threadId": thread, "beforeTurnId": turn})
        send(server, thread, request)
        fork = server.rpc("thread/fork", {"threadId": thread})["thread"]["id"]
        model.script(call("exec_command", cmd="echo renamed", fills_context=True), say("Done."))
        send(server, fork, "Go on.")
        assert len(model.compactions) == 1
        restored = "".join(fenced(model.turns[-1]))
        assert (RULE in restored, request in restored, restored.count("wombat importer")) == (
            True,
            True,
            1,
        )
        assert "exporter" not in restored
        assert "staging volume" in restored
        assert "Another language model" not in restored
    assert [log(project).count(text) for text in (RULE, "quokka", "numbat", request)] == [1] * 4
    assert "exporter" not in recall("show")
    assert len(json.loads(recall("search", "quokka", "--json"))) == 1


def test_one_hook_runs_for_a_command_and_changes_nothing(installed, project):
    with installed.app_server() as server:
        installed.model.script(call("exec_command", cmd="echo $((6*7))quokka"))
        send(server, new_thread(server, project), "Count them.", until=None)
        runs = []
        while "turn/completed" not in (line := server.read_line()):
            runs += [json.loads(line)["params"]["run"]] if "hook/completed" in line else []
    found = [(run["eventName"], run["status"], run["entries"]) for run in runs]
    assert [run for run in found if "ToolUse" in run[0]] == [("postToolUse", "completed", [])]
    assert "42quokka" in installed.model.turns[-1].text


def test_an_interrupt_is_logged_at_once(installed, project):
    with installed.app_server() as server:
        thread = new_thread(server, project)
        installed.model.script(call("exec_command", cmd="echo half"), say("Never.", delay=20))
        turn = send(server, thread, "The request that is cut off.", until=None)
        wait_until(lambda: not installed.model.pending)
        server.rpc("turn/interrupt", {"threadId": thread, "turnId": turn}, until="turn/completed")
        wait_until(lambda: "echo half" in log(project))
    assert log(project).count("The request that is cut off.") == 1
    assert "interrupt" in log(project).lower()


def test_a_subagent_is_searched_under_its_parent_and_not_logged(installed, project, recall):
    def by_role(request):
        is_subagent = "Find the cause" in request.last_user_text
        return say("A stale numbat cache.") if is_subagent else say("Started.", delay=3)

    spawn = call("spawn_agent", namespace="multi_agent_v1", message="Find the cause.")
    installed.model.script(spawn, by_role, by_role)
    with installed.app_server() as server:
        thread = new_thread(server, project)
        send(server, thread, "Why is the build slow?")
        wait_until(lambda: "Started." in log(project))
    (hit,) = json.loads(recall("search", "numbat", "--json"))
    assert (hit["session"], hit["role"]) == (thread, "subagent")
    assert "Find the cause" not in log(project)


def test_earlier_sessions_are_found_in_both_formats(codex, project, recall):
    codex.run("Write the wombat importer for the feed.")
    with codex.app_server() as server:
        thread = new_thread(server, project, historyMode="legacy")
        send(server, thread, "Write the quokka exporter for the feed.")
        send(server, thread, "Write the numbat exporter for the feed.")
    recall("save", "--harness", "codex")
    assert ("quokka" in log(project), "wombat" in log(project)) == (True, False)
    assert log(project).count("OK.") == 2
    assert "1 new turn from 2 sessions" in recall("import")
