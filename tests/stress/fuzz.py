"""Fuzz Recall's own parsers with atheris. Not run in CI: turn each finding into a test.

python3 tests/stress/fuzz.py TARGET [-max_total_time=60]
"""

import contextlib
import functools
import io
import json
import os
import sys
import tempfile
from pathlib import Path

import atheris

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS), str(TESTS.parent / "scripts")]

with atheris.instrument_imports(include=["recall_memory"]):
    from recall_memory import cli, harness
    from recall_memory.base import config
    from recall_memory.base.errors import RecallError
    from recall_memory.briefing import todo
    from recall_memory.briefing.digest import compose
    from recall_memory.cli.console import Console
    from recall_memory.history import capture, format
    from recall_memory.history.gate import Gate
    from recall_memory.history.log import Log
    from recall_memory.mcp.server import serve
    from recall_memory.mcp.tools import Tools
    from recall_memory.memory.fold import folded
    from support.world import World

    for name in harness.HARNESSES:
        harness.reader(name)

ODD_VALUES = (
    None,
    True,
    -1,
    1e308,
    10**30,
    "",
    "\ud83d",
    "a\0b",
    "../x",
    [],
    [[]],
    {},
    [{}],
    ["a"],
)


def strange(document, choices):
    """Valid JSON of the wrong shape, which mutating bytes would seldom reach."""
    for _ in range(choices.ConsumeIntInRange(1, 8)):
        holder, key, node = None, None, document
        while isinstance(node, (dict, list)) and node and (not holder or choices.ConsumeInt(1) % 4):
            holder = node
            key = choices.PickValueInList(
                list(node if isinstance(node, dict) else range(len(node)))
            )
            node = holder[key]
        text = choices.ConsumeUnicode(30) if choices.ConsumeBool() else None
        holder[key] = text or json.loads(json.dumps(choices.PickValueInList(list(ODD_VALUES))))
    return document


@functools.cache
def recordings():
    found = []
    for path in sorted((TESTS / "fixtures").rglob("*.json*")):
        if path.suffix != ".gz" and harness.identify(str(path)):
            text = path.read_text(encoding="utf-8")
            lines = [text] if path.suffix == ".json" else text.strip().split("\n")
            found.append(f"[{','.join(line for line in lines if len(line) < 30_000)}]")
    return found


def digest(turns):
    digest = compose(folded(turns), lambda _: turns, config=config.Config(), budget=900)
    assert len(digest.text) <= 900


def transcript(world, data):
    choices = atheris.FuzzedDataProvider(data)
    records = strange(json.loads(choices.PickValueInList(recordings())), choices)
    path = world.home / "transcript.jsonl"
    path.write_bytes("\n".join(map(json.dumps, records)).encode() + choices.ConsumeBytes(50))
    if source := harness.identify(str(path)):
        with contextlib.suppress(RecallError):
            turns = capture.read_whole(Gate(world.project), source)
            assert all(format.parse(format.render(turn)).events == turn.events for turn in turns)
            digest(turns)


def log(world, data):
    (world.store / "history.md").write_bytes(data)
    with contextlib.suppress(RecallError):
        history = Log(world.project.store, read_only=True)
        turns = history.turns(history.timeline())
        assert all(format.readable(turn) for turn in turns)
        digest(turns)


def settings(world, data):
    (world.root / config.FILE_NAME).write_bytes(data)
    with contextlib.suppress(RecallError):
        assert world.project.store.folder.startswith(str(world.root))
    todo.parse(data.decode("utf-8", "replace"))


def mcp(world, data):
    choices = atheris.FuzzedDataProvider(data)
    ref = world.turns()[0].ref
    tool, arguments = choices.PickValueInList(
        [
            ("recall", {"query": "wombat", "limit": 3, "since": "7d", "role": "user", "file": "a"}),
            ("recall", {"query": "feed", "also": ["x"], "regex": True, "scope": "cwd"}),
            ("recall_get", {"ref": ref, "page": 1}),
            ("recall_context", {"ref": ref, "before": 1, "after": 1}),
            ("recall_messages", {"session": "one", "page": 1, "current_session": "one"}),
            ("recall_sessions", {"scope": "project", "limit": 2}),
        ]
    )
    params = {"name": tool, "arguments": arguments, "_meta": {"threadId": "one"}}
    request = strange(
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}, choices
    )
    lines = [
        json.dumps(request).encode(),
        choices.ConsumeBytes(60),
        b'{"id":9,"method":"ping"}',
        b"",
    ]
    answers = io.BytesIO()
    serve(io.BytesIO(b"\n".join(lines)), answers, Tools(str(world.root)))
    assert json.loads(answers.getvalue().splitlines()[-1])["id"] == 9
    assert b"bug in Recall" not in answers.getvalue()


def search(world, data):
    said = io.StringIO()
    words = ["search", "--", data.decode("utf-8", "surrogateescape")]
    cli.run(words, Console(said, said), str(world.root))
    assert "bug in Recall" not in said.getvalue()


TARGETS = {target.__name__: target for target in (transcript, log, settings, mcp, search)}


def main():
    target = TARGETS[sys.argv[1]]
    home = Path(tempfile.mkdtemp(prefix="recall-fuzz-")).resolve()
    os.environ.clear()
    os.environ.update(HOME=str(home), PATH=os.defpath)
    world = World(home)
    session = world.session("one").prompt("Always test the wombat feed.").edit("a.py")
    world.hook("Stop", session.run("make", "error: 日本語", failed=True).reply("We chose A."))
    seeds = home / "seeds"
    seeds.mkdir()
    (seeds / "log").write_bytes((world.store / "history.md").read_bytes())
    (seeds / "settings").write_bytes((TESTS.parent / config.FILE_NAME).read_bytes())
    (seeds / "query").write_text('"wombat feed" a.py NEAR(x) don\'t', encoding="utf-8")
    options = [f"-artifact_prefix={home}/", "-timeout=10", *sys.argv[2:], str(seeds)]
    atheris.Setup([sys.argv[0], *options], lambda data: target(world, data))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
