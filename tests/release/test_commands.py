"""The commands, flags and entry scripts of release 0.1.0. Later releases may add more."""

import json
import re
import shlex
import sys

import pytest

from release import story
from release.machine import CHECKOUT, SCRIPTS, fenced_blocks, output_of
from release.stored import FIRST_REF, LAST_REF, RECORDED
from release.surface import FLAGS, SLASH_COMMANDS


def values(rows, field):
    return {row[field] for row in rows}


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_offers_its_flags_and_their_choices(machine, command):
    usage = machine.recall(command, "--help").partition("\n\n")[0]
    offered = set(re.findall(r"[\w-]+", usage))
    assert {"--cwd", *FLAGS[command].split()} <= offered


def test_help_version_and_exit_statuses(machine):
    assert set(FLAGS) <= set(machine.recall("--help").split())
    assert re.search(r"\d+\.\d+\.\d+", machine.recall("--version"))
    assert machine.script("recall.py", "get", "zzzzzzzz").returncode == 1
    assert machine.script("recall.py", "log", "--limit", "many").returncode == 2


def test_cwd_may_come_before_or_after_the_command(upgraded):
    where = ("--cwd", upgraded.project)
    for words in (("log", *where), (*where, "log")):
        turns = json.loads(upgraded.recall(*words, "--limit", 1, "--json", cwd=upgraded.home))
        assert values(turns, "ref") == {LAST_REF}


@pytest.mark.parametrize("command", ["show", "log"])
def test_fenced_output(upgraded, command):
    assert "test_rates.py" in fenced_blocks(upgraded.recall(command, "--fenced"))[0]


def test_the_filters_of_search(upgraded):
    def found(arguments):
        return upgraded.json("search", *shlex.split(arguments))

    assert values(found("invoices rates --role assistant"), "role") == {"assistant"}
    assert values(found("invoices rates --session 22222222"), "session") == {story.INVOICES}
    assert values(found("invoices rates --file src/rates.py"), "session") == {story.COMPACTED}
    assert len(found("invoices rates --limit 1 --scope global")) == 1
    assert values(found("--regex 'marma.ade' --since 2001-01-01"), "ref") == {FIRST_REF}
    assert found("invoices --until 2001-01-01") == []


def test_the_filters_of_sessions(upgraded):
    assert values(upgraded.json("sessions", "--file", "src/rates.py"), "session") == {
        story.COMPACTED
    }
    assert len(upgraded.json("sessions", "--limit", 2, "--since", "2001-01-01")) == 2
    assert upgraded.json("sessions", "--until", "2001-01-01", "--scope", "cwd") == []


def test_forget_previews_until_it_is_told_yes(upgraded):
    first, second, third, *others = (turn["ref"] for turn in RECORDED["log"])
    upgraded.recall("forget", "--ref", LAST_REF)
    upgraded.recall("forget", "--before", RECORDED["log"][1]["time"], "--yes")
    upgraded.recall("forget", "--ref", first, second, third, "--match", "by", "year", "--yes")
    assert values(upgraded.json("log", "--limit", 1000), "ref") == {second, *others}


def test_pause_and_unpause_for_the_project_and_for_a_session(machine):
    session = machine.session()
    for scope, word in (((), "first"), (("--session", session.id), "second")):
        machine.recall("pause", *scope)
        session.prompt(f"The {word} secret").reply("Noted.")
        machine.recall("unpause", *scope)
    machine.hook("Stop", session.prompt("Add a basket").reply("Done."))
    assert [turn["events"][0]["text"] for turn in machine.json("log")] == ["Add a basket"]


def test_share_takes_sessions_and_an_author(upgraded):
    upgraded.recall("share", "--session", story.IMPORTER, story.INVOICES, "--author", "Other Name")
    texts = (path.read_text(encoding="utf-8") for path in upgraded.store.glob("team/*.md"))
    (shared,) = (text for text in texts if "Other Name" in text)
    assert story.RULE in shared
    assert "shipping rates" not in shared


def test_doctors_json(machine):
    machine.recall("pause")
    process = machine.script("recall.py", "doctor", "--json")
    report = json.loads(process.stdout)
    assert (process.returncode, report["ok"]) == (1, False)
    for finding in report["findings"]:
        assert all(isinstance(finding[field], str) for field in ("check", "detail", "remedy"))
        assert finding["status"] in ("ok", "note", "problem")
    assert ("pause", "problem") in {(f["check"], f["status"]) for f in report["findings"]}


def test_view_writes_a_page_and_demo_prints_a_digest(upgraded):
    upgraded.recall("view", "--no-open")
    assert list(upgraded.store.rglob("*.html"))
    assert upgraded.recall("demo").strip()


def test_make_context_is_save(machine):
    machine.session().prompt("Add a basket to the shop page.").reply("The basket is there.")
    flags = ("--harness", "claude", "--engine", "python", "--quiet")
    assert output_of(machine.script("make_context.py", *flags)) == ""
    assert "basket" in (machine.store / "context.md").read_text(encoding="utf-8")


def test_the_install_script_installs_and_uninstalls(machine):
    flags = ("--opencode", "--project", machine.project)
    output_of(machine.script("install.py", *flags, cwd=machine.home))
    assert list(machine.project.glob(".opencode/*/recall.ts"))
    output_of(machine.script("install.py", *flags, "--uninstall", cwd=machine.home))
    assert not list(machine.project.glob(".opencode/*/recall.ts"))


def test_the_console_script_and_the_module_run_the_command(machine):
    project = (CHECKOUT / "pyproject.toml").read_text(encoding="utf-8")
    module, function = re.search(r'^recall = "(.+):(.+)"$', project, re.M).groups()
    wrapper = f"import sys; from {module} import {function}; sys.exit({function}())"
    version = machine.recall("--version")
    for launch in (("-c", wrapper), ("-m", "recall_memory"), ("recall_memory/__main__.py",)):
        assert output_of(machine.run(sys.executable, *launch, "--version", cwd=SCRIPTS)) == version


def test_the_hook_scripts_need_no_event_name(machine):
    session = machine.session().prompt("Add a basket to the shop page.").reply("It is there.")
    stop = {"session_id": session.id, "transcript_path": str(session.path)}
    output_of(machine.script("capture.py", stdin=json.dumps(stop)))
    assert "basket" in machine.logged_text()
    start = {"session_id": "next", "cwd": str(machine.project), "source": "startup"}
    answer = json.loads(output_of(machine.script("session_start.py", stdin=json.dumps(start))))
    assert "basket" in answer["hookSpecificOutput"]["additionalContext"]


def test_every_slash_command_has_its_file():
    names = {path.stem for path in CHECKOUT.glob("commands/*.md")}
    assert set(SLASH_COMMANDS) <= names


def type_command(machine, name, arguments):
    fields = {"command_name": f"recall:{name}", "command_args": arguments}
    answer = json.loads(machine.hook("UserPromptExpansion", machine.session(), **fields))
    assert answer["decision"] == "block"
    return answer["reason"]


@pytest.mark.parametrize("name", sorted(set(SLASH_COMMANDS) - {"note", "search"}))
def test_a_hook_answers_a_slash_command(machine, name):
    assert "--cwd" in type_command(machine, name, "--help")


def test_the_note_slash_command_pins_what_was_typed(machine):
    type_command(machine, "note", "Don't use --force here")
    assert "Don't use --force here" in machine.recall("show")
