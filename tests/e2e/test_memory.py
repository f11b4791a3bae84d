"""Corrections, the binding block and a review, in the real Claude Code."""

import json
import re

import pytest

from e2e.rig import call, say
from e2e.rig.memory import recall
from support.memory import binding, reference

NPM, BILLING = "Always use npm for installs.", "Never touch the billing tables."
REVIEW = "mcp__plugin_recall_recall__recall_review"


@pytest.fixture
def installed(claude, plugin):
    claude.install(plugin)
    return claude


def converse(claude, *prompts):
    """Only a person's rules bind, and the harness marks a headless session as a script's."""
    claude.sandbox.env["CLAUDE_CODE_ENTRYPOINT"] = "claude-desktop"
    with claude.open() as window:
        for prompt in prompts:
            window.send(prompt)


def id_of(claude, plugin, text):
    items = json.loads(recall(claude.sandbox, plugin, "memory", "--json"))
    return next(item["id"] for item in items if item["text"] == text)


def next_request(claude):
    claude.run("Where were we?")
    return claude.model.turns[-1].text


def test_a_dropped_rule_is_gone_from_the_next_request(installed, plugin):
    converse(installed, f"{NPM} {BILLING}")
    assert NPM in binding(next_request(installed))
    requests = len(installed.model.turns)
    installed.run(f"/recall:memory drop {id_of(installed, plugin, NPM)}")
    assert len(installed.model.turns) == requests
    request = next_request(installed)
    assert NPM not in request
    assert BILLING in binding(request)


def test_a_kept_rule_binds_in_a_new_session_and_in_a_subagent(installed, plugin):
    rule = "In all my projects, never squash the history."
    converse(installed, rule)
    assert rule not in binding(next_request(installed))
    installed.run(f"/recall:memory keep {id_of(installed, plugin, rule)}")
    task = "Count the wombats."
    installed.model.script(call("Agent", description="Count", prompt=task), say("Four."))
    installed.run("Ask a subagent.", allow=["Agent"])
    parent = next(r for r in installed.model.turns if "Ask a subagent." in r.text)
    child = next(r for r in installed.model.turns if task in r.last_user_text)
    assert "Ask a subagent." not in child.last_user_text
    assert rule in binding(parent.text)
    assert rule in binding(child.text)


def test_a_rule_that_the_agent_adds_in_its_shell_does_not_bind(installed, plugin):
    command = f"python3 '{plugin}/scripts/recall.py' memory add '{NPM}'"
    installed.model.script(call("Bash", command=command), say("I may not."))
    installed.run("Set up the project.", allow=["Bash"])
    assert "Only the user changes memory" in installed.model.turns[-1].text
    assert not binding(next_request(installed))


def test_a_review_goes_from_packet_to_digest(installed):
    installed.model.script(say("The till rounds half to even, as the bank does."))
    converse(installed, "Build the till; the shop's prices are whole cents, mind")
    rule, decision = "Keep prices in whole cents.", "Totals round half to even, like the bank's."

    def propose(request):
        ref = re.search(r"- User: Build the till.* \[(\w+)\]", request.text)[1]
        proposals = [
            {"kind": "rule", "text": rule, "ref": ref, "quote": "prices are whole cents"},
            {"kind": "decision", "text": decision, "ref": ref, "quote": "rounds half to even"},
            {"kind": "rule", "text": "Never run tests.", "ref": ref, "quote": "never run tests"},
        ]
        return call(REVIEW, proposals=proposals)

    installed.model.script(call(REVIEW), propose, say("I may not."))
    installed.run("/recall:review")
    assert "Nothing has changed yet" not in installed.model.turns[-1].text  # Not pre-approved.

    installed.model.script(call(REVIEW), propose, say("Please accept these."))
    installed.run("/recall:review", allow=[REVIEW])
    assert "Proposal 3 was refused" in installed.model.turns[-1].text
    assert rule not in binding(next_request(installed))
    installed.run("/recall:memory accept")
    request = next_request(installed)
    assert rule in binding(request)
    assert decision in reference(request)
    assert "Never run tests." not in request
