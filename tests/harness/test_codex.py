import json
import subprocess
import sys

import pytest

from recall_memory import harness
from recall_memory.base.turn import By, Kind, join
from recall_memory.harness.codex import calls, items
from recall_memory.harness.codex import reader as codex
from support.fake_opencode import FIXTURES, recorded
from support.world import SCRIPTS


@pytest.fixture
def place(world):
    """Copies a recording to where Codex keeps it, and returns its files, oldest first."""

    def place(name, folder=world.root):
        day = world.home / ".codex/sessions/2026/12/25"
        day.mkdir(parents=True, exist_ok=True)
        names = sorted(path.name for path in (FIXTURES / "codex" / name).iterdir())
        for file in names:
            (day / file).write_bytes(recorded(f"codex/{name}/{file}", folder).encode())
        return [day / file for file in names]

    return place


def read(path, cursor=None):
    steps = codex.read(codex.identify(str(path)), cursor or {})
    return join(entry for entry, _ in steps if entry.events)


def prompts(turns):
    return [(turn.of(Kind.PROMPT)[0].text, turn.undone) for turn in turns]


def test_only_a_rollout_is_taken_for_codexs():
    paths = ("/x/rollout-2026-01-01T00-00-00-abc.jsonl", "/rollout-plans/abc.jsonl")
    senders = [harness.sender_of({"transcript_path": path}).name for path in paths]
    assert senders == ["codex", "claude"]


def test_code_mode_gives_the_same_events(place, world):
    (turn,) = read(*place("code-mode"))
    assert [event.text for event in turn.of(Kind.CHANGED)] == [f"{world.root}/greet.py"] * 2
    assert [(e.text, e.status) for e in turn.of(Kind.COMMAND)] == [("cat missing.txt", "failed")]
    assert turn.by == By.SCRIPT


def test_recalls_own_skill_is_not_a_turn(place):
    assert prompts(read(*place("two-turns"))) == [("Add a greeting script", False)]


def test_a_rewinds_file_gives_the_whole_conversation(place):
    _, rewound = place("rewind")
    turns = read(rewound)
    assert prompts(turns) == [
        ("Use SQLite for storage", False),
        ("Switch to Postgres", True),
        ("Keep SQLite and add an index", False),
        ("Run the slow job", False),
    ]
    assert turns[-1].of(Kind.INTERRUPT)
    assert [(e.text, e.status) for e in turns[-1].of(Kind.COMMAND)] == [("sleep 8", "stopped")]
    assert codex.summary(codex.identify(str(rewound))) == "Summary: SQLite, with an index."


def test_a_rewind_whose_first_file_is_gone(place):
    first, rewound = place("rewind")
    first.unlink()
    assert len(read(rewound)) == 2


def test_a_rollout_read_as_it_grows_gives_the_same_turns(place):
    _, path = place("rewind")
    content, whole = path.read_bytes(), read(path)
    source, cursor, entries = codex.identify(str(path)), {}, []
    for size in [*range(content.index(b"\n") + 1, len(content), 700), len(content)]:
        path.write_bytes(content[:size])
        for entry, after in codex.read(source, cursor):
            entries.append(entry)
            cursor = json.loads(json.dumps(after))
    assert join(entry for entry in entries if entry.events) == whole
    assert sum(len(entry.events) for entry in entries) == sum(len(t.events) for t in whole)


def test_sources_are_the_projects_latest_files(place, world):
    _, rewound = place("rewind")
    place("two-turns", f"{world.root} too")
    assert [source.path for source in codex.sources([str(world.root)])] == [str(rewound)]
    assert len(list(codex.sources(None))) == 2
    assert "4 new turns from 1 session" in world.recall("import")


def test_a_summary_is_withheld_if_a_turn_before_the_rewind_was_forgotten(place, world):
    _, rewound = place("rewind")
    session = world.session(codex.identify(str(rewound)).session)
    session.path = rewound
    world.hook("Stop", session)
    world.recall("forget", "--match", "Use SQLite", "--yes")
    world.hook("PostCompact", session)
    assert b"with an index" not in world.stored_bytes()
    assert b"summary withheld" in world.stored_bytes()


def test_notices_name_commands_as_codex_takes_them(place, world):
    session = world.session()
    (session.path,) = place("two-turns")
    world.recall("pause")
    assert "$recall:unpause" in world.start(session)[1]


def test_a_file_that_a_command_read_is_found_from_its_folder():
    item = {
        "type": "CommandExecution",
        "command": ["/bin/bash", "-lc", "cat a.txt"],
        "cwd": "file:///my%20caf%C3%A9/src",
        "parsed_cmd": [{"type": "read", "path": "a.txt"}],
        "exit_code": 0,
    }
    (path,) = (event.text for event in items.events(item, "/") if event.kind == Kind.READ)
    assert path.replace("\\", "/") == "/my café/src/a.txt"


def test_a_plan_becomes_the_task_list():
    steps = [{"step": "Parse", "status": "completed"}, {"step": "Test", "status": "pending"}]
    (event,) = calls.plan_events({"call_id": "c", "arguments": json.dumps({"plan": steps})})
    assert (event.kind, event.text) == (Kind.TASKS, "- [x] Parse\n- [ ] Test")


def test_a_stop_loads_nothing_slow(place, world):
    session = world.session()
    (session.path,) = place("two-turns")
    command = [sys.executable, "-E", "-S", "-X", "importtime", SCRIPTS / "capture.py"]
    payload = json.dumps(world.payload("Stop", session))
    done = subprocess.run(command, input=payload, env=world.env, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"pathlib", "dataclasses", "datetime", "subprocess", "hashlib"}
    assert "Add a greeting script" in world.said()
