import asyncio
import io
import json
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_memory.mcp import schemas, server
from recall_memory.mcp.tools import Tools
from support.world import SCRIPTS

PING = b'{"jsonrpc": "2.0", "id": "last", "method": "ping"}\n'
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)


def answers(world, request):
    """What the server says to `request`. It must go on to answer a ping."""
    line = request if isinstance(request, bytes) else json.dumps(request).encode()
    out = io.BytesIO()
    server.serve(io.BytesIO(line + b"\n" + PING), out, Tools(str(world.root)))
    *said, last = map(json.loads, out.getvalue().splitlines())
    assert last == {"jsonrpc": "2.0", "id": "last", "result": {}}
    return said


def tool_call(name, arguments):
    return {"id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}


@pytest.mark.skipif(sys.version_info < (3, 10), reason="the SDK needs Python 3.10")
@pytest.mark.skipif(sys.platform == "win32", reason="tests/windows/run does not install the SDK")
def test_the_official_client_uses_the_tools(world):
    from mcp.client.stdio import stdio_client

    from mcp import ClientSession, StdioServerParameters

    session = world.session().prompt("Build it.").run("make", "ld: cannot find -lpecan")
    session.reply("A library is missing.")
    launch = StdioServerParameters(
        command=sys.executable,
        args=[str(SCRIPTS / "recall.py"), "mcp"],
        cwd=world.root,
        env=world.env,
    )

    async def use():
        async with stdio_client(launch, sys.__stderr__) as pipes, ClientSession(*pipes) as client:

            async def text(name, **arguments):
                return (await client.call_tool(name, arguments)).content[0].text

            assert "two or three wordings" in (await client.initialize()).instructions
            listing = [t.model_dump(by_alias=True) for t in (await client.list_tools()).tools]
            assert [tool["name"] for tool in listing] == schemas.NAMES
            writing = [tool["name"] for tool in listing if not tool["annotations"]["readOnlyHint"]]
            assert writing == ["recall_review"]
            ref = re.search(r"\[(\S+)\]", await text("recall", query="lpecan"))[1]
            assert "ld: cannot find -lpecan" in await text("recall_get", ref=ref)
            assert "A library is missing." in await text("recall_context", ref=ref)
            assert "Build it." in await text("recall_messages", session=session.session)
            assert session.session in await text("recall_sessions")
            assert "No turn on record" in await text("recall_why", path="main.c")

    asyncio.run(asyncio.wait_for(use(), 60))


@pytest.mark.parametrize(
    ("request_", "code", "number"),
    [
        (b"{", -32700, None),
        (b"\xff\xfe\0", -32700, None),
        (b"[" * 200_000, -32700, None),
        (b"7", -32600, None),
        (b"[]", -32600, None),
        ({"id": 3}, -32600, 3),
        ({"id": [], "method": "ping"}, -32600, None),
        ({"id": "d", "method": "server/discover"}, -32601, "d"),
        ({"id": 3, "method": "tools/call", "params": []}, -32602, 3),
        (tool_call(["recall"], {}), -32602, 1),
        (tool_call("recall", {"query": "x" * 3_000_000}), -32600, 1),
    ],
    ids=range(11),
)
def test_a_bad_request_gets_its_error(world, request_, code, number):
    (answer,) = answers(world, request_)
    assert (answer["error"]["code"], answer["id"]) == (code, number)


def test_notifications_get_no_answer(world):
    assert answers(world, {"method": "notifications/initialized"}) == []


@pytest.mark.parametrize(("offered", "agreed"), [("2025-06-18",) * 2, ("1999", "2025-11-25")])
def test_the_protocol_version_is_agreed(world, offered, agreed):
    request = {"id": 1, "method": "initialize", "params": {"protocolVersion": offered}}
    assert answers(world, request)[0]["result"]["protocolVersion"] == agreed


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({}, "needs `query`"),
        ({"query": 5}, "must be a string"),
        ({"query": "x", "limit": -1}, "whole number"),
        ({"query": "x", "scope": "galaxy"}, "one of session"),
        ({"qeury": "x"}, "It takes: query"),
        ("x", "JSON object"),
    ],
)
def test_bad_arguments_are_explained_to_the_model(world, arguments, advice):
    result = answers(world, tool_call("recall", arguments))[0]["result"]
    assert result["isError"]
    assert advice in result["content"][0]["text"]


@given(
    st.sampled_from(schemas.NAMES),
    st.dictionaries(st.sampled_from(sorted(schemas._ARGUMENTS)), VALUES, max_size=2),
)
def test_no_arguments_meet_a_bug(world, name, arguments):
    if not world.store.exists():
        world.session().turn("pecan")
    request = tool_call(name, {"query": "pecan", "ref": "x", **arguments})
    assert "bug in Recall" not in answers(world, request)[0]["result"]["content"][0]["text"]
