"""The plugin in the real Claude Code, installed from its marketplace."""

import re
import shutil
import sys

import pytest

from e2e.conftest import require
from e2e.rig import call, say
from e2e.rig.sandbox import wait_until

RULE = "Never touch the billing tables."


@pytest.fixture
def installed(claude, plugin):
    claude.install(plugin)
    return claude


def log(project):
    path = project / ".recall/history.md"
    return path.read_text(encoding="utf-8") if path.exists() else ""


def injected(request):
    """What stands inside Recall's fences, and so did not come from the conversation itself."""
    return "\n".join(m[1] for m in re.findall(r"<(recall-data-\w+)>(.*?)</\1>", request.text, re.S))


def work(claude, project, window, subject):
    claude.model.script(
        call("Write", file_path=str(project / f"{subject}.py"), content="print('hi')\n"),
        call("Bash", command="python3 -m unittest test_dates"),
        say(f"The {subject} importer is written, but test_dates does not run yet."),
    )
    return window.send(f"Write the {subject} importer for the feed.")


def test_the_manifests_are_valid(claude, plugin):
    for target in (plugin, plugin / ".claude-plugin/plugin.json"):
        assert claude.cli("plugin", "validate", "--strict", target).returncode == 0


def test_the_next_session_gets_the_digest(installed, project, sandbox):
    with installed.open(allow=["Write", "Bash"]) as window:
        work(installed, project, window, "wombat")
    assert log(project).count("does not run yet") == 1
    assert sandbox.git("status", "--porcelain") == "?? wombat.py\n"

    installed.run("Where were we?")
    digest = injected(installed.model.turns[-1])
    for fact in ("Write the wombat importer", "wombat.py", "Still failing", "unittest test_dates"):
        assert fact in digest
    assert "keep logging" not in installed.model.turns[-1].text
    assert "Still failing" not in log(project)


def test_transcripts_in_a_folder_of_any_name_are_imported(claude, plugin, project, sandbox):
    sandbox.env["CLAUDE_CONFIG_DIR"] = str(sandbox.home / "claude")
    sandbox.env["CLAUDE_CODE_PROJECT_DIR_NAME"] = "work"
    claude.run("Write the wombat importer.")
    claude.run("Another project's matter.", cwd=sandbox.bin)
    assert list(sandbox.home.glob("claude/projects/work/*.jsonl"))
    del sandbox.env["CLAUDE_CODE_PROJECT_DIR_NAME"]
    sandbox.run("python3", plugin / "scripts/recall.py", "import")
    assert ("wombat" in log(project), "Another" in log(project)) == (True, False)


def test_the_oldest_version_logs_remembers_searches_and_recovers(oldest_claude, plugin, project):
    claude = oldest_claude
    claude.install(plugin)
    with claude.open(allow=["Write", "Bash"]) as window:
        window.send(RULE)
        work(claude, project, window, "wombat")
    assert log(project).count("does not run yet") == 1
    with claude.open() as window:
        claude.model.script(call("mcp__plugin_recall_recall__recall", query="ModuleNotFoundError"))
        window.send("Where were we?")
        assert all(text in injected(claude.model.turns[-2]) for text in (RULE, "wombat"))
        assert "No module named" in claude.model.turns[-1].last_user_text
        asked = len(claude.model.turns)
        window.send("/recall:note Deploys go through staging.")
        assert len(claude.model.turns) == asked
        window.send("/compact")
        window.send("Go on.")
    assert all(text in injected(claude.model.turns[-1]) for text in (RULE, "through staging"))


def test_in_the_terminal_commands_and_compaction_are_quiet(installed, project):
    require(shutil.which("tmux"), "needs tmux")
    terminal, model = installed.terminal(), installed.model
    terminal.wait_for("/recall:pause")
    model.script(say("It is built."), say("It is tidy."))
    terminal.type(f"Build the importer in src/**/*.ts. {RULE}")
    terminal.wait_for("It is built.")
    terminal.type("/recall:show")
    assert "- Build the importer in src/**/*.ts." in terminal.wait_for("## Goal")
    terminal.type("/recall:forget --match quokka")
    terminal.wait_for("Nothing matches")
    terminal.type("Tidy up.")
    assert "blocked" not in terminal.wait_for("It is tidy.")
    assert not any(text in model.turns[-1].text for text in ("## Goal", "quokka"))
    terminal.type("/compact")
    screen = terminal.wait_for("restored your")
    assert not any(text in screen for text in ("capture.py", "recall-data")), screen
    assert RULE in injected(*model.compactions)
    assert (len(model.turns), "recall:" in log(project)) == (2, False)


def test_stop_logs_while_the_session_is_open_and_a_kill_is_caught_up(claude, plugin, project):
    window = claude.open(f"--plugin-dir={plugin}")
    window.send("The first request.")
    wait_until(lambda: "The first request." in log(project))
    claude.model.script(say("Never sent.", delay=20))
    window.submit("The request that is cut off.")
    transcripts = project.parent / ".claude/projects"
    wait_until(
        lambda: any(b'off."},"uuid' in p.read_bytes() for p in transcripts.glob("*/*.jsonl"))
    )
    window.kill()
    assert "cut off" not in log(project)
    claude.run("Hello.", f"--plugin-dir={plugin}")
    assert "The request that is cut off." in log(project)


def test_slash_commands_cost_no_model_request(installed, project):
    with installed.open() as window:
        window.send("Write the wombat importer for the feed.")
        requests = len(installed.model.turns)
        for line, expected in (
            ("/recall:note don't run $(touch ran)", "Pinned"),
            ("/recall:save", "summarizer path"),
            ("/recall:show", "touch ran"),
            ("/recall:log", "wombat"),
            ("/recall:doctor", "interpreter"),
            ("/recall:pause", "Paused"),
        ):
            assert expected in str(window.send(line).events)
        assert len(installed.model.turns) == requests
        window.send("A private matter.")
        window.send("/recall:unpause")
        window.send("A public matter.")
    assert ("private matter" in log(project), "public matter" in log(project)) == (False, True)
    assert not (project / "ran").exists()


def test_a_command_works_where_its_hook_is_absent(claude, plugin, project):
    hooks = plugin / "hooks/hooks.json"
    hooks.write_text(hooks.read_text().replace("^recall:", "^absent:"))

    def run_the_command(request):
        return call("Bash", command=re.search(r'python3 ".*" save', request.last_user_text)[0])

    with claude.open(f"--plugin-dir={plugin}", allow=["Bash"]) as window:
        window.send("Write the wombat importer for the feed.")
        claude.model.script(run_the_command, say("Saved."))
        window.send("/recall:save")
    assert "wombat" in (project / ".recall/context.md").read_text(encoding="utf-8")
    assert "Saved." not in log(project)


def test_a_no_to_logging_needs_no_permission_and_keeps_nothing(installed, project, sandbox):
    installed.run("Write the wombat importer for the feed.")
    sandbox.env["CLAUDE_CODE_ENTRYPOINT"] = "claude-desktop"  # A person is there to be asked.

    def opt_out(request):
        return call("Bash", command=re.search(r"pre-approved:\n(.*)", request.text)[1])

    with installed.open() as window:
        window.send("A private matter.")
        wait_until(lambda: "private matter" in log(project))
        installed.model.script(opt_out, say("Not logging."))
        window.send("No, do not keep logging.")
        window.send("Another private matter.")
    assert "wombat" in log(project)
    assert "private" not in log(project)
    assert "logging" not in log(project)


def test_a_rule_and_the_request_survive_five_compactions(installed, project):
    with installed.open(allow=["Write", "Bash"]) as window:
        window.send(f"We are building a feed reader. {RULE}")
        for subject in ("wombat", "quokka", "numbat", "bilby", "dingo"):
            work(installed, project, window, subject)
            installed.model.summary = f"The {subject} fixtures live on a staging volume."
            window.send("/compact")
            assert RULE in injected(installed.model.compactions[-1])
            window.send("Go on.")
            restored = injected(installed.model.turns[-1])
            assert RULE in restored
            assert f"Write the {subject} importer for the feed." in restored
    assert len(installed.model.compactions) == 5
    assert "fixtures live on a staging volume" in restored.partition("Recovery Notes")[2]


def test_an_automatic_compaction_in_mid_turn(installed, project):
    request = "Rename the flag, then update the docs page, and finally add a changelog entry."
    with installed.open(allow=["Bash"]) as window:
        window.send(f"We are building a feed reader. {RULE}")
        window.send("Look around first.")
        installed.model.script(
            call("Bash", command="echo renamed", fills_context=True), say("Done.")
        )
        window.send(request)
    assert len(installed.model.compactions) == 1
    restored = injected(installed.model.turns[-1])
    assert RULE in restored
    assert request in restored
    assert log(project).count(request) == 1


def test_two_windows_clear_at_once(installed, project):
    tools = ["Write", "Bash"]
    with installed.open(allow=tools) as first, installed.open(allow=tools) as second:
        first.send(RULE)
        work(installed, project, first, "wombat")
        work(installed, project, second, "quokka")
        for window in (first, second):
            window.submit("/clear")
        for window, own, other in ((first, "wombat", "quokka"), (second, "quokka", "wombat")):
            window.wait()
            window.send("Hello again.")
            handed_over = injected(installed.model.turns[-1])
            assert f"Write the {own} importer" in handed_over
            assert RULE in handed_over
            assert f"{other} importer" not in handed_over
            assert "on purpose" in installed.model.turns[-1].text


def test_python_alone_is_enough_for_the_hooks(installed, project, sandbox):
    (sandbox.bin / "python3").unlink()
    (sandbox.bin / "python3").symlink_to("/bin/false")
    (sandbox.bin / "python").symlink_to(sys.executable)
    installed.run("Write the wombat importer for the feed.")
    assert "wombat" in log(project)
