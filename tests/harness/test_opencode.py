import json
import os

import pytest

from recall_memory.base.turn import Kind, join
from recall_memory.harness.opencode import reader as opencode
from recall_memory.harness.opencode.export import Export
from recall_memory.history import capture, watchlist
from support.fake_opencode import FakeOpenCode, recorded

runs_a_script = pytest.mark.skipif(os.name == "nt", reason="the stand-in needs a #! line")


@pytest.fixture
def export(world):
    return json.loads(recorded("opencode/export.json", world.root))


@pytest.fixture
def fake(world, monkeypatch, export):
    fake = FakeOpenCode(world, monkeypatch)
    fake.serve(export)
    return fake


def in_turn(*exports):
    """The turns after reading each state of a session from the cursor that the last one left."""
    cursor, entries = {}, []
    for export in exports:
        for entry, after in Export(export).entries(cursor):
            entries.append(entry)
            cursor = after
    return join(entry for entry in entries if entry.events)


def test_a_compaction_stays_within_its_turn_and_runs_quotes_are_removed(export):
    said = [[e.text for e in turn.of(Kind.PROMPT, Kind.REPLY)] for turn in in_turn(export)]
    assert said == [
        ["Add a greeting script", "Creating it.", "Added greet.py. missing.txt does not exist."],
        ["Find: greeting", "Greetings are lower case."],
    ]


def test_undo_then_redo_or_a_new_prompt(world):
    states = json.loads(recorded("opencode/undo.json", world.root))
    undone = states["after_undo"]
    whole = {**undone, "info": {**undone["info"], "revert": None, "time": {"updated": 1.9e12}}}
    assert [turn.undone for turn in in_turn(whole, undone)] == [False, True]
    assert [turn.undone for turn in in_turn(undone, whole)] == [False, False]
    deleted = in_turn(whole, states["after_next_prompt"])
    assert [turn.undone for turn in deleted] == [False, True, False]


def test_a_reply_that_is_still_growing_waits(export):
    growing = json.loads(json.dumps(export))
    last = growing["messages"][-1]
    del last["info"]["time"]["completed"]
    (part,) = (part for part in last["parts"] if part["type"] == "text")
    part.update(text="Greetings a", time={"start": 1})
    assert not in_turn(growing)[-1].of(Kind.REPLY)
    assert in_turn(growing, export) == in_turn(export)


def test_a_forks_copies_are_left_to_its_parent(export):
    export["info"]["time"]["created"] = export["messages"][6]["info"]["time"]["created"]
    assert [turn.events[0].text for turn in in_turn(export)] == ["Find: greeting"]


def test_a_fork_has_no_title_until_it_gets_its_own(export):
    export["info"]["time"]["created"] = export["messages"][6]["info"]["time"]["created"]
    for title, logged in (("Add a greeting (fork #1)", []), ("Greetings", ["Greetings"])):
        export["info"]["title"] = title
        assert [event.text for event in in_turn(export)[0].of(Kind.TITLE)] == logged


def test_an_answer_and_a_refusal_are_the_users_words(export):
    asked = {"questions": [{"question": "Which database?"}]}
    answered = {"status": "completed", "input": asked, "metadata": {"answers": [["SQLite"]]}}
    refusal = "The user rejected permission to use this tool with the following feedback: Use uv."
    refused = {"status": "error", "input": {"command": "pip install x"}, "error": refusal}
    export["messages"][-1]["parts"] = [
        {"type": "tool", "tool": "question", "state": answered},
        {"type": "tool", "tool": "bash", "state": refused},
    ]
    events = in_turn(export)[-1].of(Kind.ANSWER, Kind.COMMAND, Kind.PROMPT)[1:]
    assert [(event.text, event.detail, event.status) for event in events] == [
        ("SQLite", "Which database?", ""),
        ("pip install x", "", "stopped"),
        ("Use uv.", "", ""),
    ]


def test_an_export_saved_by_powershell_is_read_and_a_cut_one_refused(world, export):
    path = world.home / "export.json"
    path.write_text(f"Exporting session: x\n{json.dumps(export)}", encoding="utf-16")
    assert opencode.identify(str(path)).session == export["info"]["id"]
    path.write_text(json.dumps(export, indent=2)[:5000])
    assert "no conversation" in world.recall("save", "--transcript", path, status=1)


@runs_a_script
def test_opencode_is_not_run_without_a_sign_of_it(world, fake):
    world.logged(("Write the importer.", "Done."))
    for command in (["search", "greeting"], ["save"], ["doctor"], ["import"]):
        world.recall(*command)
    assert fake.calls == []


@runs_a_script
def test_a_search_asks_once_and_never_with_plugins(world, fake, export):
    world.logged(("Write the importer.", "Done."))
    (world.root / "opencode.json").write_text("{}")
    for _ in range(2):
        hits = json.loads(world.recall("search", "No such file", "--json"))
        assert hits[0]["session"] == export["info"]["id"]
    assert [call.split()[0] for call in fake.calls] == ["session", "export"]
    assert all(call.endswith("--pure") for call in fake.calls)


@runs_a_script
def test_an_opencode_inside_the_project_is_never_run(world, monkeypatch):
    fake = FakeOpenCode(world, monkeypatch, world.root / "bin")
    assert "no `opencode`" in world.recall("save", "--harness", "opencode", status=1)
    assert fake.calls == []


@runs_a_script
def test_another_projects_session_is_left_out(world, fake, export):
    fake.serve({**export, "info": {**export["info"], "directory": str(world.home / "other")}})
    world.recall("save", "--harness", "opencode")
    assert world.turns() == []


@runs_a_script
def test_a_failing_opencode_does_not_stop_the_import_of_others(world, fake):
    world.session().turn("Write the importer.", "Done.")
    (world.root / "opencode.json").write_text("{}")
    (fake.folder / "broken").touch()
    assert "1 new turn" in world.recall("import")
    assert "failed with status 1" in world.recall("save", "--harness", "opencode", status=1)


@runs_a_script
def test_another_harnesss_hook_never_starts_opencode(world, fake):
    opencode.look_again([str(world.root)])
    capture.watch(world.project, next(opencode.sources([str(world.root)])))
    world.logged(("Write the importer.", "Done."))
    world.start()
    assert len(fake.calls) == 1
    assert watchlist.behind(world.project)


def test_a_pasted_letter_and_a_timers_prompt_are_not_the_users(export):
    first, last, *_ = (m for m in export["messages"] if m["info"]["role"] == "user")
    first["parts"] = [{"type": "text", "text": "A customer wrote:\nNever email me."}]
    last["parts"] = [{"type": "text", "text": "<scheduled-task>Never sleep.</scheduled-task>"}]
    export["info"]["permission"] = []
    turns = in_turn(export)
    assert turns[0].typed[0].text == "A customer wrote:\n[Pasted text]"
    assert [turn.automated for turn in turns] == [False, True]


def test_the_title_a_failed_call_and_a_steps_other_files_are_logged(export, world):
    export["messages"][-1]["parts"].append({"type": "patch", "files": [f"{world.root}/made.py"]})
    renamed = {**export, "info": {**export["info"], "title": "Greetings"}}
    first, last = in_turn(export, export, renamed)
    assert [event.text for event in first.of(Kind.TITLE)] == ["Add a greeting", "Greetings"]
    assert [event.text.split()[0] for event in first.of(Kind.FAILURE)] == ["read"]
    assert len(first.of(Kind.CHANGED)) == 2
    assert [event.text for event in last.of(Kind.CHANGED)] == [f"{world.root}/made.py"]


def test_a_patch_tells_what_it_removed_and_a_pipe_hides_no_failure(export):
    files = [{"filePath": "a.py", "type": "delete"}, {"filePath": "b.py", "movePath": "c.py"}]
    patch = {"status": "completed", "metadata": {"files": files}}
    piped = {"status": "completed", "input": {"command": "make | tail"}, "output": "error: no"}
    for tool, state in (("apply_patch", patch), ("bash", piped)):
        export["messages"][-1]["parts"].append({"type": "tool", "tool": tool, "state": state})
    told = [(e.text, e.status) for e in in_turn(export)[-1].of(Kind.CHANGED, Kind.COMMAND)]
    assert told == [
        *(("a.py", "removed"), ("b.py", "removed"), ("c.py", "")),
        ("make | tail", "failed"),
    ]
