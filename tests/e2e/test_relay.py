"""One piece of work handed from Claude Code through the four other agents, and back."""

from e2e.rig import call, freeform, memory, say
from e2e.rig.memory import fenced, log

DECISION = "We decided to use SQLite instead of Postgres, because the feed reader runs offline."
PATCH = "*** Begin Patch\n*** Add File: numbat.py\n+print('hi')\n*** End Patch\n"


def test_each_harness_resumes_and_searches_the_work_of_the_one_before(
    claude, opencode, codex, copilot, gemini, plugin, sandbox, project
):
    claude.install(plugin)
    memory.recall(sandbox, plugin, "install", "--opencode", "--codex", "--copilot", "--gemini")
    codex.trust_hooks()

    # Each command prints a word that stands in no prompt, reply or command: only search has it.
    claude.model.script(call("Bash", command="echo $((1+1))wombats"), say(DECISION))
    claude.run("Choose a database for the feed reader.", allow=["Bash"])

    opencode.model.script(
        call("recall_recall", query="2wombats"),
        call("write", filePath=str(project / "quokka.py"), content="print('hi')\n"),
        call("bash", command="echo $((1+2))quokkas", description="Count"),
        say("The schema is written."),
    )
    opencode.run("Write the schema for the feed reader.")
    digest, hit = fenced(opencode.model.turns[-1])
    assert "SQLite instead of Postgres" in digest
    assert "2wombats" in hit

    codex.model.script(
        call("recall", namespace="mcp__recall", query="3quokkas"),
        freeform("apply_patch", PATCH),
        call("exec_command", cmd="echo $((2+2))numbats"),
        say("The migration is written."),
    )
    codex.run("Write the migration for the feed reader.")
    digest, hit = fenced(codex.model.turns[-1])
    assert "Write the schema" in digest
    assert "quokka.py" in digest
    assert "3quokkas" in hit

    copilot.model.script(
        call("recall-recall", query="4numbats"),
        call("create", path=str(project / "bilby.py"), file_text="print('hi')\n"),
        call("bash", command="echo $((2+3))bilbies", description="Count"),
        say("The fetcher is written."),
    )
    copilot.run("Write the fetcher for the feed reader.")
    digest, hit = fenced(copilot.model.turns[-1])
    assert "Write the migration" in digest
    assert "numbat.py" in digest
    assert "4numbats" in hit

    gemini.model.script(
        call("mcp_recall_recall", query="5bilbies"),
        call("write_file", file_path="dingo.py", content="print('hi')\n"),
        call("run_shell_command", command="expr 3 + 3 | sed s/$/dingoes/"),
        say("The parser is written."),
    )
    gemini.run("Write the parser for the feed reader.")
    digest, hit = fenced(gemini.model.turns[-1])
    assert "Write the fetcher" in digest
    assert "bilby.py" in digest
    assert "5bilbies" in hit

    claude.model.script(call("mcp__plugin_recall_recall__recall", query="6dingoes"))
    claude.run("Where were we?")
    digest, hit = fenced(claude.model.turns[-1])
    assert "Write the parser" in digest
    assert "dingo.py" in digest
    assert "6dingoes" in hit

    assert log(project).count(DECISION) == 1
    for name in ("claude", "opencode", "codex", "copilot", "gemini"):
        assert f"harness={name}" in log(project)
