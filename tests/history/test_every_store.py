"""One turn leaves its words wherever Recall keeps any, and each way of hiding reaches them all."""

import json
import re

import pytest

from recall_memory.memory import proposals
from support.memory import listed

WORD = "zanzibar"
FAILURE = f"Exit code 1\nE   ModuleNotFoundError: No module named '{WORD}'"


def work(session, typed=WORD):
    session.prompt(f"Always bill {typed} first. Never email {WORD} on Sundays.")
    session.call("TaskCreate", subject=f"Call {WORD}").result(data={"task": {"id": "1"}})
    session.run("pytest -q", FAILURE, failed=True).run("uv run pytest -q", "4 passed")
    session.call("WebFetch", url=f"https://example.com/{WORD}").result(f"No {WORD}", failed=True)
    session.edit(f"{WORD}.py")
    session.run(f"git commit -m Bill -m 'Owed by {WORD}'", "[main 1a2b3c4] Bill")
    session.run(f"gh pr create -t Bill -b 'For {WORD}'", "https://example.com/o/r/pull/7\n")
    session.reply(f"We decided to bill {WORD} monthly. Next, call {WORD}.")
    for title in (
        {"type": "ai-title", "aiTitle": WORD},
        {"type": "custom-title", "customTitle": WORD},
    ):
        session.raw(json.dumps({**title, "sessionId": session.session}).encode() + b"\n")
    return session


def spread(world, session):
    """Do all that copies a turn's words somewhere."""
    world.hook("Stop", session)
    ref = world.turns()[-1].ref
    first, second = (item["id"] for item in listed(world, "--kind=rule").values())
    world.recall("memory", "keep", "--personal", first)
    world.recall("memory", "drop", second)
    text = world.turns()[-1].of("reply")[0].text
    proposal = {"kind": "thread", "text": f"Check: {text}", "ref": ref, "quote": "We decided"}
    assert proposals.propose(world.project, [proposal]).recorded
    world.hook("PreCompact", session)
    world.hook("PostCompact", session, compact_summary=f"We billed {WORD}.")
    world.hook("SessionEnd", session, reason="clear")
    for command in ("save", "share --author=T", "view --no-open", "search bill"):
        world.recall(*command.split())
    digest = world.store / "context.md"
    digest.write_bytes(digest.read_bytes().replace(b"\n## ", b"\nA line of my own.\n## ", 1))
    return ref, answers(world)


def answers(world):
    later = world.session().prompt("Go on.")
    call = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}}
    said = [
        world.start(later),
        world.hook("SubagentStart", later, agent_id="a1"),
        world.hook("PostToolUseFailure", later, error=FAILURE, **call),
    ]
    for command in ("show", "log", "sessions", "memory --all", "search bill", "import"):
        said.append(world.recall(*command.split(), status=None))
    return json.dumps(said).lower()


def holders(world):
    return {name for name, data in world.kept_files().items() if WORD.encode() in data}


@pytest.mark.parametrize("way", ["--match", "--ref", "--session", "--before", "no to logging"])
def test_forget_reaches_every_store(quick, way):
    session = work(quick.session(start="2026-03-01T09:00:00Z"))
    ref, said = spread(quick, session)
    assert WORD in said
    stores = "history context corrections rules team view sqlite checkpoint lessons told transcript"
    assert [store for store in stores.split() if not re.search(store, str(holders(quick)))] == []
    if way == "no to logging":
        quick.recall("pause", "--session", session.session)
    else:
        chosen = {"--match": WORD, "--ref": ref, "--session": session.session}
        quick.recall("forget", way, chosen.get(way, "2026-04-01"), "--yes")
    assert holders(quick) == set()
    assert "A line of my own." in (quick.store / "context.md").read_text("utf-8")
    assert WORD not in answers(quick)
    assert holders(quick) == set()


def test_a_private_span_reaches_no_store(quick):
    _, said = spread(quick, work(quick.session(), f"<private>{WORD}</private>"))
    assert "always bill [private] first" in said
    assert WORD not in said
    assert holders(quick) == set()


def test_words_that_belong_to_no_turn_are_reached(quick):
    quick.recall("memory", "add", f"Always bill {WORD} first.")
    quick.recall("memory", "add", "--personal", f"Never email {WORD}.")
    quick.recall("note", f"{WORD} pays late")
    quick.recall("note", "Keep this")
    assert "3 other lines" in quick.recall("forget", "--match", WORD, "--yes")
    assert holders(quick) == set()
    assert "keep this" in answers(quick)
