"""The MCP tools of release 0.1.0, with the arguments that it lists and those it only accepts."""

import re

from release import story
from release.stored import FIRST_REF
from release.surface import ROLES, SCOPES

CHOICES = {"scope": SCOPES, "role": ROLES}
TYPES = {"limit": "integer", "offset": "integer", "also": "array"}  # The others are strings.
LISTED = {
    "recall": "query also scope role since until file session limit",
    "recall_get": "ref offset",
    "recall_context": "ref limit",
    "recall_messages": "session role offset",
    "recall_sessions": "scope limit",
}
REQUIRED = {"recall": {"query"}, "recall_get": {"ref"}, "recall_context": {"ref"}}

LONG_AGO, FAR_AHEAD = "2001-01-01", "2100-01-01"
THIS_SESSION = {"scope": "session", "current_session": story.IMPORTER}
BOTH = "invoices rates"
IN_INVOICES, IN_RATES = "invoices by year", "whole cents"

# A tool, its arguments, a text that the answer has, and one that the arguments leave out.
CALLS = [
    ("recall", {"query": "invoices", "also": ["cents"]}, IN_RATES, story.RULE),
    ("recall", {"query": BOTH, "role": "user"}, IN_RATES, "once an hour"),
    ("recall", {"query": BOTH, "file": "src/invoices.py"}, IN_INVOICES, IN_RATES),
    ("recall", {"query": BOTH, "session": story.INVOICES}, IN_INVOICES, IN_RATES),
    ("recall", {"query": "cents", "since": FAR_AHEAD}, "", IN_RATES),
    ("recall", {"query": "cents", "until": LONG_AGO}, "", IN_RATES),
    ("recall_get", {"ref": FIRST_REF}, story.IN_TOOL_OUTPUT, IN_INVOICES),
    ("recall_get", {"ref": FIRST_REF, "offset": 300}, "without a price", story.RULE),
    ("recall_context", {"ref": FIRST_REF, "limit": 1}, story.RULE, IN_INVOICES),
    ("recall_messages", {"session": story.INVOICES, "role": "user"}, IN_INVOICES, "January"),
    ("recall_messages", {"session": story.INVOICES, "offset": 1}, "January", IN_INVOICES),
    ("recall_sessions", {"scope": "project", "limit": 1}, story.COMPACTED, story.INVOICES),
    # The rest use arguments that the schemas do not list.
    ("recall_messages", {"session": story.INVOICES, "limit": 1}, IN_INVOICES, "January"),
    ("recall_messages", {"current_session": story.INVOICES}, IN_INVOICES, IN_RATES),
    ("recall_sessions", {"since": LONG_AGO, "until": FAR_AHEAD}, story.INVOICES, story.OPTED_OUT),
    ("recall_sessions", {"since": FAR_AHEAD}, "", story.INVOICES),
    ("recall_sessions", {"until": LONG_AGO}, "", story.INVOICES),
    ("recall", {"query": "migrations rates", **THIS_SESSION}, story.RULE, IN_RATES),
    ("recall_get", {"ref": FIRST_REF, **THIS_SESSION}, story.RULE, IN_RATES),
    ("recall_context", {"ref": FIRST_REF, **THIS_SESSION}, story.RULE, IN_RATES),
    ("recall_messages", THIS_SESSION, story.RULE, IN_RATES),
    ("recall_sessions", THIS_SESSION, story.IMPORTER, story.INVOICES),
]


def test_every_tool_is_listed_with_its_arguments_and_requires_no_more(machine):
    (listing,) = machine.mcp([("tools/list", {})])
    schemas = {tool["name"]: tool["inputSchema"] for tool in listing["tools"]}
    for name, arguments in LISTED.items():
        assert set(schemas[name].get("required", ())) <= REQUIRED.get(name, set())
        for argument in arguments.split():
            schema = schemas[name]["properties"][argument]
            assert schema["type"] == TYPES.get(argument, "string")
            assert set(CHOICES.get(argument, ())) <= set(schema.get("enum", ()))


def test_every_argument_has_its_effect(upgraded):
    requests = [("tools/call", {"name": name, "arguments": given}) for name, given, _, _ in CALLS]
    for (name, given, present, absent), result in zip(CALLS, upgraded.mcp(requests)):
        text = result["content"][0]["text"]
        assert not result.get("isError"), (name, given)
        assert present in text, (name, given)
        assert absent not in text, (name, given)


def test_limit_bounds_the_hits(upgraded):
    (result,) = upgraded.mcp(
        [("tools/call", {"name": "recall", "arguments": {"query": BOTH, "limit": 1}})]
    )
    assert len(re.findall(r"\b\w{8}\.[0-9a-f]{5}\b", result["content"][0]["text"])) == 1
