"""The search tools in the real Claude Code, with no permission given for them."""

import re

from e2e.rig import call, say

RECALL = "mcp__plugin_recall_recall__recall"
TRACE = "\n".join(f"  frame {number}: checksum {number * 7919:x}" for number in range(1, 60))
OUTPUT = f"fatal: ledger mismatch\n{TRACE}"


def get_first_hit(request):
    return call(f"{RECALL}_get", ref=re.search(r"\[(\w{8}\.\w{5})\] tool output", request.text)[1])


def test_a_commands_exact_output_comes_back_after_compaction(claude, plugin, project):
    (project / "build.log").write_text(OUTPUT)
    with claude.open("--plugin-dir", str(plugin), allow=["Bash(cat *)"]) as window:
        claude.model.script(call("Bash", command="cat build.log"), say("It failed."))
        window.send("Why did the build fail?")
        window.send("Carry on.")
        window.send("/compact")
        asked = len(claude.model.turns)
        claude.model.script(call(RECALL, query="ledger mismatch"), get_first_hit, say("Here."))
        window.send("What exactly was that error?")
    assert claude.model.compactions
    assert TRACE not in claude.model.turns[asked].text
    assert OUTPUT in claude.model.turns[-1].text


def test_the_session_scope_follows_clear(claude, plugin):
    with claude.open("--plugin-dir", str(plugin)) as window:
        window.send("Plant a walnut tree.")
        window.send("/clear")
        window.send("Bake a walnut cake.")
        claude.model.script(call(RECALL, query="walnut", scope="session"), say("Done."))
        window.send("Look it up.")
    result = claude.model.turns[-1].text.rpartition("<recall-data-")[2]
    assert "walnut cake" in result
    assert "walnut tree" not in result
