import io
import os

import pytest

from recall_memory import cli
from recall_memory.cli.console import Console
from support.searching import listed, log, run, search, snippets
from support.world import World


def test_scopes_widen_from_session_to_global(world):
    world.git("init", "-q")
    (world.root / "api").mkdir()
    other, stranger = World(world.home, "other"), World(world.home, "never used Recall")
    log(other.session().turn("pear other"))
    stranger.session().turn("pear stranger")
    world.session().turn("pear root")
    world.session(folder=world.root / "api").turn("pear api")
    world.session(folder=world.root / "api").turn("pear latest")

    def found(scope):
        return {s[5:] for s in snippets(world, "pear", "--scope", scope, cwd=world.root / "api")}

    assert found("session") == {"latest"}
    assert found("cwd") == {"latest", "api"}
    assert found("project") == {"latest", "api", "root"}
    assert found("global") == {"latest", "api", "root", "other"}
    assert snippets(world, "pear", "--scope", "cwd") == ["pear root"]
    assert not stranger.store.exists()
    assert b"other" not in world.stored_bytes()


def test_the_setting_gives_the_default_scope(world):
    world.session().turn("pear old")
    world.session().turn("pear new")
    world.configure(search_scope="session")
    assert snippets(world, "pear") == ["pear new"]


def test_global_search_keeps_to_each_projects_settings(world):
    lean, broken = World(world.home, "lean"), World(world.home, "broken")
    lean.configure(search_mode="ephemeral")
    (broken.root / "recall.config.json").write_text("{")
    lean.session().turn("pear lean")
    broken.session().turn("pear broken")
    _, out, err = run(world, "search", "pear", "--scope", "global")
    assert ("pear lean" in out, "pear broken" in out) == (True, False)
    assert f"{broken.root} was not searched" in err
    assert not lean.store.exists()


@pytest.mark.parametrize("expired", [False, True])
def test_filters(world, expired):
    old = world.session("old-session", start="2026-01-10T12:00:00Z")
    log(old.prompt("pear old").edit("src/app.py").reply("pear answer"))
    new = log(world.session("new-session").prompt("pear new").edit("src/webapp.py"))
    if expired:
        old.path.unlink()
        new.path.unlink()

    def found(*flags):
        return {snippet[5:] for snippet in snippets(world, "pear", *flags)}

    assert found("--since", "1h") == found("--session", "new") == {"new"}
    assert found("--until", "2026-01-12") == {"old", "answer"}
    assert found("--role", "assistant") == {"answer"}
    assert found("--file", "app.py") == found("--file", world.root / "src/app.py")
    assert found("--file", "app.py") == found("--file", os.path.normcase(world.root / "src/app.py"))
    assert found("--file", "./src/app.py") == found("--file", "app.py") == {"old", "answer"}
    assert found("--file", "src") == {"old", "answer", "new"}
    assert len(found("--limit", "1")) == 1


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["search", "x", "--since", "soon"], "is not a time"),
        (["search", "x", "--since", "3m"], "is not a time"),
        (["search", "x", "--limit", "0"], "whole number"),
        (["search", "x", "--session", "s"], "Give more of it"),
        (["search", " "], "query is empty"),
        (["get", "../nothing"], "Nothing is behind"),
    ],
)
def test_bad_input_is_explained(world, args, advice):
    world.session("s1").turn("x")
    world.session("s2").turn("x")
    status, out, err = run(world, *args)
    assert status
    assert (out, advice in err) == ("", True)


def test_get_gives_a_record_or_its_turn_exactly(world):
    output = "".join(f"  line {number}\tof a long trace\n" for number in range(5000))
    world.session().prompt("Run it.").run("make", output).reply("It failed.")
    hit = search(world, "long trace")[0]
    assert [m["text"] for m in listed(world, "get", hit["message_ref"])] == [output]
    texts = [m["text"] for m in listed(world, "get", hit["ref"])]
    assert texts == ["Run it.", "Bash command: make", output, "It failed."]


def test_sessions_are_listed_newest_first(world):
    world.session("a", start="2026-01-01T00:00:00Z").turn("First task.").turn("More.")
    world.session("b", branch="fix").turn("Second task.")
    found = [
        (s["session"], s["turns"], s["branches"], s["title"]) for s in listed(world, "sessions")
    ]
    assert found == [("b", 1, ["fix"], "Second task."), ("a", 2, ["main"], "First task.")]


def test_a_terminal_gets_highlights_and_no_stored_escapes(world, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("WT_SESSION", "1")
    world.session().prompt("Go.").run("ls", "\x1b]0;title\x07a ripe pear")
    out = Terminal()
    cli.run(["search", "pear"], Console(out, io.StringIO()), str(world.root))
    assert "  a ripe \x1b[1;33mpear\x1b[0m\n" in out.getvalue()
    assert "title" not in out.getvalue()
