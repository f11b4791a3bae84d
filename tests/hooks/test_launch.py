"""The hooks as hooks.json starts them."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from recall_memory.base import installation
from recall_memory.harness import claude, codex
from recall_memory.hooks import HANDLERS
from support.marks import posix_only
from support.world import ROOT, SCRIPTS

pytestmark = posix_only
HOOKS = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]
CODEX_HOOKS = json.loads((ROOT / "integrations/codex/hooks.json").read_text())["hooks"]
SH = ["/bin/sh", "-c"]
POWERSHELL = [shutil.which("pwsh"), "-NoProfile", "-NonInteractive", "-Command"]
needs_powershell = pytest.mark.skipif(not POWERSHELL[0], reason="needs pwsh")
every_shell = pytest.mark.parametrize(
    "line",
    [
        pytest.param((SH, HOOKS, "command"), id="sh"),
        pytest.param(([shutil.which("bash"), "-c"], HOOKS, "command"), id="bash"),
        pytest.param((POWERSHELL, HOOKS, "command"), id="pwsh", marks=needs_powershell),
        pytest.param((SH, CODEX_HOOKS, "command"), id="codex-sh"),
        pytest.param(
            (POWERSHELL, CODEX_HOOKS, "commandWindows"), id="codex-pwsh", marks=needs_powershell
        ),
    ],
)


@pytest.fixture
def line():
    """The shell, the hooks and the key of the command that it runs."""
    return SH, HOOKS, "command"


@pytest.fixture
def launch(world, line):
    plugin, programs = world.home / "the plugin", world.home / "bin"
    shutil.copytree(SCRIPTS, plugin / "scripts")
    programs.mkdir()
    (programs / "dirname").symlink_to(shutil.which("dirname"))  # conda-forge's pwsh needs it.
    shell, hooks, key = line

    def run(event, session, stdin=None, **env):
        done = subprocess.run(
            [*shell, hooks[event][0]["hooks"][0][key]],
            input=stdin or json.dumps(world.payload(event, session), ensure_ascii=False).encode(),
            cwd=world.root,
            env={**world.env, "PATH": str(programs), "CLAUDE_PLUGIN_ROOT": str(plugin), **env},
            capture_output=True,
        )
        assert done.returncode == 0
        return done.stdout.decode("ascii")

    def install(name, script=f'exec "{sys.executable}" "$@"'):
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)

    run.install, run.plugin, run.programs = install, plugin, programs
    return run


def handlers(hooks):
    return [handler for groups in hooks.values() for group in groups for handler in group["hooks"]]


def test_claude_code_is_given_only_its_own_events():
    """Older versions load none of a plugin's hooks if one event is unknown to them."""
    assert set(HOOKS) == set(claude.hooks.MOMENTS)
    assert "Interrupt" not in HOOKS


def test_codex_has_a_hooks_file_of_its_own():
    manifest = json.loads((ROOT / ".codex-plugin/plugin.json").read_text())
    declared = json.loads((ROOT / manifest["hooks"]).read_text())
    assert list(declared) == ["hooks"]  # Any other key costs every hook.
    assert set(declared["hooks"]) == set(codex.hooks.MOMENTS)


def test_every_moment_has_a_handler():
    assert set((claude.hooks.MOMENTS | codex.hooks.MOMENTS).values()) <= set(HANDLERS)


@pytest.mark.parametrize("hooks", [HOOKS, CODEX_HOOKS], ids=["claude", "codex"])
@pytest.mark.parametrize("key", ["command", "commandWindows"])
def test_every_hook_has_one_of_the_two_lines_that_are_tried_here(hooks, key):
    tried = {hooks[event][0]["hooks"][0].get(key) for event in ("SessionStart", "Stop")}
    lines = {handler.get(key) for handler in handlers(hooks)}
    assert {line and line.replace("after_command.py", "capture.py") for line in lines} == tried


@needs_powershell
def test_no_line_has_an_operator_that_windows_powershell_lacks():
    lines = {handler["command"] for handler in handlers(HOOKS)}
    lines |= {handler["commandWindows"] for handler in handlers(CODEX_HOOKS)}
    list_tokens = """foreach ($line in $env:LINES_JSON | ConvertFrom-Json) {
        $tokens = $null
        $null = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$tokens, [ref]$null)
        $tokens.Kind }"""
    env = {**os.environ, "LINES_JSON": json.dumps(list(lines))}
    kinds = set(subprocess.check_output([*POWERSHELL, list_tokens], env=env, text=True).split())
    assert "Foreach" in kinds
    assert not kinds & {"AndAnd", "OrOr", "QuestionMark", "QuestionQuestion"}


@pytest.mark.parametrize("shell", [SH, pytest.param(POWERSHELL, marks=needs_powershell)])
def test_a_command_for_the_agent_runs_from_program_files(world, launch, monkeypatch, shell):
    python = launch.programs / "Program Files (x86)"
    launch.install(python.name, 'printf "%s\\n" "$@"')
    monkeypatch.setattr(sys, "executable", str(python))
    folder = "/O'Neil’s $HOME, `a` & b;"
    command = installation.command_line("--cwd", folder)
    said = subprocess.check_output([*shell, command], env=world.env, encoding="utf-8")
    assert said.splitlines()[1:] == ["--cwd", folder]


@pytest.mark.parametrize("name", ["python3", "python", "py", "chosen"])
def test_the_mcp_server_takes_any_python_that_works(world, launch, name):
    launch.install("python3", "exit 9009")
    launch.install(name)
    manifest = (ROOT / ".claude-plugin/plugin.json").read_text()
    manifest = json.loads(manifest.replace("${CLAUDE_PLUGIN_ROOT}", str(launch.plugin)))
    server = manifest["mcpServers"]["recall"]
    env = {**world.env, "PATH": str(launch.programs), "RECALL_PYTHON": name * (name == "chosen")}
    ping = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n'
    command = [server["command"], *server["args"]]
    answer = subprocess.check_output(command, input=ping, cwd=world.root, env=env)
    assert json.loads(answer)["result"] == {}


@every_shell
@pytest.mark.parametrize(
    ("name", "stubs"), [("python", []), ("py", ["python3", "python"])], ids=["python", "py"]
)
def test_a_plain_windows_install(world, launch, name, stubs):
    launch.install(name)
    for stub in stubs:
        launch.install(stub, "exit 9009")
    narrow = {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    launch("Stop", world.session().turn("Add the rocket 🚀 to the café page."), **narrow)
    answer = json.loads(launch("SessionStart", world.session(), **narrow))
    assert "rocket 🚀 to the café" in answer["hookSpecificOutput"]["additionalContext"]
    world.env.update(narrow)
    assert "🚀" in world.recall("show")


@every_shell
@pytest.mark.parametrize("is_old", [False, True], ids=["none", "too old"])
def test_without_a_usable_python_the_start_says_what_to_install(world, launch, is_old):
    if is_old:
        pretend = "import runpy, sys; sys.version_info = (3, 8); runpy.run_path(sys.argv[3])"
        launch.install("python3", f'exec "{sys.executable}" -c "{pretend}" "$@"')
    session = world.session().turn("Hello.")
    assert "Python 3.9" in json.loads(launch("SessionStart", session))["systemMessage"]
    assert launch("Stop", session) == ""


def test_nothing_in_the_project_is_imported(world, launch):
    launch.install("python3")
    for name in ("json", "numpy", "re", "shlex", "sitecustomize", "recall_memory"):
        (world.root / f"{name}.py").write_text("open('ran', 'w')")
    session = world.session().turn("Write the importer.")
    for event in HOOKS:
        launch(event, session, PYTHONPATH=".")
    world.recall("save")
    assert world.said() == ["Write the importer.", "Done."]
    assert not (world.root / "ran").exists()


@pytest.mark.parametrize("stdin", [b"not json", b"[]", b"\xff\xfe", b'{"session_id": 7, "cwd": 8}'])
def test_no_input_makes_a_hook_block(world, launch, stdin):
    launch.install("python3")
    assert launch("PreCompact", None, stdin) == ""


def test_a_broken_install_fails_open(world, launch):
    launch.install("python3")
    (launch.plugin / "scripts/recall_memory/hooks/stop.py").write_text(
        "raise ValueError('private')"
    )
    launch("Stop", world.session().turn("Hello."))
    report = world.recall("doctor", status=1)
    assert "ValueError at stop.py:1" in report
    assert "private" not in report


def imported_by(world, script, payload):
    done = subprocess.run(
        [sys.executable, "-S", "-X", "importtime", SCRIPTS / script],
        input=json.dumps(payload),
        env={**os.environ, **world.env},
        capture_output=True,
        text=True,
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_a_start_after_an_orderly_end_loads_no_extractor(world):
    earlier = world.session().turn("Never push to main.")
    world.hook("SessionEnd", earlier)
    start = world.payload("SessionStart", world.session(), source="startup")
    imported = imported_by(world, "session_start.py", start)
    assert "recall_memory.briefing.digest" in imported
    assert not imported & {"recall_memory.memory.extractors", "recall_memory.language.cues"}


def test_stop_imports_nothing_slow(world):
    stop = world.payload("Stop", world.session().turn("Hello."))
    imported = imported_by(world, "capture.py", stop)
    slow = {"dataclasses", "hashlib", "datetime", "argparse", "subprocess", "sqlite3", "pathlib"}
    assert "recall_memory.history.capture" in imported
    assert not imported & slow
