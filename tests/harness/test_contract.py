"""What the rest of Recall relies on in every reader, checked on each harness's own recording."""

import json
from typing import NamedTuple

import pytest

from recall_memory import harness
from recall_memory.base import clock
from recall_memory.base.turn import Kind, Status, join
from recall_memory.harness import authorship
from recall_memory.harness.protocol import Hooks, Reader, Source
from support.fake_opencode import FIXTURES, recorded


class Recording(NamedTuple):
    """It has a prompt, a reply, a changed file and a failing command."""

    fixture: str
    place: str  # Where the harness would keep it, below its home.


ROLLOUT = next((FIXTURES / "codex/two-turns").iterdir()).name
RECORDINGS = {
    "claude": Recording("claude/tools-with-errors.jsonl", "projects/{project}/session.jsonl"),
    "opencode": Recording("opencode/export.json", "export.json"),
    "codex": Recording(f"codex/two-turns/{ROLLOUT}", f"sessions/2026/12/25/{ROLLOUT}"),
    "copilot": Recording("copilot/plain.jsonl", "session-state/1/events.jsonl"),
    "gemini": Recording("gemini/plain.jsonl", "tmp/project/chats/session-1.jsonl"),
}


@pytest.fixture(params=harness.HARNESSES)
def name(request):
    return request.param


@pytest.fixture
def reader(name):
    return harness.reader(name)


@pytest.fixture
def path(name, reader, world):
    project = "".join(c if c.isalnum() else "-" for c in str(world.root))
    path = world.home / reader.home() / RECORDINGS[name].place.format(project=project)
    path.parent.mkdir(parents=True)
    if name == "gemini":  # Its transcripts do not name their folder.
        (path.parents[1] / ".project_root").write_text(str(world.root), encoding="utf-8")
    path.write_bytes(recorded(RECORDINGS[name].fixture, world.root).encode())
    return path


@pytest.fixture
def source(path):
    return harness.identify(str(path))


def turns_of(reader, source, cursor=None):
    return join(entry for entry, _ in reader.read(source, cursor or {}) if entry.events)


def test_it_offers_the_whole_protocol(name):
    offered = harness.HARNESSES[name]
    for protocol, module in ((Reader, offered.reader), (Hooks, offered.hooks)):
        assert {method for method in vars(protocol) if method[0] != "_"} <= set(vars(module))
    assert authorship.is_own_prompt(f"{offered.command_prefix}save")


def test_its_file_is_recognised_by_it_alone(name, path, source):
    assert [n for n in harness.HARNESSES if harness.reader(n).identify(str(path))] == [name]
    assert (source.harness, source.subagent) == (name, False)


@pytest.mark.parametrize("content", [b"", b"\0\xff", b"[]\n", b'{"info": 1, "messages": 2}', b"{"])
def test_other_files_are_not_recognised(reader, tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    assert reader.identify(str(tmp_path / "file")) is None
    assert reader.identify(str(tmp_path / "absent")) is None


def test_a_machine_without_the_harness_has_no_sources_and_gains_no_file(reader, world):
    assert list(reader.sources([str(world.root)])) == list(reader.sources(None)) == []
    assert list(world.home.rglob("*")) == [world.root]


def test_it_knows_the_folder_and_when_there_is_news(reader, source, path, world):
    assert reader.launch_folder(source) == str(world.root)
    assert reader.modified(source) == path.stat().st_mtime
    before = reader.version(source)
    path.write_bytes(path.read_bytes() + b"\n")
    assert reader.version(source) not in ("", before)
    path.unlink()
    assert reader.version(source) == ""


def test_turns_are_whole(name, reader, source, world):
    turns = turns_of(reader, source)
    for turn in turns:
        assert (turn.harness, turn.session, turn.folder) == (name, source.session, str(world.root))
        assert len(turn.ref) == 8
        assert turn.events[0].kind == Kind.PROMPT
        assert all(event.id and turn.time <= event.time for event in turn.events)
        assert all(clock.normal(event.time) == event.time for event in turn.events)
    events = [event for turn in turns for event in turn.events]
    assert {Kind.REPLY, Kind.CHANGED, Kind.CALL, Kind.OUTPUT} <= {event.kind for event in events}
    assert any((e.kind, e.status) == (Kind.COMMAND, Status.FAILED) and e.detail for e in events)
    assert not any("Summary:" in event.text for event in events)


def test_ids_are_unique_and_stable(reader, source):
    entries = [entry for entry, _ in reader.read(source, {})]
    ids = [(entry.ref, event.kind, event.id) for entry in entries for event in entry.events]
    assert len(set(ids)) == len(ids)
    assert turns_of(reader, source) == turns_of(reader, source)


def test_reading_goes_on_from_any_cursor_which_holds_no_text(reader, source):
    steps, whole = list(reader.read(source, {})), turns_of(reader, source)
    said = [event.text for turn in whole for event in turn.of(Kind.PROMPT, Kind.REPLY)]
    for done, (_, cursor) in enumerate(steps, 1):
        stored = json.dumps(cursor)
        assert not any(text in stored for text in said)
        before = [entry for entry, _ in steps[:done] if entry.events]
        assert join([*before, *turns_of(reader, source, json.loads(stored))]) == whole


def test_a_value_of_the_wrong_type_never_stops_it(name, reader, source, path):
    text = path.read_text(encoding="utf-8")
    keys = {piece.rpartition('"')[2] for piece in text.split('":')}
    for key in sorted(key for key in keys - {"id", "info", "messages"} if key.isidentifier()):
        for wrong in ("null", "[7]"):
            damaged = text.replace(f'"{key}":', f'"x":0,"y_{key}":')
            path.write_text(damaged.replace('"x":0,', f'"{key}":{wrong},'), encoding="utf-8")
            for turn in turns_of(reader, Source(name, source.session, str(path))):
                assert all(isinstance(event.text, str) for event in turn.events), key


def test_saving_it_twice_logs_it_once(world, path, reader, source):
    world.recall("save", "--transcript", path)
    logged = (world.store / "history.md").read_bytes()
    world.recall("save", "--transcript", path)
    assert (world.store / "history.md").read_bytes() == logged
    assert [turn.ref for turn in world.turns()] == [turn.ref for turn in turns_of(reader, source)]
