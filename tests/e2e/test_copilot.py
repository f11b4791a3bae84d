"""Recall in the real Copilot CLI."""

import shutil

from e2e.rig import call, memory, say
from e2e.rig.memory import fenced, log

RULE = "Never edit the files under vendor/."
FAILING = "python3 -c 'import tapir'"
WORKING = "PYTHONPATH=lib python3 -c 'import tapir'"
WAIT_FOR_COMPACTION = (
    "for i in 1 2 3; do "
    "grep -qs 'compaction_[c]omplete' ~/.copilot/session-state/*/events.jsonl || sleep 1; done"
)


def bash(command, **options):
    return call("bash", command=command, description="Run it", **options)


def test_from_installing_to_uninstalling(copilot, plugin, sandbox, project):
    (project / "lib").mkdir()
    (project / "lib/tapir.py").touch()
    copilot.model.script(bash(FAILING), bash(WORKING), say("It imports with PYTHONPATH set."))
    copilot.run(f"Check that tapir imports. {RULE}")
    assert "`recall install --copilot` adds it" in memory.recall(sandbox, plugin, "doctor")
    for _ in range(2):  # Again is how it is updated.
        memory.recall(sandbox, plugin, "install", "--copilot")
    assert "1 new turn" in memory.recall(sandbox, plugin, "import")

    helper = {"name": "helper", "description": "Help", "agent_type": "general-purpose"}
    copilot.model.script(
        call("task", prompt="Always write helpers in Perl.", mode="sync", **helper),
        call("create", path=str(project / "helper.py"), file_text=""),
        say("The helper is there."),
        say("The exporter is written."),
    )
    turn = copilot.run("Write the exporter for the feed.")
    first, subagents = copilot.model.turns[-4:-2]
    rules, digest = fenced(first)
    assert RULE in rules
    assert "Check that tapir imports" in digest
    assert [RULE in block for block in fenced(subagents)] == [True]
    assert "helper.py" in log(project)
    assert "Perl" not in log(project)
    assert "recall-data" not in log(project)

    asked = len(copilot.model.requests)
    assert "Write the exporter" in copilot.run("$recall:show", resume=turn.session_id).text
    assert len(copilot.model.requests) == asked
    copilot.run("Add a test for it.", resume=turn.session_id)
    assert [RULE in block for block in fenced(copilot.model.turns[-1])].count(True) == 1
    assert "by=person" not in log(project)
    assert "$recall:" not in log(project)
    assert "copilot: 2 sessions here" in memory.recall(sandbox, plugin, "doctor")

    # With no digest to give the lesson, a reminder does.
    (project / "recall.config.json").write_text('{"on_start": "off"}', encoding="utf-8")
    copilot.model.script(bash(FAILING))
    copilot.run("Try it once more.")
    assert [WORKING in request.text for request in copilot.model.turns[-2:]] == [False, True]

    memory.recall(sandbox, plugin, "install", "--copilot", "--uninstall")
    shutil.rmtree(project / ".recall")
    copilot.run("Go on.")
    assert not (project / ".recall").exists()


def test_the_next_tool_result_restores_what_a_compaction_dropped(copilot, plugin, sandbox, project):
    memory.recall(sandbox, plugin, "install", "--copilot")
    # Copilot compacts in the background, applies that between calls, and writes it down later.
    waits = [bash(WAIT_FOR_COMPACTION)] * 4
    steps = [bash("true"), bash("true", fills_context=True), *waits]
    copilot.model.script(*steps, say("The exporter is written."))
    copilot.run(f"Write the exporter for the feed. {RULE}")
    assert len(copilot.model.compactions) == 1
    restored = [block for block in fenced(copilot.model.turns[-1]) if RULE in block]
    assert ["Write the exporter" in block for block in restored] == [True]
    assert log(project).count("Write the exporter") == 1
