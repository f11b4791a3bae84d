"""Each config key of release 0.1.0 is still known, and still does what it did."""

import json
import os
import shutil

import pytest

from release import story
from release.machine import output_of
from support.marks import needs_git

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3

# Between them, these hold every key, and every choice that the tests below leave out.
SETTINGS = [
    {"output_dir": ".recall", "capture_history": True, "auto_save_context": "off", "redact": True},
    {"summary_sentences": 0, "max_input_chars": 0, "max_context_chars": 400, "include_git": False},
    {"on_start": "ask", "search_mode": "indexed", "search_scope": "project"},
    {"on_start": "resume", "search_scope": "cwd", "allow_global_search": False},
    {"search_scope": "global", "allow_global_search": True},
]


def complaints(machine):
    findings = machine.json("doctor")["findings"]
    return [finding["check"] for finding in findings if finding["status"] != "ok"]


def log_a_turn(machine, prompt="Add a basket to the shop page."):
    session = machine.session().prompt(prompt).reply("The basket is there.")
    machine.hook("Stop", session)
    return session


def test_doctor_knows_every_key_and_choice(machine):
    usual = complaints(machine)
    for settings in SETTINGS:
        machine.configure_user(**settings)
        assert complaints(machine) == usual, settings


def test_output_dir(machine):
    machine.configure(output_dir="memory")
    log_a_turn(machine)
    assert "basket" in (machine.project / "memory/history.md").read_text(encoding="utf-8")


def test_capture_history(machine):
    machine.configure(capture_history=False)
    log_a_turn(machine)
    assert machine.json("search", "basket")
    assert "basket" not in machine.stored_text()


def test_auto_save_context(machine):
    session = log_a_turn(machine)
    machine.hook("SessionEnd", session, reason="other")
    assert not (machine.store / "context.md").exists()
    machine.configure(auto_save_context="on_end")
    machine.hook("SessionEnd", session, reason="other")
    assert (machine.store / "context.md").exists()


def test_redact(machine):
    log_a_turn(machine, f"Push with {TOKEN}")
    assert TOKEN not in machine.stored_text()
    machine.configure_user(redact=False)
    log_a_turn(machine, f"Push with {TOKEN}")
    assert TOKEN in machine.stored_text()


@needs_git
def test_include_git(machine):
    machine.env["PATH"] = os.path.dirname(shutil.which("git"))
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    output_of(machine.run("git", "init"))
    output_of(machine.run("git", *identity, "commit", "--allow-empty", "-m", "Lay the keel"))
    log_a_turn(machine)
    assert "Lay the keel" in machine.recall("show")
    machine.configure(include_git=False)
    assert "Lay the keel" not in machine.recall("show")


def test_max_context_chars(upgraded):
    assert len(upgraded.recall("show").strip()) > 400
    upgraded.configure(max_context_chars=400)
    assert 0 < len(upgraded.recall("show").strip()) <= 400


@pytest.mark.parametrize(
    ("value", "gives_digest", "offers_opt_out"),
    [("ask", True, True), ("resume", True, False), ("off", False, False)],
)
def test_on_start(upgraded, value, gives_digest, offers_opt_out):
    upgraded.configure(on_start=value)
    given = upgraded.start(upgraded.session())
    assert (story.NOTE in given, "--session" in given) == (gives_digest, offers_opt_out)


def test_search_mode(machine):
    machine.configure(search_mode="ephemeral")
    log_a_turn(machine)
    assert machine.json("search", "basket")
    assert "SQLite format" not in index_files(machine)
    machine.configure(search_mode="indexed")
    assert machine.json("search", "basket")
    assert "SQLite format" in index_files(machine)


def index_files(machine):
    paths = (path for path in machine.store.glob(".local/index/*") if path.is_file())
    return "".join(path.read_text(encoding="latin-1") for path in paths)


def test_search_scope(upgraded):
    upgraded.configure(search_scope="session")
    upgraded.env["CLAUDE_CODE_SESSION_ID"] = story.INVOICES
    assert [row["session"] for row in upgraded.json("sessions")] == [story.INVOICES]


def test_allow_global_search_counts_in_the_users_file_only(upgraded):
    call = ("tools/call", {"name": "recall", "arguments": {"query": "rates", "scope": "global"}})
    upgraded.configure(allow_global_search=True)
    assert upgraded.mcp([call])[0]["isError"]
    upgraded.configure_user(allow_global_search=True)
    assert "whole cents" in json.dumps(upgraded.mcp([call]))
