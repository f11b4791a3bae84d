import pytest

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
