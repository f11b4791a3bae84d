import pytest

from recall_memory.base import installation

TOOL = "mcp__plugin_recall_recall__recall"


def decide(world, session, tool, **arguments):
    answer = world.hook("PreToolUse", session, tool_name=tool, tool_input=arguments)
    return answer.get("hookSpecificOutput", {})


@pytest.mark.parametrize("suffix", ["", "_get", "_context", "_messages", "_sessions"])
def test_own_project_needs_no_prompt_and_learns_the_session(world, suffix):
    session = world.session().prompt("Hello.")
    output = decide(world, session, TOOL + suffix, query="x", current_session="made up")
    assert output["permissionDecision"] == "allow"
    assert output["updatedInput"] == {"query": "x", "current_session": session.session}


@pytest.mark.parametrize(("default", "asked"), [("project", "global"), ("global", None)])
def test_the_global_scope_is_left_to_the_users_permissions(world, default, asked):
    world.configure_user(allow_global_search=True, search_scope=default)
    output = decide(world, world.session().prompt("Hello."), TOOL, query="x", scope=asked)
    assert "updatedInput" in output
    assert "permissionDecision" not in output


@pytest.mark.parametrize("tool", ["mcp__other__recall", f"{TOOL}_delete", f"x{TOOL}"])
def test_no_other_tool_is_allowed(world, tool):
    assert decide(world, world.session().prompt("Hello."), tool) == {}


@pytest.mark.parametrize("tool", ["Bash", "PowerShell"])
def test_opting_out_needs_no_prompt_in_either_shell(world, tool):
    session = world.session().prompt("Hello.")
    arguments = ("pause", "--session", session.session, "--cwd", str(world.root))
    command = installation.command_line(*arguments)
    assert decide(world, session, tool, command=command)["permissionDecision"] == "allow"
    assert decide(world, session, tool, command=f"{command}; rm x") == {}
