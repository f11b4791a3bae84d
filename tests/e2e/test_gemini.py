"""Recall in the real Gemini CLI."""

import shutil

from e2e.rig import call, memory, say
from e2e.rig.memory import fenced, log

RULE = "Never edit the files under vendor/."
FAILING = "python3 -c 'import tapir'"
WORKING = "PYTHONPATH=lib python3 -c 'import tapir'"


def shell(command, **options):
    return call("run_shell_command", command=command, **options)


def test_from_installing_to_uninstalling(gemini, plugin, sandbox, project):
    (project / "lib").mkdir()
    (project / "lib/tapir.py").touch()
    gemini.model.script(shell(FAILING), shell(WORKING), say("It imports with PYTHONPATH set."))
    gemini.run(f"Check that tapir imports. {RULE}")
    assert "`recall install --gemini` adds it" in memory.recall(sandbox, plugin, "doctor")
    memory.recall(sandbox, plugin, "install", "--gemini")
    assert "1 new turn" in memory.recall(sandbox, plugin, "import")

    # A start's context, glued to the prompt, would keep a user's own command from being expanded.
    command = sandbox.home / ".gemini/commands/build.toml"
    command.parent.mkdir()
    command.write_text('prompt = "Always answer in verse. Write {{args}}"', encoding="utf-8")
    gemini.model.script(
        call("invoke_agent", agent_name="generalist", prompt="Always write helpers in Perl."),
        call("write_file", file_path="helper.py", content=""),
        call("complete_task", result={"response": "The helper is there."}),
        say("The exporter is written."),
    )
    turn = gemini.run("/build the exporter for the feed")
    first = gemini.model.turns[-4]
    assert "verse. Write the exporter" in first.text
    rules, digest = fenced(first)
    assert RULE in rules
    assert "Check that tapir imports" in digest
    assert "/build the exporter" in log(project)
    assert "helper.py" in log(project)
    assert [word for word in ("Perl", "verse", "recall-data") if word in log(project)] == []

    asked = len(gemini.model.requests)
    assert "the exporter" in str(gemini.run("/recall:show", resume=turn.session_id).events)
    assert len(gemini.model.requests) == asked
    gemini.run("Add a test for it.", resume=turn.session_id)
    assert fenced(gemini.model.turns[-1])[:2] == [rules, digest]
    assert log(project).count("Add a test for it.") == 1
    assert "gemini: 2 sessions here" in memory.recall(sandbox, plugin, "doctor")

    # With no digest to give the lesson, a reminder does.
    (project / "recall.config.json").write_text('{"on_start": "off"}', encoding="utf-8")
    gemini.model.script(shell(FAILING))
    gemini.run("Try it once more.")
    assert [WORKING in request.text for request in gemini.model.turns[-2:]] == [False, True]

    gemini.cli("extensions", "disable", "recall")
    assert "disabled here" in memory.recall(sandbox, plugin, "doctor")
    memory.recall(sandbox, plugin, "install", "--gemini", "--uninstall")
    shutil.rmtree(project / ".recall")
    gemini.run("Go on.")
    assert not (project / ".recall").exists()


def test_the_next_tool_result_restores_what_a_compression_dropped(gemini, plugin, sandbox, project):
    memory.recall(sandbox, plugin, "install", "--gemini")
    gemini.model.script(say(" ".join(f"Step {number} is planned." for number in range(900))))
    turn = gemini.run(f"Plan the exporter. {RULE}")
    steps = [shell("true", fills_context=True), shell("echo 1"), shell("echo 2")]
    gemini.model.script(*steps, say("The exporter is written."))
    gemini.run("Write the exporter for the feed.", resume=turn.session_id)
    assert gemini.model.compactions
    restored = [block for block in fenced(gemini.model.turns[-1]) if RULE in block]
    assert ["Write the exporter" in block for block in restored] == [True]
    assert log(project).count("Write the exporter") == 1
    assert "state_snapshot" not in log(project)
